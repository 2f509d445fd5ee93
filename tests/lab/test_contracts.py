"""Each of our studies and parts keeps the contract of its kind."""

import pytest

from experiments_app.lab import catalog
from experiments_app.lab.definition import Definition
from tests.plugins.suites import part_suites, study_suite, study_suites
from tests.support import toy_study
from tests.support.definitions import grippers, walkers

CASES = {
    "Walkers": walkers(),
    "Learners": walkers(
        learning_trials=8, population=3, offspring=2, generations=2, trial_seconds=2
    ),
    "WalkersOnAFront": walkers(selection="afpo"),
    "WalkersOnAMap": walkers(
        selection="map-elites", map_y="balance", metrics=["diversity"], trial_seconds=1
    ),
    "Grippers": grippers(third_objective="modularity"),
    "SimpleGrippers": grippers(controller="simple"),
}
globals().update(study_suites(CASES), **part_suites(plug_ins=False))
# The least that a user's study can be.
TestTowers = study_suite("Towers", toy_study.STUDY, toy_study.TowerSettings(wobbles=True))


def test_the_cases_cover_every_study():
    assert {definition.study.name for definition in CASES.values()} == {
        each.name for each in catalog.studies()
    }


@pytest.mark.parametrize("key", catalog.presets())
def test_a_preset_survives_its_definition_file(key):
    definition = Definition.from_preset(key)
    assert Definition.from_toml(definition.to_toml()) == definition
    assert definition.estimate() > 0
