from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.search.tournament import Tournaments


def played_out(scores, size, count, rng):
    winners = []
    while len(winners) < count:
        entrants = rng.integers(len(scores), size=size)
        winner = max(entrants, key=lambda i: -np.inf if scores[i] is None else scores[i])
        if winner not in winners:
            winners.append(winner)
    return winners


@pytest.mark.parametrize("size", [1, 2, 3])
def test_winners_are_as_likely_as_when_the_tournaments_are_played_out(size):
    scores, draws, rng = [2.0, None, -1.0, 2.0], 6_000, np.random.default_rng(0)
    tournaments = Tournaments(scores, size)
    ours = Counter(tuple(tournaments.winners(2, rng)) for _ in range(draws))
    literal = Counter(tuple(played_out(scores, size, 2, rng)) for _ in range(draws))
    for pair in ours | literal:
        assert ours[pair] / draws == pytest.approx(literal[pair] / draws, abs=0.025)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.floats(-9, 9), min_size=1, max_size=50), st.integers(1, 100))
def test_any_number_of_different_winners_can_be_had(scores, size):
    winners = Tournaments(scores, size).winners(len(scores), np.random.default_rng(0))
    assert sorted(winners) == list(range(len(scores)))
