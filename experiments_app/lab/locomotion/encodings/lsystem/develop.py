"""From genotype to phenotype: rewrite the grammar to a sentence, then read it once."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...body.modules import (
    BACK,
    FRONT,
    LEFT,
    MAX_MODULES,
    PAPER_MAX_MODULES,
    RIGHT,
    Body,
    Module,
    ModuleType,
    Place,
    size_of,
)
from ...body.phenotype import Phenotype
from .brain import GrowingBrain
from .genotype import CORE, REWRITES, Genotype, Symbol, read_genotype

_TYPES: dict[str, ModuleType] = {"B": "brick", "AJ1": "hinge", "AJ2": "hinge", "ST": "sensor"}
_MOUNTS = {"addf": FRONT, "addr": RIGHT, "addl": LEFT}
_MOVES = {"movef": FRONT, "mover": RIGHT, "movel": LEFT, "moveb": BACK}
_OF_THE_BODY = {"C", *_TYPES, *_MOUNTS, *_MOVES}
_through = lru_cache(maxsize=4_096)(Place.through)  # bodies fill the same few cells


class Gene(NamedTuple):
    """A symbol and where it stands in the genotype."""

    symbol: Symbol
    rule: str
    position: int


def rewrite(genotype: Genotype) -> list[Gene]:
    rules = {
        name: [Gene(symbol, name, position) for position, symbol in enumerate(rule)]
        for name, rule in genotype.items()
    }
    sentence = [Gene(CORE, "C", 0)]
    for _ in range(REWRITES):
        sentence = [new for gene in sentence for new in rules.get(gene.symbol.name, (gene,))]
    return sentence


def develop(genotype: Genotype, max_modules: int = PAPER_MAX_MODULES) -> Phenotype:
    """A hinge's id is “the third that this symbol grew”. Symbols differ by their random numbers."""
    sentence = rewrite(genotype)
    body = _GrowingBody([gene.symbol.name for gene in sentence], max_modules)
    modules_at = {place: module for module, place in enumerate(body.grown_at)}
    brain, grown, ids = GrowingBrain(), Counter[Symbol](), []
    for place, (symbol, _, _) in enumerate(sentence):
        if symbol.name not in _OF_THE_BODY:
            brain.obey(symbol)
        elif (module := modules_at.get(place)) and symbol.name == "ST":
            brain.add_sensor(module, *symbol.numbers)
        elif module and symbol.name != "B":
            brain.add_oscillator(module, *symbol.numbers)
            grown[symbol] += 1
            ids.append((symbol, grown[symbol]))
    return Phenotype(tuple(body.modules), brain.parameters(), brain.connections(), tuple(ids))


def body_of(genotype: Genotype, max_modules: int) -> Body:
    """The body of `develop`, from the few symbols that it depends on."""
    rules = {
        name: [each for each, _ in rule if each in _OF_THE_BODY] for name, rule in genotype.items()
    }
    names = ["C"]
    for _ in range(REWRITES):
        names = [new for name in names for new in rules.get(name, (name,))]
    return tuple(_GrowingBody(names, max_modules).modules)


def origins(genotype: Genotype, max_modules: int) -> list[tuple[str, int]]:
    """For each module, the rule and the position in it of the symbol that grew it."""
    sentence = rewrite(genotype)
    body = _GrowingBody([gene.symbol.name for gene in sentence], max_modules)
    return [(sentence[place].rule, sentence[place].position) for place in body.grown_at]


@lru_cache(maxsize=8)  # conditions share a file
def develop_file(text: str, max_modules: int) -> Phenotype:
    """The robot of a genotype file, with a note if the size cap cuts it."""
    genotype = read_genotype(text)
    walker, whole = develop(genotype, max_modules), develop(genotype, MAX_MODULES + 1)
    if walker.body == whole.body:
        return walker
    if (size := size_of(whole.body)) <= max_modules:
        lost = "It would grow more sensors"
    else:
        lost = f"It would grow to {size if size <= MAX_MODULES else f'over {MAX_MODULES}'} modules"
    note = f"{lost}, but “Largest body” (max_modules) stops it at {max_modules}."
    return replace(walker, notes=(note,))


class _GrowingBody:
    """Follows the body's symbols of a sentence, which are given by name."""

    def __init__(self, names: list[str], max_modules: int) -> None:
        self.modules = [Module("core")]
        self.grown_at = [0]  # for each module, the place in the sentence of its symbol
        self._names = names
        self._mount: int | None = None
        self._current = 0
        self._children: list[dict[int, int]] = [{}]  # slot → module
        self._places = [Place()]
        self._cells = {Place().cell}
        for at, name in enumerate(names):
            if name in _MOUNTS:
                self._mount = _MOUNTS[name]
            elif name in _MOVES:
                self._move(_MOVES[name])
            elif name in _TYPES and self._mount is not None and len(self._cells) < max_modules:
                self._attach(at, self._mount)

    def _move(self, slot: int) -> None:
        here = self.modules[self._current]
        if slot == BACK:
            self._current = max(here.parent, 0)
            return
        child = self._children[self._current].get(FRONT if here.type == "hinge" else slot)
        if child and self.modules[child].type != "sensor":
            self._current = child

    def _attach(self, at: int, slot: int) -> None:
        """Put a module on the pending mount, if it fits."""
        parent, name = self._current, self._names[at]
        siblings, on_hinge = self._children[parent], self.modules[parent].type == "hinge"
        if on_hinge:
            slot = FRONT
        elif parent == 0 and len(siblings) >= 3:
            slot = BACK
        kind = _TYPES[name]
        if slot in siblings or (kind == "sensor" and on_hinge):
            return
        place = _through(self._places[parent], slot)
        if kind != "sensor" and place.cell in self._cells:
            return

        # AJ2 lies on its side, and whatever else follows it is rolled upright again.
        quarter_turns = (name == "AJ2") - (self._names[self.grown_at[parent]] == "AJ2")
        siblings[slot] = len(self.modules)
        self.modules.append(Module(kind, parent, slot, 90 * quarter_turns % 360))
        self.grown_at.append(at)
        self._children.append({})
        self._places.append(place)
        self._mount = None
        if kind != "sensor":
            self._cells.add(place.cell)
            self._current = siblings[slot]
