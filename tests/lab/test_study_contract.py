"""What the site relies on, checked for every study against the plain runner."""

import copy
import xml.etree.ElementTree as ET
from dataclasses import asdict
from functools import cache

import orjson
import pytest

from experiments_app.lab import catalog, runner
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.sampling import on_grid
from experiments_app.lab.definition import Definition
from tests.support.definitions import grippers, walkers

CASES = {
    "walkers": walkers(),
    "learners": walkers(
        learning_trials=8, population=3, offspring=2, generations=2, trial_seconds=2
    ),
    "walkers on a front": walkers(selection="afpo"),
    "grippers": grippers(third_objective="modularity"),
    "simple grippers": grippers(controller="simple"),
}
SEED = 7

every_case = pytest.mark.parametrize("case", CASES)


def parts(case):
    return CASES[case].study, CASES[case].conditions[0].settings


def stored(value):
    return orjson.loads(orjson.dumps(value))


def found(steps):
    samples = [asdict(sample) for step in steps for sample in step.samples]
    return stored([samples, [asdict(robot) for step in steps for robot in step.individuals]])


@cache
def plain_run(case):
    study, settings = parts(case)
    return list(runner.steps(study, study.start(settings, SEED, None)))


def champion(case):
    steps = plain_run(case)
    return next(r for step in steps for r in step.individuals if r.number == steps[-1].champion)


def test_the_cases_cover_every_study():
    assert {definition.study.name for definition in CASES.values()} == {
        each.name for each in catalog.studies()
    }


@every_case
def test_results_depend_on_neither_slicing_nor_job_order_nor_storage(case):
    study, settings = parts(case)
    state, steps = stored(study.start(settings, SEED, None)), []
    while jobs := study.jobs(state):
        results = []
        for job in reversed(jobs):
            outcome = study.work(stored(job.payload), deadline=0)
            while not outcome.done:
                outcome = study.work(stored(outcome.data), deadline=0)
            results.insert(0, stored(outcome.data))
        steps.append(study.absorb(state, results))
        state = stored(steps[-1].state)
    assert found(steps) == found(plain_run(case))


@every_case
def test_another_seed_gives_another_run(case):
    study, settings = parts(case)
    steps = list(runner.steps(study, study.start(settings, SEED + 1, None)))
    assert found(steps) != found(plain_run(case))


@every_case
def test_steps_leave_their_arguments_alone(case):
    study, settings = parts(case)
    state = study.start(settings, SEED, None)
    before = copy.deepcopy(state)
    study.absorb(state, [runner.finish(study, job) for job in study.jobs(state)])
    study.extend(state, settings.generations + 1)
    assert state == before


@every_case
def test_samples_fall_on_the_grid_and_on_the_last_generation(case):
    study, settings = parts(case)
    samples = [sample for step in plain_run(case) for sample in step.samples]
    last = settings.generations - 1
    assert [s.generation for s in samples] == [
        g for g in range(last + 1) if on_grid(g) or g == last
    ]
    assert all(set(s.metrics) == {metric.key for metric in study.metrics} for s in samples)


@every_case
def test_every_champion_is_handed_over_once(case):
    numbers = [robot.number for step in plain_run(case) for robot in step.individuals]
    champions = {sample.champion for step in plain_run(case) for sample in step.samples}
    assert len(numbers) == len(set(numbers))
    assert champions <= set(numbers)


@every_case
def test_progress_rises_to_one(case):
    progress = [step.progress for step in plain_run(case)]
    assert progress == sorted(progress)
    assert progress[-1] == pytest.approx(1)


@every_case
def test_a_champion_can_be_drawn_and_read_back_from_its_files(case):
    study, settings = parts(case)
    robot = champion(case)
    assert stored(study.describe(settings, robot))
    assert ET.fromstring(study.picture(settings, robot)).tag.endswith("svg")
    readable = {each.suffix for each in study.downloads(settings, robot)} & {*study.file_suffixes}
    assert readable
    for suffix in readable:
        assert study.evaluate(study.write(settings, robot, suffix), suffix, {}, False)


@every_case
def test_an_unknown_question_is_refused(case):
    study, settings = parts(case)
    with pytest.raises(InputError):
        study.question(settings, SEED, champion(case), "fly", {})


@every_case
def test_sequels_are_valid_settings(case):
    study, settings = parts(case)
    for changes in study.sequels(settings, champion(case)).values():
        assert study.settings_model.parse(settings.model_dump(mode="json") | changes) != settings


@pytest.mark.parametrize("key", catalog.presets())
def test_a_preset_survives_its_definition_file(key):
    definition = Definition.from_preset(key)
    assert Definition.from_toml(definition.to_toml()) == definition
    assert definition.estimate() > 0
