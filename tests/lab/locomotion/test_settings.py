import numpy as np
import pytest

from experiments_app.lab import catalog
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.lab.locomotion import settings as settings_module
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.formats.robot_file import write_robot
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.physics.engine import installed_engines
from tests.lab.locomotion.runs import SMALL, WALKERS, evolve, run, run_of, track
from tests.support.definitions import walkers
from tests.support.packages import installed

GECKO, SNAKE = (write_robot(CLASSICS[name], name) for name in ("gecko", "snake"))
LEARNING = {"learning_trials": 5, "population": 4, "offspring": 2, "generations": 2}
MAP = {"selection": "map-elites"}
CPG = {"body": "gecko", "controller": "cpg"}
# Setting → its other value, and the settings under which it counts.
OF_THE_SEARCH = {
    "population": (9, {}),
    "offspring": (5, {}),
    "generations": (4, {}),
    "selection": ("afpo", {}),
    "parents": ("uniform", {}),
    "map_x": ("symmetry", MAP),
    "map_y": ("speed", MAP),
    "map_bins": (2, MAP),
    "map_x_range": ((40, 50), MAP),
    "map_y_range": ((20, 30), MAP),
    "tournament_size": (6, {}),
    "crossover_rate": (0.1, {}),
    "mutation_rate": (0, {"offspring": 12}),
    "learning_trials": (20, LEARNING),
    "racing": (True, LEARNING | {"learning_trials": 30}),
    "learning_sigma": (1, LEARNING),
    "learning_start": ("random", LEARNING),
    "inheritance": ("lamarckian", LEARNING),
    "body": ("snake", {}),
    "robot_file": (SNAKE, {"body": "file", "robot_file": GECKO}),
    "genotype_file": (WALKERS[0]["genotype"], {}),
    "max_modules": (4, {}),
    "kit": ("revolve2", {"body": "gecko"}),
    "dimensions": (3, {"encoding": "cppn"}),
    "cppn_offset": (11, {"encoding": "cppn"}),
    "cpg_siblings": (True, CPG),
    "cpg_limit": (3, CPG | LEARNING),
    "steering": (False, CPG | {"task": "target"}),
}
PHYSICAL = {
    "feedback": (False, {}),
    "trial_seconds": (3, {}),
    "task": ("forward", {}),
    "tracked_point": ("core", {}),
    "target_x": (-1, {"task": "target"}),
    "target_y": (-1, {"task": "target"}),
    "waypoints": ((1, -1), {"task": "waypoints"}),
    "terrain": ("tilted", {}),
    "friction": (0.3, {}),
    "tilt_degrees": (10, {"terrain": "tilted"}),
    "bump_height": (1, {"terrain": "rough"}),
    "terrain_seed": (1, {"terrain": "rough"}),
}
PLUGIN = """
def level(walk):
    heights = walk.recording.positions[:, 2]
    return walk.speed - heights.std() - walk.descriptors["absolute_size"]

def undecided(walk):
    return float("nan")

def broken(walk):
    return walk.colour
"""


def scores(result):
    return [robot.score for robot in result.robots]


def test_every_setting_has_a_test_that_it_matters():
    tested_below = {"engine", "fitness_function"}
    tested_below |= {"learner", "encoding", "controller", "metrics"}  # with plug-ins
    tested_below |= {"starting_robots", "cppn_file"}  # with their encodings
    assert {*OF_THE_SEARCH, *PHYSICAL, *tested_below} == set(LocomotionSettings.model_fields)


@pytest.mark.parametrize("key", OF_THE_SEARCH)
def test_changing_the_search_changes_the_run(key):
    value, context = OF_THE_SEARCH[key]
    assert scores(run(**context | {key: value})) != scores(run(**context))


@pytest.mark.parametrize("engine", installed_engines())
@pytest.mark.parametrize("key", PHYSICAL)
def test_changing_the_trial_changes_the_run_in_each_engine(key, engine):
    value, context = PHYSICAL[key]
    usual, other = (
        run_of(WALKERS[0]["genotype"], engine=engine, **context, **change).robots[0].score
        for change in ({}, {key: value})
    )
    assert abs(usual - other) > 1e-4


def test_each_engine_gives_its_own_result():
    found = {run_of(WALKERS[0]["genotype"], engine=e).robots[0].score for e in installed_engines()}
    assert len(found) == len(installed_engines())


@pytest.mark.parametrize("task", ["forward", "target"])
def test_a_task_scores_the_way_that_the_robot_went(task):
    result = run(task=task, body="gecko", generations=1, trial_seconds=5, target_x=-2)
    for robot in result.robots:
        start, *_, end = 100 * track(result.ask(robot, "replay"), "path")[:, :2]
        ahead = (end - start)[1] / 5
        nearer = (np.hypot(*start - (-200, 100)) - np.hypot(*end - (-200, 100))) / 5
        expected = {"forward": ahead if ahead > 0 else ahead / 10, "target": nearer}
        assert robot.score == pytest.approx(expected[task], abs=1e-3)
    assert min(scores(result)) < 0 < max(scores(result))
    assert STUDY.headline(result.settings) == ("fitness_mean", "fitness")


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    (tmp_path / "gaits.py").write_text(PLUGIN)
    (info := tmp_path / "my_gaits-1.2.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-gaits\nVersion: 1.2\n")
    entries = (f"{name} = gaits:{name}\n" for name in ("level", "undecided", "broken"))
    (info / "entry_points.txt").write_text("[evosite.fitness]\n" + "".join(entries))
    with installed(tmp_path, monkeypatch):
        yield


