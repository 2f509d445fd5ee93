"""Age-fitness Pareto optimisation (Schmidt and Lipson 2011), from ages and objectives alone.

A front is the first `size` rows of an array of `MEMBER`. The objectives are low age, high `score`
and high `bonus`, which is 0 throughout where there is no third objective. `place` is a member's
position in the population's list, where later means created later.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .inline import inline

MEMBER = np.dtype([("age", "i8"), ("score", "f8"), ("bonus", "f8"), ("place", "i8")])
Member: TypeAlias = Any  # one row
Front: TypeAlias = NDArray[Any]


@inline
def no_worse(one: Member, other: Member) -> bool:
    return (
        (one["age"] <= other["age"])
        & (one["score"] >= other["score"])
        & (one["bonus"] >= other["bonus"])
    )


@inline
def dominates(one: Member, other: Member) -> bool:
    """Of two equals the later one wins, which lets neutral mutations drift."""
    return no_worse(one, other) & ((one["place"] > other["place"]) | (not no_worse(other, one)))


@inline
def admit(front: Front, size: int, candidate: Member) -> int:
    """Add a candidate unless it is dominated, drop those it dominates, and return the new size."""
    beaten = beats = 0  # counting to the end is quicker than a way out that cannot be predicted
    for index in range(size):
        beaten += dominates(front[index], candidate)
        beats += no_worse(candidate, front[index])
    if beaten:
        return size
    kept = size
    if beats:
        kept = 0
        for index in range(size):
            stays = not no_worse(candidate, front[index])
            front[kept] = front[index]
            kept += stays
    front[kept] = candidate
    return kept + 1


@inline
def _swap(one: Member, other: Member) -> None:
    one["age"], other["age"] = other["age"], one["age"]
    one["score"], other["score"] = other["score"], one["score"]
    one["bonus"], other["bonus"] = other["bonus"], one["bonus"]
    one["place"], other["place"] = other["place"], one["place"]


@inline
def _precedes(one: Member, other: Member, best_score: float) -> bool:
    if one["score"] != other["score"]:
        return one["score"] > other["score"]
    if one["score"] == best_score and one["bonus"] != other["bonus"]:
        return one["bonus"] > other["bonus"]
    return one["place"] < other["place"]


@inline
def rank(front: Front, size: int) -> None:
    """Sort by score, and those tied for the best by bonus. The first is then the champion."""
    best_score = front[0]["score"]
    for index in range(1, size):
        best_score = max(best_score, front[index]["score"])
    # Insertion sort, since a front changes little from one generation to the next.
    for start in range(1, size):
        index = start
        while index > 0 and _precedes(front[index], front[index - 1], best_score):
            _swap(front[index], front[index - 1])
            index -= 1


@inline
def _most_crowded(front: Front, size: int, sorted_from: int) -> int:
    """The later member of the first pair whose scores are closest."""
    closest, crowded = np.inf, size - 1
    for first in range(size):
        for second in range(first + 1, size):
            gap = front[first]["score"] - front[second]["score"]
            if abs(gap) < closest:
                closest, crowded = abs(gap), second
            if second >= sorted_from and gap >= 0:  # the rest are no closer
                break
        if closest == 0:
            break
    return crowded


@inline
def thin(front: Front, size: int, limit: int) -> int:
    """Remove crowded members of a ranked front until `limit` are left. The champion stays."""
    sorted_from = 0
    while size > limit:
        crowded = _most_crowded(front, size, sorted_from)
        size -= 1
        front[crowded] = front[size]
        sorted_from = max(sorted_from, crowded + 1)
    return size


def survivors(ages: Sequence[int], scores: Sequence[float]) -> list[int]:
    """The positions of a population's front, best first."""
    rows = [(age, score, 0, at) for at, (age, score) in enumerate(zip(ages, scores, strict=True))]
    front, size = np.zeros(len(rows), MEMBER), 0
    for candidate in np.array(rows, MEMBER):
        size = admit(front, size, candidate)
    if size:
        rank(front, size)
    return front["place"][:size].tolist()
