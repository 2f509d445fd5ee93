"""Random genotypes, crossover and mutation."""

import math
from collections.abc import Sequence

from numpy.random import Generator

from ...body.oscillator import OSCILLATOR_RANGE
from ...controllers.genes import DECIMALS
from .brain import WEIGHT_RANGE
from .genotype import ALPHABET, CORE, NUMBERS, RULE_NAMES, Genotype, Rule, Symbol

MAX_GROUPS = 3
_DRAWABLE = [[name for name in symbols if name != "C"] for symbols in ALPHABET.values()]


def random_genotype(rng: Generator) -> Genotype:
    groups = int(rng.integers(1, MAX_GROUPS + 1))
    genotype = {
        name: tuple(_random_symbol(category, rng) for category in _DRAWABLE * groups)
        for name in RULE_NAMES
    }
    return genotype | {"C": (CORE, *genotype["C"])}


def crossover(first: Genotype, second: Genotype, rng: Generator) -> Genotype:
    """Take each rule whole from either parent."""
    return {name: (first if rng.random() < 0.5 else second)[name] for name in RULE_NAMES}


def mutate(genotype: Genotype, rng: Generator) -> Genotype:
    """Delete, swap or insert a symbol in one rule."""
    name = RULE_NAMES[rng.integers(len(RULE_NAMES))]
    edit = (_delete, _swap, _insert)[rng.integers(3)]
    return genotype | {name: edit(genotype[name], rng)}


def _delete(rule: Rule, rng: Generator) -> Rule:
    at = rng.integers(len(rule))
    return rule if len(rule) == 1 or rule[at] == CORE else rule[:at] + rule[at + 1 :]


def _swap(rule: Rule, rng: Generator) -> Rule:
    i, j = rng.integers(len(rule), size=2)
    if CORE in (rule[i], rule[j]):
        return rule
    swapped = list(rule)
    swapped[i], swapped[j] = rule[j], rule[i]
    return tuple(swapped)


def _insert(rule: Rule, rng: Generator) -> Rule:
    symbol = _random_symbol(_DRAWABLE[rng.integers(len(_DRAWABLE))], rng)
    first = int(rule[0] == CORE)
    at = rng.integers(first, max(len(rule), first + 1))
    return (*rule[:at], symbol, *rule[at:])


def _random_symbol(names: Sequence[str], rng: Generator) -> Symbol:
    name = names[int(rng.integers(len(names)))]
    return Symbol(name, tuple(round(_draw(meaning, rng), DECIMALS) for meaning in NUMBERS[name]))


def _draw(meaning: str, rng: Generator) -> float:
    match meaning:
        case "weight":
            return rng.uniform(*WEIGHT_RANGE)
        case "delta":
            return rng.normal()
        case "i" | "j":
            return float(math.ceil(abs(rng.normal())))
    return rng.uniform(*OSCILLATOR_RANGE)
