"""One description of a design, from the study's description of each of its conditions.

Factor by factor, sentences that differ in a phrase become one that lists the phrases, and those
that only some levels have say which.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeVar

from ..core.words import either, lowered
from .crossing import Factor, cells_of

T = TypeVar("T", bound=Hashable)

NUMBER = re.compile(r"(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?)")
OPENING_WORDS = 3  # sentences that share so many are on one topic
LONGEST_PHRASE = 12  # words
MOST_NUMBERS = 6  # more are given as a range, and more levels are counted


class _Sentence(NamedTuple):
    text: str
    levels: tuple[str, ...] = ()  # those that it holds for; none if it always does

    @property
    def topic(self) -> Hashable:
        return self.levels, tuple(NUMBER.sub("0", self.text).split()[:OPENING_WORDS])


def merged(
    factors: Sequence[Factor], texts: Sequence[Sequence[str]], lead: str = "With"
) -> list[str]:
    """`texts` has the sentences of each condition. `lead` stands before the names of levels."""
    cells = dict(zip(cells_of(factors), ([*map(_Sentence, text)] for text in texts), strict=True))
    for factor in reversed(factors):
        cells = {
            rest: list(_across(factor, [cells[*rest, level] for level in range(len(factor))]))
            for rest in dict.fromkeys(cell[:-1] for cell in cells)
        }
    return [
        f"{lead} {' and '.join(levels)}, {lowered(text)}" if levels else text
        for text, levels in cells[()]
    ]


def in_order(lists: Iterable[Sequence[T]]) -> list[T]:
    """Each item once. A new one goes before the next known one, which keeps every list's order."""
    found: list[T] = []
    for items in lists:
        place = len(found)
        for item in reversed(items):
            if item in found:
                place = found.index(item)
            else:
                found.insert(place, item)
    return found


def _across(factor: Factor, by_level: list[list[_Sentence]]) -> Iterator[_Sentence]:
    keyed = [_by_topic(sentences) for sentences in by_level]
    for topic in in_order([list(each) for each in keyed]):
        said = {level: each[topic] for level, each in enumerate(keyed) if topic in each}
        texts = list(dict.fromkeys(sentence.text for sentence in said.values()))
        # Of several settings that change together, a list would not say what goes with what.
        one = "" if factor.brings or "+" in factor.key else _as_one(texts)
        for text in [one] if one else texts:
            levels = [level for level, sentence in said.items() if one or sentence.text == text]
            yield _Sentence(text, (*_named(factor, levels), *said[levels[0]].levels))


def _by_topic(sentences: list[_Sentence]) -> dict[Hashable, _Sentence]:
    topics = [sentence.topic for sentence in sentences]
    return {(topics[k], topics[:k].count(topics[k])): each for k, each in enumerate(sentences)}


def _named(factor: Factor, levels: list[int]) -> list[str]:
    if len(levels) == len(factor):
        return []
    if factor.numbers and len(levels) > 1 and levels == [*range(levels[0], len(factor))]:
        return [f"{factor.phrase(levels[0])} or more"]
    if len(levels) > MOST_NUMBERS:
        kind = f"levels of {factor.noun}" if factor.key else "conditions"
        return [f"{len(levels)} of the {len(factor)} {kind}"]
    return [either([factor.phrase(level) for level in levels])]


def _as_one(texts: list[str]) -> str:
    """A sentence that says what all of them do, or "" if there is no plain one."""
    parts = [NUMBER.split(text) for text in texts]
    if len({tuple(each[::2]) for each in parts}) == 1:  # only numbers differ, if anything
        places = (list(dict.fromkeys(each)) for each in zip(*parts, strict=True))
        return "".join(map(_alternatives, places))
    words = [re.sub("[,)]", r" \g<0>", text.removesuffix(".")).split() for text in texts]
    start = _shared(words)
    end = _shared([each[start:][::-1] for each in words])
    phrases = [" ".join(each[start : len(each) - end]) for each in words]
    if not all(map(_stands_alone, phrases)):
        return ""
    whole = [*words[0][:start], either(phrases), *words[0][len(words[0]) - end :]]
    return re.sub(" ([,)])", r"\1", " ".join(whole)) + "."


def _stands_alone(phrase: str) -> bool:
    return 0 < len(phrase.split()) <= LONGEST_PHRASE and phrase.count("(") == phrase.count(")")


def _alternatives(numbers: list[str]) -> str:
    if len(numbers) <= MOST_NUMBERS:
        return either(numbers)
    least, *_, most = sorted(numbers, key=lambda text: float(text.replace(",", "")))
    return f"{least} to {most}"


def _shared(lists: list[list[str]]) -> int:
    """How many words they all start with."""
    return len([*takewhile(lambda same: len(set(same)) == 1, zip(*lists, strict=False))])
