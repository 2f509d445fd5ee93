"""What the lab relies on, as a suite of tests for each kind of plug-in. Pytest runs a subclass:

class TestBayes(LearnerContract):
    part = Bayes()
"""

from .controller import ControllerContract
from .encoding import EncodingContract
from .learner import LearnerContract
from .measures import (
    BirthMetricContract,
    BodiesMetricContract,
    PopulationMetricContract,
    RobotMetricContract,
    TaskContract,
)
from .selection import SelectionContract
from .study import StudyContract

__all__ = [
    "BirthMetricContract",
    "BodiesMetricContract",
    "ControllerContract",
    "EncodingContract",
    "LearnerContract",
    "PopulationMetricContract",
    "RobotMetricContract",
    "SelectionContract",
    "StudyContract",
    "TaskContract",
]
