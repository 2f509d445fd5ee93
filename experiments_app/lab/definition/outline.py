"""The parts of a definition, and their limits."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from ..core.records import Json
from ..core.settings import Settings, StrictModel

MAX_CONDITIONS = 100
MAX_REPLICATES = 2_000
MAX_RUNS = 20_000
MAX_SEED = 2**32 - 1
MAX_NAME = 200
SOLE_CONDITION = "Default"


def _storable(name: str) -> str:
    if "\0" in name:
        raise ValueError("should not hold a null character")
    return name


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME),
    AfterValidator(_storable),
]
Replicates = Annotated[int, Field(ge=1, le=MAX_REPLICATES)]


class Outline(StrictModel):
    """The top level of a definition."""

    name: Name = Field("Untitled experiment", title="Name")
    study: str = Field(title="Study")
    seed: int = Field(
        1,
        ge=0,
        le=MAX_SEED,
        title="Seed",
        description="Another seed gives independent runs; the same one repeats them.",
    )
    replicates: Replicates = Field(
        1, title="Replicates", description="Independent runs of each condition."
    )
    settings: Json = Field(default_factory=dict, description="Shared by all conditions.")
    factors: Json = Field(
        default_factory=dict,
        title="Factors",
        description="Settings with a list of levels each. Every combination is a condition, "
        "crossed with `conditions` if there are any.",
    )
    conditions: list[Json] = Field(
        default_factory=list,
        max_length=MAX_CONDITIONS,
        description="Each has a name, and the settings and replicates in which it differs.",
    )
    cells: list[Json] = Field(
        default_factory=list,
        max_length=MAX_CONDITIONS,
        description="Single combinations of levels, by name, with what each sets for itself.",
    )


@dataclass(frozen=True)
class Condition:
    """One of the definition's `conditions` or, with factors, one cell of it."""

    name: str
    replicates: int
    settings: Settings
    # The keys that it sets itself, `replicates` among them. It has the shared values of the rest.
    own: tuple[str, ...] = field(default=(), compare=False)
    # Only a cell has these: its level of each factor, and the name of its row of `conditions`.
    levels: Json = field(default_factory=dict, hash=False)
    row: str = ""