def test_an_installed_fitness_function_is_offered_used_and_versioned(plugin):
    assert "level" in LocomotionSettings.choices_here("fitness_function")
    result = evolve(fitness_function="level", learning_trials=5, population=2, generations=2)
    robot = result.champion
    assert robot.score == pytest.approx(robot.metrics["speed"] - robot.metrics["size"], abs=0.05)
    assert result.ask(robot, "replay")["fitness"] == robot.score
    assert catalog.software(STUDY, result.settings)["my-gaits"] == "1.2"


def test_a_fitness_function_may_give_no_fitness(plugin):
    result = evolve(fitness_function="undecided")
    assert set(scores(result)) == {None}
    assert result.samples[-1].metrics["speed_mean"] > 0


def test_a_fitness_function_that_fails_is_named(plugin):
    with pytest.raises(InputError, match=r"“broken” failed: AttributeError.*colour"):
        evolve(fitness_function="broken")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"engine": "pybullet"}, "engine: PyBullet is not installed"),
        ({"fitness_function": "os:system"}, "no fitness function “os:system” is installed"),
    ],
)
def test_what_is_not_installed_can_be_read_but_not_run(monkeypatch, change, message):
    monkeypatch.setattr(settings_module, "installed_engines", lambda: {"mujoco": "mujoco-core"})
    settings = LocomotionSettings.parse(SMALL | change)
    assert LocomotionSettings.choices_here("engine") == {"mujoco": "MuJoCo"}
    assert STUDY.describe(settings, run().champion)["boxes"]
    with pytest.raises(InputError, match=message):
        STUDY.start(settings, 1, None)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"population": 1}, "population: should be greater than or equal to 2"),
        ({"genotype_file": "C C\nB"}, "genotype_file: line 2"),
        ({"terrain": "tilted", "tilt_degrees": -20, "friction": 0.3}, "friction: .* over 0.36"),
        ({"body": "file"}, "robot_file: is needed"),
        ({"robot_file": GECKO, "body": "snake"}, "body: should be “file”"),
        ({"body": "file", "robot_file": "body: {type: Core}"}, "robot_file: .* no hinges"),
        ({"selection": "afpo", "offspring": 1}, "offspring: should be at least 2"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(values, message):
    with pytest.raises(InputError, match=message):
        LocomotionSettings.parse(values)


def test_the_paper_preset_is_the_papers_design():
    evolution, learning = Definition.from_preset("walkers-paper").conditions
    settings = evolution.settings
    assert settings.population + settings.offspring * (settings.generations - 1) == 1550
    assert learning.settings == settings.model_copy(update={"learning_trials": 100})
    assert (evolution.replicates, settings.engine, settings.feedback) == (10, "mujoco", False)
    assert "CMA-ES" in STUDY.methods(learning.settings)
    assert "CMA-ES" not in STUDY.methods(settings)
    assert STUDY.estimate(learning.settings) > 50 * STUDY.estimate(settings)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"tilt_degrees": 10}, "settings.tilt_degrees: has no effect.* terrain is “tilted”$"),
        ({"inheritance": "lamarckian"}, "only when learning_trials is at least 1$"),
        ({"learning_sigma": 2}, "only when learning_trials is at least 1$"),
        ({"tournament_size": 3, "selection": "afpo"}, "only when selection is .*“tournament”$"),
        ({"target_x": 2}, "only when task is “target”$"),
        ({"genotype_file": WALKERS[0]["genotype"], "body": "snake"}, "body is “evolved”$"),
    ],
)
def test_a_setting_that_counts_in_no_condition_opens_but_is_not_launched(values, message):
    definition = Definition.parse({"study": "locomotion", "settings": values})
    assert Definition.stored(definition.to_dict()) == definition
    with pytest.raises(InputError, match=message):
        definition.require_launchable()


def test_a_value_may_count_in_only_some_conditions_but_in_one_it_must():
    flat, tilted = {"name": "Flat"}, {"name": "Tilted", "terrain": "tilted"}
    walkers(flat, tilted, tilt_degrees=10).require_launchable()
    with pytest.raises(InputError, match=r"^conditions\.1\.tilt_degrees: has no effect"):
        walkers(flat | {"tilt_degrees": 10}, tilted).require_launchable()


@pytest.mark.parametrize("key", catalog.presets())
def test_every_preset_can_be_launched(key):
    Definition.from_preset(key).require_launchable()


@pytest.mark.parametrize("key", LocomotionSettings.inert({"selection": "afpo", "body": "gecko"}))
def test_a_setting_that_does_not_count_changes_nothing(key):
    context = {"selection": "afpo", "body": "gecko", "generations": 2, "trial_seconds": 1}
    value, _ = (OF_THE_SEARCH | PHYSICAL).get(key, (LocomotionSettings.fields()[key].default, {}))
    assert scores(run(**context | {key: value})) == scores(run(**context))
