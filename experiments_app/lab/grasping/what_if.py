"""Changes to try on one gripper. They never touch its run."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ..core.errors import InputError
from ..core.records import Json
from ..core.settings import StrictModel
from .genome import matrix_of, network_of
from .gripper import ARM_NEURONS, NEURONS, SEGMENTS
from .settings import Length

_Neuron = Annotated[int, Field(ge=0, lt=NEURONS, strict=True)]


class _Edge(StrictModel):
    source: _Neuron
    target: _Neuron
    sign: int = Field(ge=-1, le=1, strict=True)  # 0 removes it


class _Resize(StrictModel):
    segment: int = Field(ge=0, lt=SEGMENTS, strict=True)
    length: Length = Field(strict=True)


class WhatIf(StrictModel):
    """Any of: cut all edges between arm and hand, then set some edges, and set some lengths."""

    cut: bool = Field(False, strict=True)
    edges: list[_Edge] = Field([], max_length=NEURONS**2)
    lengths: list[_Resize] = Field([], max_length=SEGMENTS)

    @model_validator(mode="after")
    def _needs_a_change(self) -> Self:
        if not (self.cut or self.edges or self.lengths):
            raise InputError("a what-if needs at least one of cut, edges and lengths")
        return self

    def apply(self, genome: Json) -> Json:
        changed = genome | {"lengths": list(genome["lengths"])}
        for resize in self.lengths:
            changed["lengths"][resize.segment] = resize.length
        if self.cut or self.edges:
            changed["network"] = self._rewired(genome)
        return changed

    def _rewired(self, genome: Json) -> str:
        if genome["controller"] == "simple":
            raise InputError("a simple controller has no edges to change")
        matrix = matrix_of(genome["network"])
        if self.cut:
            matrix[:ARM_NEURONS, ARM_NEURONS:] = matrix[ARM_NEURONS:, :ARM_NEURONS] = 0
        for edge in self.edges:
            matrix[edge.source, edge.target] = edge.sign
        return network_of(matrix)
