"""What the tree and the CPPN share: they put each module in a cell of its own."""

from collections.abc import Sequence

from ...core.settings import setting
from ..body.modules import Body, Module
from .encoding import Encoding


class GridEncoding(Encoding):
    dimensions: int = setting(
        2,
        "Dimensions",
        "With 2, bodies lie flat at rest. With 3, limbs may also point up and down.",
        ge=2,
        le=3,
    )

    @property
    def is_flat(self) -> bool:
        return self.dimensions == 2

    def bodies_in_words(self) -> str:
        shape = "Flat" if self.is_flat else "Three-dimensional"
        return f"{shape} bodies of up to {self.max_modules} modules"


def depth_first(modules: Sequence[Module]) -> tuple[Body, dict[int, int]]:
    """What hangs on the core, as a body, and each module's new index. Siblings stay in order."""
    children: dict[int, list[int]] = {}
    for index, module in enumerate(modules):
        children.setdefault(module.parent, []).append(index)
    new: dict[int, int] = {}
    waiting = [0]
    while waiting:
        new[index := waiting.pop()] = len(new)
        waiting += reversed(children.get(index, []))
    body = (modules[old]._replace(parent=new.get(modules[old].parent, -1)) for old in new)
    return tuple(body), new
