"""The L-system's alphabet, and genotypes as the text that Revolve keeps them in."""

import math
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from ....core.errors import InputError
from ....core.text_files import MAX_NUMBER, refuse_other_kinds

REWRITES = 3
# Evolved rules have a few dozen symbols, and their sentences a few hundred.
MAX_CHARACTERS = 200_000
MAX_RULE_SYMBOLS = 1_000
MAX_SENTENCE_SYMBOLS = 100_000

_OSCILLATOR = ("weight", "period", "phase", "amplitude")
# Category → symbol → the names of its numbers. Categories are in the order of a new rule's groups.
ALPHABET: dict[str, dict[str, tuple[str, ...]]] = {
    "brain move": {"brainmoveFTS": ("i", "j"), "brainmoveTTS": ("i", "j")},
    "brain change": {
        "brainedge": ("weight",),
        "brainloop": ("weight",),
        "brainperturb": ("delta",),
        "brainperperturb": ("delta",),
        "brainoffperturb": ("delta",),
        "brainampperturb": ("delta",),
    },
    "mount": {"addf": (), "addr": (), "addl": ()},
    "module": {"C": (), "B": (), "AJ1": _OSCILLATOR, "AJ2": _OSCILLATOR, "ST": ("weight",)},
    "body move": {"movef": (), "mover": (), "movel": (), "moveb": ()},
}
RULE_NAMES = tuple(ALPHABET["module"])
NUMBERS = {name: numbers for symbols in ALPHABET.values() for name, numbers in symbols.items()}
CATEGORY = {name: category for category, symbols in ALPHABET.items() for name in symbols}
_SPELLING = {name.lower(): name for name in NUMBERS}


class Symbol(NamedTuple):
    name: str
    numbers: tuple[float, ...] = ()

    def __str__(self) -> str:
        numbers = "|".join(repr(number).removesuffix(".0") for number in self.numbers)
        return f"{self.name}_{numbers}" if numbers else self.name


CORE = Symbol("C")
Rule = tuple[Symbol, ...]
Genotype = dict[str, Rule]  # in the order of RULE_NAMES


def write_genotype(genotype: Genotype) -> str:
    # Revolve's reader drops the last symbol of a line that does not end in a space.
    return "".join(f"{name} {' '.join(map(str, rule))} \n" for name, rule in genotype.items())


def read_genotype(text: str) -> Genotype:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"too long for a genotype: the limit is {MAX_CHARACTERS:,} characters")
    rules: Genotype = {}
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if not line.strip():
            continue
        try:
            name, rule = _read_rule(line)
            if name in rules:
                raise InputError(f"a second rule for {name}")
        except InputError as error:
            refuse_other_kinds(text, "a genotype")
            raise InputError(f"line {number}: {error}") from None
        rules[name] = rule
    if missing := [name for name in RULE_NAMES if name not in rules]:
        raise InputError(f"a genotype has five rules, but there is none for {', '.join(missing)}")
    genotype = {name: rules[name] for name in RULE_NAMES}
    if is_bloated(genotype):
        raise InputError(
            f"this grammar grows to {sentence_length(genotype):,} symbols; "
            f"the limit is {MAX_SENTENCE_SYMBOLS:,}"
        )
    return genotype


def sentence_length(genotype: Genotype) -> int:
    """The number of symbols after rewriting, found without rewriting."""
    lengths: dict[str, int] = {}
    for _ in range(REWRITES):
        lengths = {
            name: sum([lengths.get(symbol.name, 1) for symbol in rule])
            for name, rule in genotype.items()
        }
    return lengths["C"]


def is_bloated(genotype: Genotype) -> bool:
    longest = max(map(len, genotype.values()))
    if longest**REWRITES <= MAX_SENTENCE_SYMBOLS:
        return False  # as for nearly every child, which saves counting
    return longest > MAX_RULE_SYMBOLS or sentence_length(genotype) > MAX_SENTENCE_SYMBOLS


@lru_cache(maxsize=512)  # relatives share whole rules
def _read_rule(line: str) -> tuple[str, Rule]:
    head, *words = line.split()
    name = _SPELLING.get(head.lower(), "")
    if name not in RULE_NAMES:
        raise InputError(f"a rule starts with one of {', '.join(RULE_NAMES)}, not “{head[:40]}”")
    if not words:
        raise InputError(f"the rule for {name} is empty")
    if len(words) > MAX_RULE_SYMBOLS:
        raise InputError(f"the rule has {len(words):,} symbols; the limit is {MAX_RULE_SYMBOLS:,}")
    rule = tuple(map(_read_symbol, words))
    if name == "C" and rule[0] != CORE:
        raise InputError("the core's rule must begin with the core, as in “C C …”")
    if CORE in (rule[1:] if name == "C" else rule):
        raise InputError("C may stand only at the start of the core's rule")
    return name, rule


@lru_cache(maxsize=4_096)  # a mutated rule has at most one new symbol
def _read_symbol(word: str) -> Symbol:
    head, _, tail = word.partition("_")
    if (name := _SPELLING.get(head.lower())) is None:
        nearest = _SPELLING[get_close_matches(head[:40].lower(), _SPELLING, 1, 0)[0]]
        raise InputError(f"unknown symbol “{head[:40]}”; the nearest known one is {nearest}")
    texts, meanings = tail.split("|") if tail else [], NUMBERS[name]
    if len(texts) != len(meanings):
        wanted = f"{len(meanings)} ({', '.join(meanings)})" if meanings else "none"
        raise InputError(f"{name} has {len(texts)} numbers, but takes {wanted}")
    return Symbol(
        name, tuple(_read_number(name, *pair) for pair in zip(meanings, texts, strict=True))
    )


def _read_number(symbol: str, meaning: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    least = 0 if meaning in ("i", "j") else -MAX_NUMBER
    if not least <= number <= MAX_NUMBER:
        raise InputError(
            f"the {meaning} of {symbol} should be a number from {least:,.0f} "
            f"to {MAX_NUMBER:,.0f}, not “{text[:40]}”"
        )
    return number
