"""Racing's judge of a walker's trial."""

from dataclasses import dataclass, field

from ...physics.trial import Trial
from ...search.racing import SPLITS, Bars
from ..body.modules import Body
from ..design import Design
from ..settings import LocomotionSettings
from .scoring import score_of


@dataclass(frozen=True)
class RaceReferee:
    bars: Bars
    body: Body
    settings: LocomotionSettings
    design: Design = field(compare=False)
    shares = SPLITS

    def judge(self, so_far: Trial) -> tuple[float, bool]:
        """A trial that has no fitness yet goes on, since it cannot be compared."""
        bar = self.bars.at_splits[len(so_far.splits)]
        fitness = score_of(self.design, self.body, so_far).fitness
        return (max(bar, 0.0), True) if fitness is None else (fitness, fitness >= bar)
