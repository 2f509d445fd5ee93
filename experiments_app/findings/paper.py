"""The study's paper on a findings page: as much of it as the experiment can be held against."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.utils.text import slugify

from ..lab.analysis import arms, figures, verdicts
from ..lab.analysis.verdicts import ClaimResult, Verdict
from ..lab.core.claims import Arm, Panel
from ..lab.core.records import Json
from ..lab.core.results import Results
from ..lab.core.words import listed, lowered


@dataclass(frozen=True)
class PaperPart:
    results: Results
    is_whole: bool  # with what cannot be tested, because that was asked for

    @cached_property
    def matches(self) -> Mapping[Arm, arms.Match]:
        return arms.match_arms(self.results)

    @property
    def lacks_in_words(self) -> str:
        """The settings that keep arms from being tested."""
        labels = (label for each in self.matches.values() for label in each.lacks)
        return listed([*map(lowered, dict.fromkeys(labels))] or [""])

    @cached_property
    def shown(self) -> Mapping[Arm, arms.Match]:
        return {arm: each for arm, each in self.matches.items() if self.is_whole or not each.lacks}

    @cached_property
    def claims(self) -> list[ClaimResult]:
        if not self.shown and not self.is_whole:
            return []
        judged = verdicts.judge(self.results, self.matches)
        return [each for each in judged if self.is_whole or self._is_put_to_the_test(each)]

    @property
    def applies(self) -> bool:
        panels = (panel for each in self.results.study.paper.figures for panel in each.panels)
        return bool(self.shown and self.claims) or any(map(self._can_draw, panels))

    @property
    def hidden_claims(self) -> int:
        return len(self.results.study.paper.claims) - len(self.claims)

    @cached_property
    def departures(self) -> list[str]:
        return arms.departures(self.results, self.matches) if self.shown else []

    def figures(self, view: figures.View) -> list[tuple[str, dict[str, Json]]]:
        """The title and the charts, by name, of each figure that has its conditions."""
        costs = {"robot_hours": view.robot_hours, "trial_seconds": view.trial_seconds}
        drawn = []
        for figure in self.results.study.paper.figures:
            stem = slugify(figure.title.partition(":")[0])
            charts = {
                f"{stem}-{place}": figures.counterpart(self.results, panel, self.shown, **costs)
                for place, panel in enumerate(figure.panels, 1)
                if self._can_draw(panel)
            }
            if charts:
                drawn.append((figure.title, charts))
        return drawn

    def _can_draw(self, panel: Panel) -> bool:
        if self.is_whole:
            return figures.can_draw(panel, self.shown)
        # One arm alone would not show the comparison that the panel is for.
        return sum(arm in self.shown for arm in panel.arms) >= min(len(panel.arms), 2)

    def _is_put_to_the_test(self, result: ClaimResult) -> bool:
        return any(finding.verdict != Verdict.NOT_TESTABLE for finding in result.findings)
