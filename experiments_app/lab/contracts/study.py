"""What the site relies on in a study, checked against the plain runner."""

from copy import deepcopy
from dataclasses import asdict
from functools import cache
from typing import Any
from xml.etree import ElementTree

from .. import catalog, runner
from ..core.errors import InputError
from ..core.jobs import finish
from ..core.records import Individual, Job, Json, Sample, Step
from ..core.sampling import on_grid
from ..core.settings import Settings
from ..core.study import CHECK, REPLAY, Study
from .purity import no_global_random_numbers, stored

SEED = 7


class StudyContract:
    study: Study[Any]
    settings: Settings  # of a run that takes about a second

    def test_the_lab_accepts_it(self) -> None:
        assert not (objection := catalog.STUDIES.objection(self.study.name, self.study)), objection

    def test_results_depend_on_neither_slicing_nor_job_order_nor_storage(self) -> None:
        study, steps = self.study, []
        with no_global_random_numbers():
            state = stored(study.start(self.settings, SEED, None))
            while jobs := study.jobs(state):
                results = [self._in_slices(job) for job in reversed(jobs)]
                steps.append(study.absorb(state, results[::-1]))
                state = stored(steps[-1].state)
        assert _found(steps) == _found(self._steps()), "the same seed gave another run"

    def test_another_seed_gives_another_run(self) -> None:
        assert _found(self._steps(SEED + 1)) != _found(self._steps()), "it ignores its seed"

    def test_steps_leave_their_arguments_alone(self) -> None:
        study, state = self.study, self.study.start(self.settings, SEED, None)
        before = deepcopy(state)
        study.absorb(state, [finish(study, job) for job in study.jobs(state)])
        study.extend(state, self.settings.generations + 1)
        assert state == before, "a step changed the state that it was given"

    def test_samples_fall_on_the_grid_and_on_the_last_generation(self) -> None:
        last = self.settings.generations - 1
        wanted = [each for each in range(last + 1) if on_grid(each) or each == last]
        assert [each.generation for each in self._samples()] == wanted, f"it should sample {wanted}"

    def test_it_records_the_metrics_that_it_declares(self) -> None:
        of_samples = {metric.key for metric in self.study.metrics_of([self.settings])}
        of_robots = {metric.key for metric in self.study.robot_metrics_of([self.settings])}
        assert all({*each.metrics} == of_samples for each in self._samples()), of_samples
        assert all({*each.metrics} == of_robots for each in self._robots()), of_robots
        first, robots_first = self.study.headline(self.settings)
        assert first in of_samples and robots_first in of_robots, "its headline is no metric"

    def test_every_champion_is_handed_over_once(self) -> None:
        numbers = [robot.number for robot in self._robots()]
        assert len(numbers) == len(set(numbers)), "a robot was handed over twice"
        assert {each.champion for each in self._samples()} <= {*numbers, None}, "one is missing"

    def test_progress_rises_to_one(self) -> None:
        progress = [step.progress for step in self._steps()]
        assert progress == sorted(progress) and abs(progress[-1] - 1) < 1e-6, progress

    def test_an_archive_of_it_would_be_accepted(self) -> None:
        read = self.study.read_state(stored(self._steps()[-1].state))
        assert read == (self.settings, SEED), "its state gives other settings, or another seed"
        for robot in self._robots():
            self.study.check_robot(self.settings, Individual(**stored(asdict(robot))))

    def test_it_plans_and_reports(self) -> None:
        assert self.study.estimate(self.settings) > 0, "its estimate should be above 0"
        assert self.study.methods(self.settings).endswith("."), "its methods should be sentences"

    def test_a_champion_can_be_drawn_and_read_back_from_its_files(self) -> None:
        study, settings, robot = self.study, self.settings, self._champion()
        assert stored(study.describe(settings, robot)), "its description is empty"
        assert ElementTree.fromstring(study.picture(settings, robot)).tag.endswith("svg"), "no SVG"
        for download in study.downloads(settings, robot):
            text = study.write(settings, robot, download.suffix)
            if download.suffix in study.file_suffixes:
                assert study.evaluate(text, download.suffix, {}, False), download.suffix

    def test_a_champion_replays_as_it_was_scored(self) -> None:
        if REPLAY in self.study.champion_questions:
            scored, replayed = self._champion().metrics, self.study.read_replay(self._ask(REPLAY))
            for key in replayed.metrics.keys() & scored.keys():
                assert replayed.metrics[key] == scored[key], f"its replay has another {key}"

    def test_it_answers_its_final_questions(self) -> None:
        for kind in self.study.final_questions:
            answer = self._ask(kind)
            assert kind != CHECK or {"verdict", "summary"} <= answer.keys(), "it gives no verdict"

    def test_an_unknown_question_is_refused(self) -> None:
        try:
            self.study.question(self.settings, SEED, self._champion(), "fly", {})
        except InputError:
            return
        raise AssertionError("it took the question “fly”")

    def test_sequels_are_valid_settings(self) -> None:
        values = self.settings.model_dump(mode="json")
        for label, changes in self.study.sequels(self.settings, self._champion()).items():
            sequel = self.settings.parse(values | changes).without_inert()
            assert sequel != self.settings, f"“{label}” is the same"
            assert not sequel.launch_problems(), f"“{label}” cannot be launched"

    def _steps(self, seed: int = SEED) -> list[Step]:
        return _plain_run(self.study, self.settings, seed)

    def _samples(self) -> list[Sample]:
        return [sample for step in self._steps() for sample in step.samples]

    def _robots(self) -> list[Individual]:
        return [robot for step in self._steps() for robot in step.individuals]

    def _champion(self) -> Individual:
        return {robot.number: robot for robot in self._robots()}[self._steps()[-1].champion or 0]

    def _ask(self, kind: str) -> Json:
        return self._in_slices(self.study.question(self.settings, SEED, self._champion(), kind, {}))

    def _in_slices(self, job: Job) -> Json:
        """Stopped as often as it can be."""
        payload = stored(job.payload)
        while not (outcome := self.study.work(payload, 0.0)).done:
            payload = stored(outcome.data)
        return stored(outcome.data)


@cache
def _plain_run(study: Study[Any], settings: Settings, seed: int) -> list[Step]:
    return list(runner.steps(study, study.start(settings, seed, None)))


def _found(steps: list[Step]) -> Any:
    samples = [asdict(sample) for step in steps for sample in step.samples]
    return stored([samples, [asdict(robot) for step in steps for robot in step.individuals]])
