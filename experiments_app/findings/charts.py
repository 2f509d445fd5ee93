"""Which charts of its own runs a findings page shows, and in which colours."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from ..lab.analysis import figures
from ..lab.analysis.basis import unlike
from ..lab.analysis.crossing import Factor
from ..lab.analysis.effects import Effects
from ..lab.analysis.figures import ranked
from ..lab.analysis.figures.by_factor import Grouping
from ..lab.analysis.statistics import Group
from ..lab.core.records import Json, Metric
from ..lab.core.results import Results

EACH, NONE = "each", "none"  # a colour for each condition; no panels
MOST_UNRANKED = 12  # conditions
MOST_NARROW = 16  # boxes in a chart of half the page's width


@dataclass(frozen=True)
class Charts:
    """By factors if there is a `grouping`, or else by condition: ranked, if they are many."""

    results: Results
    metric: Metric
    groups: Sequence[Group]
    grouping: Grouping | None

    @property
    def order(self) -> list[int]:
        """Of the groups."""
        return ranked.ranking(self.groups) if self._is_ranked else list(range(len(self.groups)))

    @property
    def colours(self) -> list[str]:
        """Of the groups, in that order."""
        if self.grouping:
            of_levels = self.grouping.colours
            return [of_levels[level] for level in self.grouping.colour.places]
        colour = ranked.colour_of if self._is_ranked else figures.colour
        return [colour(place) for place in range(len(self.groups))]

    def curves(self, view: figures.View) -> dict[str, Json]:
        if self.grouping:
            panels = self.grouping.curves(self.metric, view)
            if len(panels) > 1:
                return {f"curves-{place}": each for place, each in enumerate(panels, 1)}
            return {"curves": panels[0]}
        if self._is_ranked:
            return {"curves": ranked.curves(self.results, self.metric, self.order, view)}
        return {"curves": figures.curves(self.results, self.metric, **asdict(view))}

    def finals(self) -> Json:
        if self.grouping:
            return self.grouping.finals(self.metric)
        if self._is_ranked:
            return ranked.finals(self.results, self.metric, self.order)
        return figures.finals(self.results, self.metric)

    @property
    def boxes(self) -> int:
        if not self.grouping:
            return len(self.groups)
        return len(self.grouping.colour) * len(self.grouping.panel or [0])

    @property
    def is_wide(self) -> bool:
        """Whether the final values need the page's whole width."""
        return self.boxes > MOST_NARROW

    @property
    def _is_ranked(self) -> bool:
        return not self.grouping and len(self.groups) > MOST_UNRANKED


def grouping_of(
    results: Results,
    factors: Sequence[Factor],
    groups: Sequence[Group],
    effects: Effects,
    colour: str,
    panel: str,
) -> Grouping | None:
    """As asked for, or else by the factors that mattered most. Unlike values are never pooled."""
    is_split = len(groups) != len(results.conditions)  # by version
    if not factors or is_split or unlike(group.basis for group in groups if group.n):
        return None
    found = [term for term in effects.terms if term.matters]
    # An interaction shows only if both its factors do.
    found.sort(key=lambda term: (len(term.factors) != 2, -term.effect_size))
    known = {factor.key: factor for factor in factors}
    keys = dict.fromkeys([*(factor.key for term in found for factor in term.factors), *known])
    in_turn = [known[key] for key in keys if key in known]
    grouping = Grouping.of(results, in_turn, known.get(colour), known.get(panel))
    return replace(grouping, panel=None) if panel == NONE else grouping
