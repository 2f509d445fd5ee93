"""AFPO's selection by its definition. A member is (age, score, bonus, place)."""

from itertools import combinations


def plain_front(members):
    def dominates(one, other):
        no_worse = one[0] <= other[0] and one[1] >= other[1] and one[2] >= other[2]
        return no_worse and (one[:3] != other[:3] or one[3] > other[3])

    return [member for member in members if not any(dominates(m, member) for m in members)]


def plain_rank(front):
    ranked = sorted(front, key=lambda member: -member[1])
    tied = [member for member in ranked if member[1] == ranked[0][1]]
    return sorted(tied, key=lambda member: -member[2]) + ranked[len(tied) :]


def plain_thin(front, limit):
    front = list(front)
    while len(front) > limit:
        pairs = combinations(range(len(front)), 2)
        _, later = min(pairs, key=lambda pair: abs(front[pair[0]][1] - front[pair[1]][1]))
        front[later] = front[-1]
        front.pop()
    return front
