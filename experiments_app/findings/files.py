"""The tables of the findings, and the numbers of their charts, as downloads."""

from dataclasses import asdict
from pathlib import PurePath

from ..lab.analysis import figures, reports
from ..lab.core.records import Json
from ..lab.files.spreadsheets import for_excel
from .compute import Findings

OF_THE_METRIC = ("summary", "tests", "effects", "curves", "finals")


def file_text(found: Findings, name: str) -> str | None:
    metric = found.metric
    match name.rpartition("."):
        case "summary", _, "csv":
            return for_excel(reports.summary_csv(metric, found.groups))
        case "summary", _, "tex":
            return reports.summary_table(metric, found.groups).latex()
        case "tests", _, "csv":
            return for_excel(reports.tests_csv(metric, found.all_tests))
        case "tests", _, "tex":
            return reports.tests_latex(metric, found.groups, found.all_tests)
        case "effects", _, "csv" | "tex" as suffix if found.factors:
            return found.effects.table().file(suffix)
        case "claims", _, "csv":
            return for_excel(reports.claims_csv(found.asking(whole_paper=True).paper.claims))
        case "claims", _, "tex" if found.paper.claims:
            return reports.claims_table(found.paper.claims).latex()
        case stem, _, "csv" if chart := _chart(found, stem):
            return for_excel(figures.figure_csv(chart))
    return None


def file_name(found: Findings, name: str) -> str:
    """What it is saved as, so that those of two metrics can lie side by side."""
    path = PurePath(name)
    is_of_metric = path.stem.partition("-")[0] in OF_THE_METRIC
    return f"{path.stem}-{found.metric.key}{path.suffix}" if is_of_metric else name


def _chart(found: Findings, name: str) -> Json | None:
    """These addresses have every condition and every figure, whatever the page groups or hides."""
    if name == "curves":
        return figures.curves(found.results, found.metric, **asdict(found.query.view))
    if name == "finals":
        return figures.finals(found.results, found.metric)
    return found.asking(whole_paper=True).charts.get(name)
