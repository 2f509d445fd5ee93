import pytest

from experiments_app import lab
from tests.lab.library.exports import write_export
from tests.support.definitions import founded_grippers, walkers


@pytest.fixture(scope="session")
def evolved():
    """Its conditions are not in alphabetical order, as samples.csv is."""
    conditions = [{"name": "Plain é", "replicates": 2}, {"name": "=Learning", "learning_trials": 6}]
    return lab.run(definition := walkers(*conditions, trial_seconds=2)), definition


@pytest.fixture
def export(evolved, tmp_path):
    return write_export(*evolved, tmp_path / "export")


@pytest.fixture(scope="session")
def grippers():
    return lab.run(founded_grippers(generations=30))
