"""Everything on an experiment's findings page, computed once for all who look at it."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import comb, prod
from operator import attrgetter
from typing import Any, Self, TypeVar

from cachetools import TTLCache, cached

from ..lab.analysis import answer, basis, crossing, figures, methods, statistics
from ..lab.analysis.effects import Effects, effects_among
from ..lab.analysis.figures.by_factor import Grouping
from ..lab.analysis.runs import find_metric
from ..lab.core import blind
from ..lab.core.records import Json, Metric
from ..lab.core.results import Results
from ..models import Condition, Experiment, Run
from ..models.experiments import ACTIVE
from ..reading.for_analysis import results_of
from .charts import EACH, Charts, grouping_of
from .paper import PaperPart

LIVE_SECONDS = 2  # between builds while runs are going

T = TypeVar("T")

_built: TTLCache[Hashable, Any] = TTLCache(400, ttl=300)  # a page has about twenty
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
    colour: str = ""  # a factor's key; without one, the findings choose
    panel: str = ""
    whole_paper: bool = False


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
        self.is_live, self.query, self._origin = is_live, query, origin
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
        return blind.results(results) if self.query.is_blind else results

    @property
    @_shared()
    def elsewhere(self) -> dict[Experiment, Results]:
        return _results_elsewhere(self.query.others)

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
        """Those that the page shows. The effects say what thousands of pairs would only hide."""
        if len(self.groups) > statistics.MOST_IN_PAIRS and not self.effects.obstacle:
            return []
        return statistics.readable_tests(self.groups)

    @property
    @_shared("metric")
    def all_tests(self) -> list[statistics.Comparison]:
        return self.tests if len(self.tests) == self.pairs else statistics.pairwise(self.groups)

    @property
    def pairs(self) -> int:
        return comb(sum(group.n > 0 for group in self.groups), 2)

    @property
    @_shared()
    def factors(self) -> list[crossing.Factor]:
        """None for a mere pair of conditions."""
        found = crossing.factors_of(self.results)
        return found if crossing.is_more_than_a_pair(found) else []

    @property
    @_shared("metric")
    def effects(self) -> Effects:
        return effects_among(self.results, self.metric, self.factors, self.groups)

    @property
    def answer(self) -> list[str]:
        return answer.in_words(self.effects, self.groups, self.tests)

    @property
    @_shared("metric")
    def cautions(self) -> list[str]:
        return list(basis.cautions(self.results, self.metric))

    @property
    @_shared("metric")
    def common_metric(self) -> Metric | None:
        return basis.common_metric(self.results, self.metric)

    @property
    @_shared("query.whole_paper")
    def paper(self) -> PaperPart:
        return PaperPart(self.results, self.query.whole_paper)

    @property
    @_shared()
    def methods(self) -> list[str]:
        """A paragraph for each experiment."""
        return [methods.methods(each) for each in (self.own, *self.elsewhere.values())]

    @property
    def shares_seeds(self) -> bool:
        seeds = [run.seed for condition in self.results.conditions for run in condition.runs]
        return len(set(seeds)) < len(seeds)

    @property
    @_shared("query.whole_paper", "query.view.robot_hours", "query.view.trial_seconds")
    def paper_figures(self) -> list[tuple[str, dict[str, Json]]]:
        return self.paper.figures(self.query.view)

    @property
    def grouping(self) -> Grouping | None:
        chosen = self.query.colour, self.query.panel
        return grouping_of(self.results, self.factors, self.groups, self.effects, *chosen)

    @property
    def can_group(self) -> bool:
        """Conditions keep their names if they are a sole factor's few levels, or share levels."""
        if not (grouping := self.grouping) or len(self.groups) > prod(map(len, self.factors)):
            return False
        return len(self.factors) > 1 or grouping.has_scale

    @property
    def layout(self) -> Charts:
        grouping = self.grouping if self.can_group and self.query.colour != EACH else None
        return Charts(self.results, self.metric, self.groups, grouping)

    @property
    @_shared("metric", "query.colour", "query.panel")
    def interaction(self) -> dict[str, Json]:
        """By name, once it has something to show."""
        figure = grouping.interaction(self.metric) if (grouping := self.grouping) else None
        return {"effects": figure} if figure and figure["data"] else {}

    @property
    @_shared("metric", "query.colour", "query.panel", "query.view")
    def curves(self) -> dict[str, Json]:
        """By name. Panels are "curves-1" and so on."""
        return self.layout.curves(self.query.view)

    @property
    @_shared("metric", "query.colour", "query.panel")
    def finals(self) -> Json:
        return self.layout.finals()

    @property
    def charts(self) -> dict[str, Json]:
        of_paper = {name: each for _, charts in self.paper_figures for name, each in charts.items()}
        return self.interaction | self.curves | {"finals": self.finals} | of_paper

    def asking(self, **changes: Any) -> "Findings":
        """Another view of the same runs."""
        return Findings(self._origin, replace(self.query, **changes), self.is_live)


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
