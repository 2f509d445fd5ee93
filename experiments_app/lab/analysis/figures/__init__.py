"""Plotly figures as plain dicts, which are quick to build and ready for JSON.

A point that stands for a run has the customdata `[run id]`, and for a robot `[run id, number]`.
"""

from .boxes import finals
from .over_time import BANDS, ROBOT_HOURS, TRIAL_SECONDS, X_AXES, curves
from .robots import scatter
from .style import colour

__all__ = [
    "BANDS",
    "ROBOT_HOURS",
    "TRIAL_SECONDS",
    "X_AXES",
    "colour",
    "curves",
    "finals",
    "scatter",
]
