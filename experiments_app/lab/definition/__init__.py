"""An experiment's definition: conditions × replicates. The form, file and API are views of it."""

from .outline import (
    MAX_CONDITIONS,
    MAX_REPLICATES,
    MAX_RUNS,
    MAX_SEED,
    SOLE_CONDITION,
    Condition,
    Outline,
)
from .reading import MAX_PROBLEMS
from .whole import Definition

__all__ = [
    "MAX_CONDITIONS",
    "MAX_PROBLEMS",
    "MAX_REPLICATES",
    "MAX_RUNS",
    "MAX_SEED",
    "SOLE_CONDITION",
    "Condition",
    "Definition",
    "Outline",
]
