"""Parts drawn at random work together, from the launch to the archive."""

import io
import json
import subprocess

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app import lab
from experiments_app.exchange.archive import archive_of, import_archive
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.physics.engine import installed_engines
from tests.commands.test_run import RESULTS, query
from tests.lab.locomotion.runs import finish
from tests.support.definitions import walkers
from tests.support.patience import wait_for
from tests.support.site import EVOSITE, environment, evosite
from tests.support.work import finished, results_text

TINY = {"population": 3, "offspring": 3, "generations": 3, "trial_seconds": 1}
FEWEST_DRAWS = 14


def ours(chooser):
    registry = LocomotionSettings.choosers[chooser]
    return [name for name in registry.entries if not registry.package(name)]


CHOICES = {
    "kit": ["robogen", "revolve2"],
    "body": ["evolved"] * 5 + ["gecko", "ant"],
    "dimensions": [2, 3],
    "max_modules": [8],
    "learning_trials": [0, 5],
    "racing": [False, True],
    "inheritance": ["darwinian", "lamarckian"],
    "parents": ["tournament", "uniform"],
    "engine": ["mujoco"] * 3 + list(installed_engines()),
    "terrain": ["flat"] * 4 + ["tilted", "rough"],
    "metrics": [(), *((name,) for name in ours("metrics"))],
    **{key: ours(key) for key in ("encoding", "controller", "learner", "selection", "task")},
}


def that_count(drawn):
    inert = LocomotionSettings.inert(drawn)
    return {key: value for key, value in drawn.items() if key not in inert}


def is_sensible(drawn):
    if drawn["kit"] == "robogen":
        return drawn["body"] != "ant"
    return drawn.get("encoding") != "lsystem"


def conditions():
    """Draws, until every choice has been made at least once."""
    rng, found = np.random.default_rng(2), []
    unmade = {(key, choice) for key, choices in CHOICES.items() for choice in choices}
    while unmade or len(found) < FEWEST_DRAWS:
        drawn = that_count({key: each[rng.integers(len(each))] for key, each in CHOICES.items()})
        if is_sensible(drawn) and (len(found) < FEWEST_DRAWS or unmade & {*drawn.items()}):
            found.append({"name": f"Draw {len(found)}", **drawn})
            unmade -= {*drawn.items()}
    return found


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.fixed_dictionaries({key: st.sampled_from(each) for key, each in CHOICES.items()}))
def test_every_sensible_combination_launches_and_the_rest_are_told_why_not(drawn):
    drawn = that_count(drawn)
    if is_sensible(drawn):
        walkers(**TINY, **drawn).require_launchable()
    else:
        with pytest.raises(InputError, match=r"kit:? should be “\w+”"):
            walkers(**TINY, **drawn).require_launchable()


@pytest.mark.django_db
def test_each_draw_resumes_after_a_kill_replays_and_survives_an_archive(tmp_path):
    definition = walkers(*conditions(), **TINY)
    (file := tmp_path / "draws.toml").write_text(definition.to_toml())
    data, out = tmp_path / "data", tmp_path / "out"
    arguments, lease = ["run", file, "--out", out, "--workers", "1"], {"EVOSITE_LEASE_SECONDS": "2"}
    process = psutil.Popen(
        [*EVOSITE, *arguments], env=environment(data, **lease), stderr=subprocess.DEVNULL
    )
    wait_for(lambda: query(data, "SELECT max(generations) FROM experiments_app_run"))
    for each in [process, *process.children(recursive=True)]:
        each.kill()
    process.wait()
    assert query(data, "SELECT min(generations) FROM experiments_app_run") < TINY["generations"]
    assert evosite(data, *arguments, **lease).returncode == 0

    experiment = finished(definition)
    undisturbed = results_text(experiment)
    assert {name: (out / name).read_bytes().decode() for name in RESULTS} == undisturbed

    archive = b"".join(archive_of(experiment))
    assert results_text(import_archive(io.BytesIO(archive), None)) == undisturbed
    (tmp_path / "draws.evosite").write_bytes(archive)
    champions = lab.load(tmp_path / "draws.evosite").champions()
    assert len(champions) == len(definition.conditions)
    for champion in champions:
        assert champion.simulate().fitness == champion.score

    for run in experiment.runs.all():
        check_all_that_is_shown(run.condition.settings, run.individuals.get(number=run.champion))


def check_all_that_is_shown(settings, stored):
    robot = stored.record
    description = STUDY.describe(settings, robot)
    json.dumps(description, allow_nan=False)
    assert "[" not in STUDY.methods(settings) and STUDY.estimate(settings) > 0
    files = {each.suffix for each in STUDY.downloads(settings, robot)}
    texts = {suffix: STUDY.write(settings, robot, suffix) for suffix in files}
    assert STUDY.evaluate(texts[".json"], ".json", {}, True)["fitness"] == robot.score
    for hinge in description["hinges"][-1:]:
        options = {"cut": hinge["module"]}
        cut = finish(STUDY.question(settings, 1, robot, "what-if", options))
        assert len(cut["hinges"]) < len(description["hinges"])
    for changes in STUDY.sequels(settings, robot).values():
        assert settings.changed(changes).without_inert().launch_problems() == []
