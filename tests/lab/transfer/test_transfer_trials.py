"""Transfer tests of real walkers, through the library."""

from dataclasses import replace

import numpy as np
import pytest

from experiments_app import lab
from experiments_app.lab.core.results import Kept, Status
from experiments_app.lab.locomotion import settings as walker_settings
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.transfer import plan
from tests.lab.physics.bodies import each_engine
from tests.support.definitions import grippers, walkers

TINY = {"population": 3, "generations": 1, "trial_seconds": 2}
SPIDER = TINY | {"body": "spider", "population": 2}


@pytest.fixture(scope="module")
def results():
    conditions = [{"name": "Level"}, {"name": "Hill", "terrain": "tilted", "tilt_degrees": 10}]
    return lab.run(walkers(*conditions, **SPIDER))


def with_run(results, **changes):
    """With the first condition's run changed."""
    first, *others = results.conditions
    first = replace(first, runs=[replace(first.runs[0], **changes)])
    return replace(results, conditions=[first, *others])


def with_champion(results, **changes):
    run = results.conditions[0].runs[0]
    changed = Kept(replace(run.robots[run.champion].robot, **changes))
    return with_run(results, robots={run.champion: changed})


@each_engine
def test_every_trial_is_the_what_if_that_its_row_names(engine, results):
    test = results.transfer(
        terrain="rough",
        terrain_seed=np.arange(1, 3),
        friction=[0.5],
        engine=engine,
        trial_seconds=3,
        damage=True,
    )
    champion, tested = results.champions()[1], test.result.champions[1]
    assert len(tested.trials) == 1 + 1 + 2 + 1 + 1 + 1 + champion.metrics["hinge_count"]
    for trial in tested.trials:
        assert trial.metrics == champion.simulate(**trial.changes).metrics
    frozen = test.trials().query("condition == 'Hill' and tested_on == 'One hinge frozen'")
    assert frozen.speed.nunique() > 1
    assert test.matrix().loc["Hill", "One hinge frozen"] == pytest.approx(frozen.speed.mean())


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_trials": 3},
        {"task": "waypoints"},
        {"controller": "cpg", "encoding": "tree"},
        {"kit": "revolve2"},
    ],
    ids=str,
)
def test_any_design_repeats_its_stored_scores(settings):
    results = lab.run(walkers(**TINY | settings))
    test = results.transfer(terrain=["flat", "rough"], damage=True)
    (tested,), (champion,) = test.result.champions, results.champions()
    assert tested.trials[0].metrics == {key: champion.metrics[key] for key in ("speed", "fitness")}
    assert "repeats its stored" in test.summary()


