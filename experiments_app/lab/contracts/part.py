"""What the lab relies on in a part of any kind."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic

from .. import catalog
from ..core.parts import P, PartRegistry
from .purity import no_global_random_numbers


class PartContract(ABC, Generic[P]):
    part: P  # with the settings to test it under
    registry: ClassVar[PartRegistry[Any]]

    @abstractmethod
    def exercise(self, part: P, seed: int) -> Any:
        """All that the part answers in a short use of it."""

    def fresh(self, **changes: Any) -> P:
        """Another of the same part, whose answers are checked as a plug-in's are."""
        kind = self.registry.vetted(self.part.title, type(self.part))
        return kind.parse(dict(self.part) | changes)

    def test_the_lab_accepts_it(self) -> None:
        kind = type(self.part)
        assert not (objection := self.registry.objection("", kind)), objection
        catalog.studies()  # where clashes with other parts come to light
        for name, entry in self.registry.entries.items():
            if (entry.module, entry.attr) == (kind.__module__, kind.__name__):
                self.registry.load(name)

    def test_it_has_a_sentence_for_the_methods(self) -> None:
        assert self.fresh().methods().endswith("."), "methods() should give a whole sentence"

    def test_the_same_seed_gives_the_same_whatever_came_before(self) -> None:
        first, used = self.exercise(self.fresh(), seed=1), self.fresh()
        self.exercise(used, seed=2)
        assert self.exercise(used, seed=1) == first, "it keeps state, or has its own randomness"

    def test_it_uses_no_global_random_numbers(self) -> None:
        with no_global_random_numbers():
            self.exercise(self.fresh(), seed=1)
