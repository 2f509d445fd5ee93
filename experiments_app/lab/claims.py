"""How a study states what its paper found."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    citation: str
    doi: str
