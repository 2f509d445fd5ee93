"""Everything on an experiment's findings page, computed once for all who look at it."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, Self, TypeVar

from cachetools import TTLCache, cached
from django.utils.text import slugify

from ..lab.analysis import arms, basis, figures, reports, statistics, verdicts
from ..lab.analysis.runs import find_metric
from ..lab.core import blind
from ..lab.core.claims import Arm
from ..lab.core.records import Json, Metric
from ..lab.core.results import Results
from ..models import Condition, Experiment, Run
from ..models.experiments import ACTIVE
from ..reading.for_analysis import results_of

LIVE_SECONDS = 2  # between builds while runs are going

T = TypeVar("T")

_built: TTLCache[Hashable, Any] = TTLCache(200, ttl=300)  # a page has about a dozen
_building = threading.Condition()  # those who ask during a build wait for that build


def _shared(*depends_on: str) -> Callable[[Callable[[Any], T]], Callable[[Any], T]]:
    """Build it once for each `source`, and for each value of the named attributes."""
    values = attrgetter("source", *depends_on)
    return lambda build: cached(_built, lambda it: (build, values(it)), condition=_building)(build)


@dataclass(frozen=True)
class Query:
    """What the page's controls ask for."""

    metric: str
    view: figures.View
    others: tuple[Condition, ...] = ()  # of other experiments
    is_blind: bool = False


@dataclass(frozen=True)
class Origin:
    """Where results come from: an experiment, or the attempts at an assignment."""

    identity: Hashable
    revision: Hashable
    read: Callable[[], Results]

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        identity = experiment.pk, experiment.created
        return cls(identity, experiment.revision, partial(results_of, experiment))


class Findings:
    """What is costly is shared with all who ask about the same state of the same runs."""

    def __init__(self, origin: Origin, query: Query, is_live: bool) -> None:
        self.is_live, self.view = is_live, query.view
        self._origin, self._query = origin, query
        # A running experiment has many revisions a second, so there the clock decides.
        state = (
            time.monotonic() // LIVE_SECONDS
            if is_live
            else (origin.revision, *(each.experiment.revision for each in query.others))
        )
        self.source = origin.identity, query.others, query.is_blind, state
        self.metric = find_metric(self.results, query.metric)

    @property
    @_shared()
    def own(self) -> Results:
        results = self._origin.read()
        return blind.results(results) if self._query.is_blind else results

    @property
    @_shared()
    def elsewhere(self) -> dict[Experiment, Results]:
        return _results_elsewhere(self._query.others)

    @property
    @_shared()
    def results(self) -> Results:
        added = [
            replace(condition, name=f"{condition.name} ({results.name})")
            for results in self.elsewhere.values()
            for condition in results.conditions
        ]
        return replace(self.own, conditions=[*self.own.conditions, *added])

    @property
    @_shared("metric")
    def groups(self) -> list[statistics.Group]:
        return statistics.groups(self.results, self.metric)

    @property
    @_shared("metric")
    def tests(self) -> list[statistics.Comparison]:
        return statistics.pairwise(self.groups)

    @property
    @_shared("metric")
    def cautions(self) -> list[str]:
        return list(basis.cautions(self.results, self.metric))

    @property
    @_shared("metric")
    def common_metric(self) -> Metric | None:
        return basis.common_metric(self.results, self.metric)

    @property
    @_shared()
    def matches(self) -> dict[Arm, arms.Match]:
        return arms.match_arms(self.results)

    @property
    @_shared()
    def claims(self) -> list[verdicts.ClaimResult]:
        return verdicts.judge(self.results)

    @property
    @_shared()
    def departures(self) -> list[str]:
        return arms.departures(self.results)

    @property
    @_shared()
    def methods(self) -> list[str]:
        """A paragraph for each experiment."""
        return [reports.methods(each) for each in (self.own, *self.elsewhere.values())]

    @property
    def shares_seeds(self) -> bool:
        seeds = [run.seed for condition in self.results.conditions for run in condition.runs]
        return len(set(seeds)) < len(seeds)

    @property
    @_shared("view.robot_hours", "view.trial_seconds")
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

    @property
    @_shared("metric", "view")
    def curves(self) -> Json:
        return figures.curves(self.results, self.metric, **asdict(self.view))

    @property
    @_shared("metric")
    def finals(self) -> Json:
        return figures.finals(self.results, self.metric)

    @property
    def charts(self) -> dict[str, Json]:
        return {
            "curves": self.curves,
            "finals": self.finals,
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


def findings_of(experiment: Experiment, query: Query) -> Findings:
    involved = [experiment, *(condition.experiment for condition in query.others)]
    is_live = Run.objects.filter(experiment__in=involved, status__in=ACTIVE).exists()
    return Findings(Origin.of(experiment), query, is_live)


def _results_elsewhere(conditions: Sequence[Condition]) -> dict[Experiment, Results]:
    wanted = defaultdict(list)
    for condition in conditions:
        wanted[condition.experiment].append(condition)
    found = {}
    for experiment, own in wanted.items():
        results = results_of(experiment, experiment.runs.filter(condition__in=own))
        found[experiment] = replace(results, conditions=[c for c in results.conditions if c.runs])
    return found
