"""Every test of every contract fails on something that breaks its rule."""

import random
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from experiments_app.lab import contracts
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import Metric, Outcome
from experiments_app.lab.locomotion.study import STUDY, Locomotion
from experiments_app.lab.locomotion.tasks.target import Target
from experiments_app.lab.parts import Phenotype
from tests.plugins.modules.telltale_parts import (
    Climb,
    Climber,
    Legs,
    Reach,
    Roam,
    Thrifty,
    Variety,
    Wave,
)
from tests.plugins.suites import study_suite, suite_of

SETTINGS = STUDY.settings_model(
    engine="mujoco", population=3, offspring=2, generations=2, trial_seconds=1
)
CALLS, MEMORY = count(), np.zeros(8)


def but(sound, **members):
    return type(sound.__name__, (sound,), members | {"__module__": __name__})


def climber(**members):
    return but(Climber, begin=lambda self, space, rng: but(Climb, **members)(space, rng))


def absorbing(change):
    return but(Locomotion, absorb=lambda self, *given: change(STUDY.absorb(*given)))


def ask_and_remember(self):
    self.asked = Climb.ask(self)
    return self.asked


def mutate_in_place(self, genome, rng):
    genome["legs"][0].append(self._hinge(rng))
    return genome


def with_shared_memory(self, walker):
    MEMORY[:] = 0

    def drive(time, senses):
        MEMORY[0] += walker.parameters[0]
        return np.full(len(walker.hinges), MEMORY[0])

    return drive


def numbered(self, body):
    return [p._replace(name=f"p{i}") for i, p in enumerate(Wave.parameters(self, body))]


def centring(self, walk):
    walk.start[:] = 0
    return 1.0


def spoiling(self, state, results):
    step = STUDY.absorb(state, results)
    state["waiting"].clear()
    return step


def hasty(self, payload, deadline):
    """It shortens its trials when time is short."""
    shortened = payload["settings"] | {"trial_seconds": 1.5 if deadline else 1}
    return STUDY.work(payload | {"settings": shortened}, deadline)


