"""Everything on an experiment's findings page, computed once for all who look at it."""

import threading
import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from cachetools import TTLCache
from django.utils.text import slugify

from ..lab.analysis import arms, figures, reports, statistics, verdicts
from ..lab.analysis.runs import find_metric
from ..lab.records import Json
from ..lab.results import Results
from ..models import Condition, Experiment, Run
from ..models.experiments import ACTIVE
from ..results import results_of

LIVE_SECONDS = 2  # between builds while runs are going

_recent: TTLCache[Hashable, "Findings"] = TTLCache(32, ttl=300)
_recent_lock = threading.Lock()


@dataclass(frozen=True)
class Question:
    """What the page's controls ask for."""

    metric: str
    view: figures.View
    others: tuple[Condition, ...] = ()  # of other experiments


class Findings:
    def __init__(self, experiment: Experiment, question: Question, is_live: bool) -> None:
        self.is_live = is_live
        self.view = question.view
        self.own = results_of(experiment)
        self.elsewhere = _results_elsewhere(question.others)
        added = [
            replace(condition, name=f"{condition.name} ({results.name})")
            for results in self.elsewhere.values()
            for condition in results.conditions
        ]
        self.results = replace(self.own, conditions=[*self.own.conditions, *added])
        self.metric = find_metric(self.results, question.metric)
        self.groups = statistics.groups(self.results, self.metric)
        self.matches = arms.match_arms(self.results)

    @cached_property
    def tests(self) -> list[statistics.Comparison]:
        return statistics.pairwise(self.groups)

    @cached_property
    def claims(self) -> list[verdicts.ClaimResult]:
        return verdicts.judge(self.results)

    @cached_property
    def departures(self) -> list[str]:
        return arms.departures(self.results)

    @cached_property
    def methods(self) -> list[str]:
        """A paragraph for each experiment."""
        return [reports.methods(each) for each in (self.own, *self.elsewhere.values())]

    @cached_property
    def shares_seeds(self) -> bool:
        seeds = [run.seed for condition in self.results.conditions for run in condition.runs]
        return len(set(seeds)) < len(seeds)

    @cached_property
    def paper_figures(self) -> list[tuple[str, dict[str, Json]]]:
        """The title and the charts, by name, of each figure that has a condition to show."""
        costs = {"robot_hours": self.view.robot_hours, "trial_seconds": self.view.trial_seconds}
        drawn = []
        for figure in self.results.study.paper.figures:
            stem = slugify(figure.title.partition(":")[0])
            charts = {
                f"{stem}-{place}": figures.counterpart(self.results, panel, self.matches, **costs)
                for place, panel in enumerate(figure.panels, 1)
                if figures.can_draw(panel, self.matches)
            }
            if charts:
                drawn.append((figure.title, charts))
        return drawn

    @cached_property
    def charts(self) -> dict[str, Json]:
        return {
            "curves": figures.curves(self.results, self.metric, **asdict(self.view)),
            "finals": figures.finals(self.results, self.metric),
            **{name: chart for _, charts in self.paper_figures for name, chart in charts.items()},
        }

    def file(self, name: str) -> str | None:
        """The text of a download."""
        match name.rpartition("."):
            case "summary", _, "csv":
                return reports.summary_csv(self.metric, self.groups)
            case "tests", _, "csv":
                return reports.tests_csv(self.metric, self.tests)
            case "tests", _, "tex":
                return reports.tests_latex(self.metric, self.groups, self.tests)
            case "claims", _, "csv":
                return reports.claims_csv(self.claims)
            case chart, _, "csv" if chart in self.charts:
                return figures.figure_csv(self.charts[chart])
        return None


def findings_of(experiment: Experiment, question: Question) -> Findings:
    involved = [experiment, *(condition.experiment for condition in question.others)]
    is_live = Run.objects.filter(experiment__in=involved, status__in=ACTIVE).exists()
    # A running experiment has many revisions a second, so there the clock decides.
    state = time.monotonic() // LIVE_SECONDS if is_live else tuple(e.revision for e in involved)
    key = (experiment.pk, experiment.created, question, state)
    with _recent_lock:
        findings = _recent.get(key)
    if findings is None:
        findings = Findings(experiment, question, is_live)
        with _recent_lock:
            findings = _recent.setdefault(key, findings)
    return findings


def _results_elsewhere(conditions: Sequence[Condition]) -> dict[Experiment, Results]:
    wanted = defaultdict(list)
    for condition in conditions:
        wanted[condition.experiment].append(condition)
    found = {}
    for experiment, own in wanted.items():
        results = results_of(experiment, experiment.runs.filter(condition__in=own))
        found[experiment] = replace(results, conditions=[c for c in results.conditions if c.runs])
    return found
