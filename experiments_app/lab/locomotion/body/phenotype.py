"""A walker as it is born: its body, and what its controller needs."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from ...physics.robot import Robot
from .geometry import build, is_self_touching
from .kits import ROBOGEN, Kit
from .modules import Body, indices, limb


class Connection(NamedTuple):
    source: int  # a sensor's module, or the target itself
    target: int  # a hinge's module
    weight: float


@dataclass(frozen=True)
class Phenotype:
    body: Body
    parameters: tuple[float, ...] = ()  # the controller's, in its order
    connections: tuple[Connection, ...] = ()  # sorted; a controller may use them
    # One for each hinge, which it keeps through variation. By default, its place among the hinges.
    hinge_ids: tuple[Hashable, ...] = ()
    notes: tuple[str, ...] = ()  # what could not be used of the file that it came from
    kit: Kit = ROBOGEN  # the study sets it, so an encoding need not

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", tuple(self.body))
        ids = tuple(self.hinge_ids or range(len(self.hinges)))
        object.__setattr__(self, "hinge_ids", ids)

    @cached_property
    def hinges(self) -> list[int]:
        return indices(self.body, "hinge")

    @property
    def robot(self) -> Robot:
        return build(self.body, self.kit)

    @property
    def is_ruled_out(self) -> bool:
        """Whether it overlaps itself, in a kit that gives such a body no trial."""
        return not self.kit.allows_overlap and is_self_touching(self.robot)

    def with_parameters(self, values: Iterable[float]) -> Self:
        return replace(self, parameters=tuple(map(float, values)))

    def without_limb(self, root: int) -> "Phenotype":
        """The rest of its body and connections, renumbered, with no parameters yet."""
        gone = limb(self.body, root)
        kept = [index for index in range(len(self.body)) if index not in gone]
        new = {old: new for new, old in enumerate(kept)}
        body = [self.body[i]._replace(parent=new.get(self.body[i].parent, -1)) for i in kept]
        connections = [
            Connection(new[source], new[target], weight)
            for source, target, weight in self.connections
            if source in new and target in new
        ]
        ids = [id for hinge, id in zip(self.hinges, self.hinge_ids, strict=True) if hinge in new]
        return Phenotype(tuple(body), (), tuple(connections), tuple(ids), kit=self.kit)
