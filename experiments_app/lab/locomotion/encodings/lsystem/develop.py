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
    body, brain = _grow(genotype, max_modules)
    grown: Counter[Symbol] = Counter()
    ids = []
    for module, gene in zip(body.modules, body.genes, strict=True):
        if module.type == "hinge":
            grown[gene.symbol] += 1
            ids.append((gene.symbol, grown[gene.symbol]))
    return Phenotype(tuple(body.modules), brain.parameters(), brain.connections(), tuple(ids))


def origins(genotype: Genotype, max_modules: int) -> list[tuple[str, int]]:
    """For each module, the rule and the position in it of the symbol that grew it."""
    return [(gene.rule, gene.position) for gene in _grow(genotype, max_modules)[0].genes]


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


def _grow(genotype: Genotype, max_modules: int) -> tuple["_GrowingBody", GrowingBrain]:
    core, *sentence = rewrite(genotype)
    body, brain = _GrowingBody(core, max_modules), GrowingBrain()
    for gene in sentence:
        name, numbers = gene.symbol
        if name in _MOUNTS:
            body.mount = _MOUNTS[name]
        elif name in _MOVES:
            body.move(_MOVES[name])
        elif name not in _TYPES:
            brain.obey(gene.symbol)
        elif body.attach(gene) and name != "B":
            add_neuron = brain.add_sensor if name == "ST" else brain.add_oscillator
            add_neuron(len(body.modules) - 1, *numbers)
    return body, brain


class _GrowingBody:
    def __init__(self, core: Gene, max_modules: int) -> None:
        self.modules = [Module("core")]
        self.genes = [core]
        self.mount: int | None = None
        self._current = 0
        self._max_modules = max_modules
        self._children: list[dict[int, int]] = [{}]  # slot → module
        self._places = [Place()]
        self._cells = {Place().cell}

    def move(self, slot: int) -> None:
        here = self.modules[self._current]
        if slot == BACK:
            self._current = max(here.parent, 0)
            return
        child = self._children[self._current].get(FRONT if here.type == "hinge" else slot)
        if child and self.modules[child].type != "sensor":
            self._current = child

    def attach(self, gene: Gene) -> bool:
        """Put a module on the pending mount, if there is one and the module fits."""
        if self.mount is None or len(self._cells) >= self._max_modules:
            return False
        parent, slot, kind = self._current, self.mount, _TYPES[gene.symbol.name]
        siblings, on_hinge = self._children[parent], self.modules[parent].type == "hinge"
        if on_hinge:
            slot = FRONT
        elif parent == 0 and len(siblings) >= 3:
            slot = BACK
        if slot in siblings:
            return False
        place = self._places[parent].through(slot)
        if kind == "sensor" and on_hinge:
            return False
        if kind != "sensor" and place.cell in self._cells:
            return False

        # AJ2 lies on its side, and whatever else follows it is rolled upright again.
        quarter_turns = (gene.symbol.name == "AJ2") - (self.genes[parent].symbol.name == "AJ2")
        siblings[slot] = len(self.modules)
        self.modules.append(Module(kind, parent, slot, 90 * quarter_turns % 360))
        self.genes.append(gene)
        self._children.append({})
        self._places.append(place)
        self.mount = None
        if kind != "sensor":
            self._cells.add(place.cell)
            self._current = siblings[slot]
        return True
