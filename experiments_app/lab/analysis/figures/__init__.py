"""Plotly figures as plain dicts, which are quick to build and ready for JSON.

A point that stands for a run has the customdata `[run id]`, and for a robot `[run id, number]`,
which its seal may follow (see `robots`).
"""

from .boxes import finals
from .by_factor import interaction
from .data import figure_csv
from .elites import elite_map
from .family import family_tree
from .learning import learning
from .over_time import BANDS, X_AXES, View, curves
from .paper import can_draw, counterpart
from .pictures import gallery
from .robots import scatter
from .saving import caption, save
from .style import colour

__all__ = [
    "BANDS",
    "X_AXES",
    "View",
    "can_draw",
    "caption",
    "colour",
    "counterpart",
    "curves",
    "elite_map",
    "family_tree",
    "figure_csv",
    "finals",
    "gallery",
    "interaction",
    "learning",
    "save",
    "scatter",
]
