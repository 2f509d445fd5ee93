"""What a plug-in measures becomes a column of the exports, so it needs a name that is free."""

import re

from ...core.results import COUNTERS
from ...search.selections.selection import Selection
from .metric import METRICS, FurtherMetric, PerRobotMetric
from .standard import ROBOT_METRICS, SAMPLE_METRICS

TAKEN = {
    *(metric.key for metric in (*ROBOT_METRICS, *SAMPLE_METRICS)),
    *(*COUNTERS, "condition", "replicate", "seed", "status", "generations", "simulations"),
    *("cpu_seconds", "software", "number", "born", "died", "parents", "score", "note"),
    *("genome", "learned"),
}


def objection_to_metric(name: str, metric: type[FurtherMetric]) -> str:
    others = _columns_of_metrics(but=name)
    return _objection(_columns(name, metric), TAKEN | others)


def objection_to_selection(name: str, selection: type[Selection]) -> str:
    return _objection([metric.key for metric in selection.metrics], TAKEN | _columns_of_metrics())


def _columns(name: str, metric: type[FurtherMetric]) -> list[str]:
    return [name, f"{name}_mean"] if issubclass(metric, PerRobotMetric) else [name]


def _columns_of_metrics(but: str = "") -> set[str]:
    others = ((name, metric) for name, metric in METRICS.working().items() if name != but)
    return {column for name, metric in others for column in _columns(name, metric)}


def _objection(columns: list[str], taken: set[str]) -> str:
    for column in columns:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", column):
            return f"“{column}” should be of small letters, digits and underscores, as columns are"
        if column in taken:
            return f"an export has a column “{column}” already"
    return ""
