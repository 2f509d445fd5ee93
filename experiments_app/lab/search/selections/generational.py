"""(μ, λ): the fittest offspring replace the whole population. The best robot is lost in turn."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.random import Generator

from ...core.errors import Problem
from .parents import ChoiceOfParents
from .selection import Entrant, best_first


class Generational(ChoiceOfParents):
    title = "Generational (μ, λ)"

    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        children = (place for place, robot in enumerate(pool) if robot.born == pool[-1].born)
        return best_first(pool, children)[:size]

    def conflicts(self, settings: Mapping[str, Any]) -> Sequence[Problem]:
        population, offspring = settings["population"], settings["offspring"]
        if offspring < population:
            reason = "since only children survive under generational selection"
            return [Problem(("offspring",), f"should be at least {population:,}, {reason}")]
        return ()

    def methods(self) -> str:
        return f"{self._on_parents()}, and the fittest children replaced the population (μ, λ)."