def test_a_column_is_one_ground_for_all_and_has_each_that_was_evolved_on():
    def columns(*conditions, **asked):
        named = ({"name": str(place)} | each for place, each in enumerate(conditions))
        definition = walkers(*named)
        settings = [each.settings for each in definition.conditions]
        return [each.label for each in definition.study.transfer.scenarios(settings, asked)]

    steep, gentle = ({"terrain": "tilted", "tilt_degrees": tilt} for tilt in (15, -5))
    assert columns({}, steep, gentle, terrain=["rough", "tilted", "FLAT", "flat"]) == [
        *("Flat", "Tilted −5°", "Tilted 15°", "Rough 2 cm")
    ]
    one, two = ({"terrain": "rough", "terrain_seed": seed} for seed in (1, 2))
    assert columns(one, two, terrain="rough") == ["Rough 2 cm, seed 1", "Rough 2 cm, seed 2"]
    assert columns({}, bump_height=[1, 4], terrain_seed=range(3)) == [
        *("Rough 1 cm, 3 seeds", "Rough 4 cm, 3 seeds")
    ]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({}, "Choose something"),
        ({"terain": "rough"}, "nearest known one is terrain"),
        ({"terrain": "moon"}, "terrain: .*moon.* should be 'flat'"),
        ({"friction": [0.5, 7]}, "friction: .*7.* should be less than or equal to 2"),
        ({"friction": [[1]]}, "friction"),
        ({"trial_seconds": float("nan")}, "trial_seconds"),
        ({"terrain_seed": range(10**9)}, "terrain_seed: .*20"),
        ({"tilt_degrees": range(1, 21), "trial_seconds": range(3, 9)}, "26 scenarios"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(results, asked, cause):
    with pytest.raises(lab.InputError, match=cause):
        results.transfer(**asked)


def test_too_many_trials_are_refused_before_any_is_made(results, monkeypatch):
    monkeypatch.setattr(plan, "MAX_TRIALS", 10)
    with pytest.raises(lab.InputError, match="18 trials, and one test may have 10"):
        results.transfer(damage=True)


def test_grippers_offer_no_transfer_tests():
    with pytest.raises(lab.InputError, match="offers no transfer tests"):
        lab.run(grippers(generations=2)).transfer(friction=1)


def test_where_everything_would_slide_only_that_cell_is_skipped(results):
    test = results.transfer(friction=[0.1, 0.18])
    assert test.matrix().isna().values.tolist() == [[False] * 3, [False, True, True]]
    assert "every robot slides away" in test.summary()
    assert "sliding counts as walking" in test.summary()
    only_hill = replace(results, conditions=results.conditions[1:])
    with pytest.raises(lab.InputError, match="No champion can be tested on “Friction"):
        only_hill.transfer(friction=0.1)


def test_an_engine_that_is_not_installed_is_named(results, monkeypatch):
    monkeypatch.setattr(walker_settings, "installed_engines", lambda: {"mujoco": ""})
    with pytest.raises(lab.InputError, match="PyBullet is not installed"):
        results.transfer(engine="pybullet")
    monkeypatch.setattr(walker_settings, "installed_engines", lambda: {"pybullet": ""})
    with pytest.raises(lab.InputError, match=r"2 runs left out: .*MuJoCo is not installed"):
        results.transfer(friction=0.5)


def test_runs_without_a_champion_are_left_out_and_counted(results):
    for broken, cause in (
        (with_champion(results, score=None), "no robot got a fitness"),
        (with_run(results, status=Status.CANCELLED), "not finished"),
    ):
        test = broken.transfer(friction=0.5)
        assert test.matrix().isna().values.tolist() == [[True, True], [False, False]]
        assert f"1 run left out: {cause}." in test.summary()


def test_a_champion_without_hinges_has_nothing_to_freeze():
    results = lab.run(walkers(max_modules=2, **TINY | {"population": 12}))
    stiff = next(robot for robot in results.robots() if not robot.metrics["hinge_count"])
    results = with_champion(results, genome=stiff.genome, metrics=stiff.metrics, score=stiff.score)
    test = results.transfer(damage=True, friction=0.5)
    assert test.matrix().isna().values.tolist() == [[False, False, True]]
    assert "nothing to damage" in test.summary()


def test_an_unstable_trial_is_left_out_of_its_champion_s_mean(results, monkeypatch):
    unstable = "the simulation became unstable"
    monkeypatch.setattr(Simulator, "_failure", lambda it, *_: unstable * (it._world.seed == 2))
    test = results.transfer(terrain_seed=[1, 2])
    kept = test.trials().query("variant == 'seed 1'").speed
    assert test.matrix()["Rough 2 cm, 2 seeds"].tolist() == kept.tolist()
    assert f"2 trials left out: its trial failed: {unstable}." in test.summary()


def test_a_score_that_does_not_repeat_is_reported_and_not_compared_with(results):
    metrics = results.champions()[0].metrics
    test = with_champion(results, metrics=metrics | {"speed": 99.0}).transfer(friction=0.5)
    assert "1 of 2 champions did not repeat the stored speed" in test.summary()
    assert test.tests().set_index("condition").median_as_evolved["Level"] == metrics["speed"]
