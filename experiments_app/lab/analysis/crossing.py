"""Which settings are fully crossed among some conditions, however they were entered."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np

from ..core.results import Results
from ..core.settings import Settings, extras
from ..core.words import listed, lowered
from ..definition.factors import level_names, level_texts
from .runs import Floats

Places = tuple[int, ...]  # for each condition, which of some distinct values it has

MOST_NAMED_SETTINGS = 2
NOT_CROSSED = "No settings are fully crossed, so conditions can only be compared in pairs."


@dataclass(frozen=True)
class Factor:
    """A setting, or several that only change together."""

    key: str
    label: str
    names: tuple[str, ...]  # of its levels, as in "friction 0.5"
    texts: tuple[str, ...]  # the same under its label, as in "0.5"
    places: Places
    numbers: tuple[float, ...] = ()  # its levels, rising, if they are numbers
    unit: str = ""
    brings: tuple[str, ...] = ()  # the labels of other settings that change with it

    def __len__(self) -> int:
        return len(self.names)

    @property
    def is_sweep(self) -> bool:
        return len(self.numbers) > 2

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def phrase(self, level: int) -> str:
        """A level after "with", as in "rough terrain"."""
        name = self.names[level]
        if "+" in self.key or not self.key:
            return f"“{name}”"
        return f"{name} {self.noun}" if name == self.texts[level] else name

    @property
    def noun(self) -> str:
        """Its label within a sentence."""
        return lowered(self.label)


def factors_of(results: Results) -> list[Factor]:
    """Every combination of their levels has a condition. Other designs have none."""
    places = {key: _places(results.differences[key]) for key in _telling_settings(results)}
    following = _following_settings(results, places)
    bundles = _bundles({key: places[key] for key in places if key not in following})
    if len(bundles) == 1 and len(bundles[0]) > 1:
        return []
    factors = []
    for first, *others in bundles:
        factor = (
            _of_several(results, [first, *others], places)
            if others
            else _of_setting(results, first, beside=list(places))
        )
        brought = [key for key in following if not _are_crossed(factor.places, places[key])]
        factors.append(replace(factor, brings=tuple(label_of(results, key) for key in brought)))
    if len(set(cells_of(factors))) < prod(map(len, factors)):
        return []
    # The first that was typed changes least often from one condition to the next.
    return sorted(factors, key=lambda each: sum(a != b for a, b in pairwise(each.places)))


def cells_of(factors: Sequence[Factor]) -> list[tuple[int, ...]]:
    """For each condition, its level of each factor."""
    return list(zip(*(factor.places for factor in factors), strict=True))


def by_cell(factors: Sequence[Factor], values: Sequence[Floats]) -> dict[tuple[int, ...], Floats]:
    """Each condition's `values`, last factor fastest. Conditions with equal levels are pooled."""
    found = defaultdict(list)
    for cell, own in zip(cells_of(factors), values, strict=True):
        found[cell].append(own)
    return {cell: np.concatenate(found[cell]) for cell in sorted(found)}


def is_more_than_a_pair(factors: Sequence[Factor]) -> bool:
    """Two conditions have their own test, which says all that there is to say."""
    return prod(map(len, factors)) > 2


def _telling_settings(results: Results) -> Iterator[str]:
    """Not those that only say what to record, or that have one value wherever they count."""
    if not results.differences:
        return
    inert = [each.settings.inert(vars(each.settings)) for each in results.conditions]
    for key, values in results.differences.items():
        counting = [value for value, idle in zip(values, inert, strict=True) if key not in idle]
        if len(_distinct(counting)) > 1 and key not in _model(results).observing_keys():
            yield key


def _following_settings(results: Results, keys: Iterable[str]) -> list[str]:
    """Those that differ only because their default does, as with the kit."""
    rows = [vars(each.settings) for each in results.conditions]
    pairs = [(row, _model(results).defaults(row)) for row in rows]
    return [k for k in keys if all(k in row and row[k] == default[k] for row, default in pairs)]


def _distinct(values: Sequence[Any]) -> list[Any]:
    """Numbers rising, and anything else as it first comes."""
    found = list({repr(value): value for value in values}.values())
    return sorted(found) if _are_numbers(found) else found


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _places(values: Sequence[Any]) -> Places:
    return tuple(map(_distinct(values).index, values))


def _are_crossed(first: Places, second: Places) -> bool:
    return len(set(zip(first, second, strict=True))) == len(set(first)) * len(set(second))


def _bundles(places: dict[str, Places]) -> list[list[str]]:
    """The keys, with any two that are not crossed with each other in one bundle."""
    bundles: list[list[str]] = []
    for key, own in places.items():
        tied = [each for each in bundles if not all(_are_crossed(own, places[k]) for k in each)]
        bundles = [each for each in bundles if each not in tied]
        bundles.append([*(other for each in tied for other in each), key])
    return bundles


def _model(results: Results) -> type[Settings]:
    return type(results.conditions[0].settings)


def label_of(results: Results, key: str) -> str:
    info = _model(results).model_fields.get(key)
    return (info and info.title) or key


def _of_setting(results: Results, key: str, beside: Sequence[str] = ()) -> Factor:
    values = results.differences[key]
    model, levels, label = _model(results), _distinct(values), label_of(results, key)
    extra = extras(model.model_fields[key]) if key in model.model_fields else {}
    unit, titles = extra.get("unit", ""), extra.get("choices", {})
    texts = level_texts(model, key, levels)
    spelt = [_spelt(text, titles.get(text, "")) for text in texts]
    names = zip(level_names(model, key, levels, beside), texts, spelt, strict=True)
    return Factor(
        key,
        label,
        tuple(name.removesuffix(old) + new if new != old else name for name, old, new in names),
        tuple(spelt),
        _places(values),
        tuple(levels) if _are_numbers(levels) else (),
        "" if unit in label.lower().split() else unit,
    )


def _spelt(choice: str, title: str) -> str:
    """As its title has it, if it is a name such as "CPPN" or "L-system"."""
    for word in re.findall(r"[\w-]+", title):
        if word.lower().replace("-", "") == choice.replace("-", "") and word != choice.capitalize():
            return word
    return choice


def _of_several(results: Results, keys: list[str], places: dict[str, Places]) -> Factor:
    together = _places(list(zip(*(places[key] for key in keys), strict=True)))
    firsts = [together.index(level) for level in range(max(together) + 1)]
    names = _shared_names(results, together)
    if not all(names) or len(set(names)) < len(names):
        parts = [_of_setting(results, key) for key in keys]
        names = [" + ".join(each.names[each.places[first]] for each in parts) for first in firsts]
    first, *others = (label_of(results, key) for key in keys)
    label = listed([first, *map(lowered, others)])
    if len(keys) > MOST_NAMED_SETTINGS:
        label = "Condition"
    return Factor("+".join(keys), label, tuple(names), tuple(names), together)


def _shared_names(results: Results, places: Places) -> list[str]:
    """The part that the names of each level's conditions share, as the cells of one row do."""
    parts: dict[int, list[list[str]]] = {}
    for place, condition in zip(places, results.conditions, strict=True):
        parts.setdefault(place, []).append(condition.name.split(", "))
    return [
        ", ".join(same[0] for same in zip(*names, strict=False) if len(set(same)) == 1)
        for names in parts.values()
    ]
