import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.search import afpo
from experiments_app.lab.search.selections.afpo import Afpo
from experiments_app.lab.search.selections.selection import Entrant
from tests.lab.search.plain import plain_front, plain_rank, plain_thin

seeded = settings(max_examples=200, deadline=None, derandomize=True)
# Few distinct values, so that ties are common.
scores = st.one_of(st.integers(0, 6).map(float), st.floats(0, 6))
populations = st.lists(
    st.tuples(st.integers(0, 6), scores, st.integers(0, 3).map(float)), min_size=1, max_size=40
).map(lambda rows: [(*row, place) for place, row in enumerate(rows)])


@seeded
@given(populations, st.randoms(use_true_random=False))
def test_the_incremental_front_equals_the_plain_definition_in_any_order(members, random):
    front, size = np.zeros(len(members), afpo.MEMBER), 0
    for candidate in np.array(random.sample(members, len(members)), afpo.MEMBER):
        size = afpo.admit(front, size, candidate)
    afpo.rank(front, size)
    assert front[:size].tolist() == plain_rank(plain_front(members))


@seeded
@given(populations, st.integers(1, 30))
def test_thinning_equals_the_plain_definition_and_keeps_the_champion(members, limit):
    ranked = plain_rank(members)
    front = np.array(ranked, afpo.MEMBER)
    kept = front[: afpo.thin(front, len(front), limit)].tolist()
    assert kept == plain_thin(ranked, limit)
    assert kept[0] == ranked[0]


def test_the_young_survive_beside_the_best_and_the_later_of_equals_wins():
    ages, fitness = [9, 4, 4, 5, 0], [8.0, 3.0, 3.0, 2.0, -np.inf]
    assert afpo.survivors(ages, fitness) == [0, 2, 4]
    assert afpo.survivors([], []) == []


def test_a_newcomer_with_no_fitness_loses_to_older_robots_that_have_one():
    scores_and_ages = [(5.0, 9), (4.0, 9), (3.0, 9), (None, 0)]
    pool = [Entrant(number, *each, {}) for number, each in enumerate(scores_and_ages)]
    assert Afpo().survivors(pool, 2, np.random.default_rng(1)) == [0, 1]
