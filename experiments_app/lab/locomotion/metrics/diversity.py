"""How much the bodies of a population differ."""

from collections.abc import Sequence

from ..body.modules import Body
from .distance import mean_distance
from .metric import BodiesMetric


class Diversity(BodiesMetric):
    title = "Diversity of bodies"
    unit = "modules"
    help = "It is the mean tree edit distance between two living robots, slot by slot."

    def measure(self, bodies: Sequence[Body]) -> float | None:
        return mean_distance(bodies)
