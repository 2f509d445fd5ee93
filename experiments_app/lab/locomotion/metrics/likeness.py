"""How much of its parent's body a child keeps."""

from collections.abc import Sequence

from ..body.modules import Body
from .distance import likeness
from .metric import BirthMetric


class ParentLikeness(BirthMetric):
    title = "Likeness to parent"
    help = "It is the share of slots, filled in a child or its fitter parent, that both fill alike."
    usual_range = (0.0, 1.0)

    def measure(self, body: Body, parents: Sequence[Body]) -> float | None:
        return likeness(body, parents[0]) if parents else None