BREAKERS = [
    ("the_lab_accepts_it", but(Climber, packages="numpy")),
    ("it_has_a_sentence_for_the_methods", but(Roam, methods=lambda self: "")),
    (
        "the_same_seed_gives_the_same_whatever_came_before",
        but(Reach, measure=lambda *_: next(CALLS)),
    ),
    ("it_uses_no_global_random_numbers", but(Variety, measure=lambda *_: random.random())),
    ("it_uses_no_global_random_numbers", climber(ask=lambda self: np.random.rand(3))),
    # Learners
    ("it_copes_with_failed_trials_and_equal_scores", climber(tell=lambda self, _, score: -score)),
    ("it_takes_any_space", climber(ask=lambda self: [0, 0, 0])),
    ("it_resumes_from_the_trials_so_far", climber(ask=lambda self: [next(CALLS)] * 3)),
    (
        "it_seeks_high_scores",
        climber(tell=lambda self, each, score: Climb.tell(self, each, -score)),
    ),
    (
        "it_learns_from_the_candidate_that_it_is_told",
        climber(ask=ask_and_remember, tell=lambda self, _, s: Climb.tell(self, self.asked, s)),
    ),
    # Selections
    (
        "it_picks_validly_among_equal_negative_and_missing_scores",
        but(Thrifty, survivors=lambda self, pool, n, _: np.argsort([-r.score for r in pool])[:n]),
    ),
    ("a_front_has_axes_that_robots_record", but(Thrifty, front_axes=("size", "charm"))),
    ("it_measures_what_it_declares", but(Thrifty, measure=lambda *_: {"front_sise": 1})),
    # Tasks and metrics
    (
        "it_takes_awkward_cases_and_gives_some_a_number",
        but(Reach, measure=lambda self, walk: 1 / walk.descriptors["hinge_count"]),
    ),
    ("it_takes_awkward_cases_and_gives_some_a_number", but(Roam, needs_recording=False)),
    (
        "it_takes_awkward_cases_and_gives_some_a_number",
        but(Variety, measure=lambda self, population: max(robot.score for robot in population)),
    ),
    ("it_leaves_its_argument_alone", but(Roam, score=centring)),
    ("it_leaves_its_argument_alone", but(Variety, measure=lambda _, r: r[0].metrics.pop("age"))),
    ("its_scale_is_as_declared", but(Roam, is_a_rate=True)),
    ("settings_that_change_the_score_change_the_goal", but(Target, goal=lambda *_: "nearness")),
    # Controllers
    ("it_drives_any_body", but(Wave, start=lambda *_: lambda time, senses: np.ones(8))),
    ("trials_share_nothing", but(Wave, start=with_shared_memory)),
    ("it_clips_any_candidate_to_values_that_it_can_drive", but(Wave, clip=lambda _, c, p: c[1:])),
    ("its_values_survive_storage", but(Wave, to_json=lambda self, values: np.round(values, 4))),
    ("robots_with_one_cache_key_walk_alike", but(Wave, cache_key=lambda _, w: w.parameters[1:])),
    ("a_hinge_keeps_its_parameters_when_another_is_lost", but(Wave, parameters=numbered)),
    ("it_describes_any_robot", but(Wave, describe=lambda self, walker, learned: {**learned})),
    # Encodings
    (
        "it_grows_sound_bodies_within_any_cap",
        but(Legs, develop=lambda self, genome: Legs().develop(genome)),
    ),
    (
        "a_stored_genome_grows_the_same_robot",
        but(Legs, to_json=lambda self, genome: {"legs": [leg[:2] for leg in genome["legs"]]}),
    ),
    ("it_leaves_genomes_alone", but(Legs, mutate=mutate_in_place)),
    ("mutation_changes_genomes", but(Legs, mutate=lambda self, genome, rng: genome)),
    (
        "hinges_keep_their_ids_while_other_limbs_change",
        but(Legs, develop=lambda self, genome: Phenotype(Legs.develop(self, genome).body)),
    ),
    ("a_brain_that_it_grows_fits_the_controller", but(Legs, grows_brain_for=lambda *_: True)),
    ("it_shows_any_genome", but(Legs, describe=lambda self, genome: {"genome": {1, 2}})),
    # Studies
    ("the_lab_accepts_it", type("Nameless", (), {"name": "none"})),
    ("results_depend_on_neither_slicing_nor_job_order_nor_storage", but(Locomotion, work=hasty)),
    (
        "another_seed_gives_another_run",
        but(Locomotion, start=lambda self, settings, *_: STUDY.start(settings, 0, None)),
    ),
    ("steps_leave_their_arguments_alone", but(Locomotion, absorb=spoiling)),
    (
        "samples_fall_on_the_grid_and_on_the_last_generation",
        absorbing(lambda step: replace(step, samples=())),
    ),
    (
        "it_records_the_metrics_that_it_declares",
        but(Locomotion, metrics_of=lambda *_: [*STUDY.metrics, Metric("charm", "Charm")]),
    ),
    ("every_champion_is_handed_over_once", absorbing(lambda step: replace(step, individuals=()))),
    ("progress_rises_to_one", absorbing(lambda step: replace(step, progress=0.5))),
    ("an_archive_of_it_would_be_accepted", but(Locomotion, read_state=lambda *_: (SETTINGS, 0))),
    ("it_plans_and_reports", but(Locomotion, estimate=lambda *_: 0)),
    (
        "a_champion_can_be_drawn_and_read_back_from_its_files",
        but(Locomotion, write=lambda *_: "nothing"),
    ),
    (
        "a_champion_replays_as_it_was_scored",
        but(Locomotion, read_replay=lambda self, answer: STUDY.read_replay(answer | {"speed": 9})),
    ),
    (
        "it_answers_its_final_questions",
        but(Locomotion, work=lambda _, p, d: Outcome({}) if "gait" in p else STUDY.work(p, d)),
    ),
    ("an_unknown_question_is_refused", but(Locomotion, question=lambda *_: None)),
    ("sequels_are_valid_settings", but(Locomotion, sequels=lambda *_: {"On": {"population": 0}})),
]


@pytest.mark.parametrize(("rule", "breaker"), BREAKERS, ids=[rule for rule, _ in BREAKERS])
def test_a_rule_that_is_broken_fails(rule, breaker):
    is_a_part = hasattr(breaker, "model_fields")
    suite = suite_of(breaker()) if is_a_part else study_suite("", breaker(), SETTINGS)
    with pytest.raises((AssertionError, InputError)):
        getattr(suite(), f"test_{rule}")()


def test_every_rule_has_a_breaker():
    suites = (getattr(contracts, name) for name in contracts.__all__)
    rules = {name for suite in suites for name in dir(suite) if name.startswith("test_")}
    assert rules == {f"test_{rule}" for rule, _ in BREAKERS}
