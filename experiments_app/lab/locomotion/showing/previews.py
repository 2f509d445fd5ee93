"""What a user's file turns into, shown before anything runs."""

from dataclasses import replace
from functools import lru_cache

from ...core.records import Preview
from ..body.modules import MAX_MODULES
from ..body.phenotype import Phenotype
from ..encodings.lsystem.develop import develop
from ..encodings.lsystem.genotype import read_genotype
from .picture import picture


def preview(walker: Phenotype) -> Preview:
    summary = f"Modules: {_size(walker)}. Hinges: {len(walker.hinges)}."
    return Preview(picture(walker), summary, " ".join(walker.notes))


@lru_cache(maxsize=8)  # conditions share a file
def grown(text: str, max_modules: int) -> Phenotype:
    """The robot of a genotype file, with a note if the size cap cuts it."""
    genotype = read_genotype(text)
    walker, whole = develop(genotype, max_modules), develop(genotype, MAX_MODULES + 1)
    if walker.body == whole.body:
        return walker
    if _size(whole) <= max_modules:
        lost = "It would grow more sensors"
    else:
        size = _size(whole) if _size(whole) <= MAX_MODULES else f"over {MAX_MODULES}"
        lost = f"It would grow to {size} modules"
    note = f"{lost}, but “Largest body” (max_modules) stops it at {max_modules}."
    return replace(walker, notes=(note,))


def _size(walker: Phenotype) -> int:
    return sum(module.type != "sensor" for module in walker.body)
