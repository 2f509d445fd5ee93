"""What a robot's fitness did while it learned."""

from collections.abc import Sequence

from ...core.records import Json
from .style import NEUTRAL, colour, empty, figure, numbers, tag, titled

X_TITLE, Y_TITLE = "Learning trials", "Fitness"


def learning(curve: Sequence[Sequence[float | None]]) -> Json:
    """`curve` has a row for each round: the trials so far, the best so far, the round's mean."""
    if all(best is None for _, best, _ in curve):
        return empty(X_TITLE, Y_TITLE, "None of its trials got a fitness.")
    trials, best, mean = (numbers(column) for column in zip(*curve, strict=True))

    def trace(name: str, values: list[float | None], **line: str) -> Json:
        return {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": trials,
            "y": values,
            "line": line,
            "meta": tag(name, "fitness"),
            "hovertemplate": f"{name}: %{{y:,.4~r}} after %{{x:,}} trials<extra></extra>",
        }

    traces = [
        trace("Best so far", best, color=colour(0)),
        trace("Mean of the round", mean, color=NEUTRAL, dash="dash"),
    ]
    return figure(traces, titled(X_TITLE, rangemode="tozero"), titled(Y_TITLE, rangemode="tozero"))
