"""The scores of a run's earlier robots, so that none is simulated twice.

It is read and written in every generation, so it stays in the form in which it is stored.
"""

from typing import Any

from ...core.records import Json
from .scoring import Score

REMEMBERED_ROBOTS = 20_000  # bounds the state; forgetting one costs only a repeated simulation


class Memory:
    def __init__(self, stored: Json | list[list[Any]] | None = None) -> None:
        """By cache key, oldest first. Version 0.2.0 stored a row for each."""
        self._scores: dict[str, Any] = {}
        if isinstance(stored, dict):
            self._scores.update(zip(stored["keys"].split(), stored["scores"], strict=True))
        else:
            for key, *score in stored or ():
                self[key] = Score(*score)

    def __contains__(self, key: str) -> bool:
        return key in self._scores

    def __getitem__(self, key: str) -> Score:
        stored = self._scores[key]
        return Score(stored, stored) if isinstance(stored, float) else Score(*stored)

    def __setitem__(self, key: str, score: Score) -> None:
        speed, fitness, note, measures = score
        # As text, since 0.0 equals -0.0.
        is_one_number = isinstance(speed, float) and str(speed) == str(fitness)
        self._scores[key] = speed if is_one_number and not (note or measures) else list(score)

    def check(self) -> None:
        """Raise unless every score can be read."""
        for key in self._scores:
            self[key]

    def to_json(self) -> Json:
        return {
            "keys": " ".join(list(self._scores)[-REMEMBERED_ROBOTS:]),
            "scores": list(self._scores.values())[-REMEMBERED_ROBOTS:],
        }
