"""All that a plug-in imports to write a part of the walker study. See docs/add-your-own.md."""

from .core.errors import Problem
from .core.parts import Need
from .core.records import Download, Individual, Json, Metric, Metrics
from .core.settings import When, setting
from .locomotion.body.modules import BACK, FRONT, LEFT, RIGHT, Body, Module
from .locomotion.body.phenotype import Connection, Phenotype
from .locomotion.controllers.controller import Controller, Parameter
from .locomotion.encodings.encoding import Encoding
from .locomotion.metrics.metric import BirthMetric, BodiesMetric, PopulationMetric, RobotMetric
from .locomotion.tasks.task import Task, Walk
from .physics.policy import Drive, Senses
from .physics.servo import HINGE_RANGE
from .search.learners.learner import Learner, Search, Space
from .search.selections.mapping import MapSelection
from .search.selections.selection import Entrant, ParentPicker, Selection

__all__ = [
    "BACK",
    "FRONT",
    "HINGE_RANGE",
    "LEFT",
    "RIGHT",
    "BirthMetric",
    "BodiesMetric",
    "Body",
    "Connection",
    "Controller",
    "Download",
    "Drive",
    "Encoding",
    "Entrant",
    "Individual",
    "Json",
    "Learner",
    "MapSelection",
    "Metric",
    "Metrics",
    "Module",
    "Need",
    "Parameter",
    "ParentPicker",
    "Phenotype",
    "PopulationMetric",
    "Problem",
    "RobotMetric",
    "Search",
    "Selection",
    "Senses",
    "Space",
    "Task",
    "Walk",
    "When",
    "setting",
]
