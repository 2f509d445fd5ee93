"""The scoring rules written out naively, as a check on the kernels' bit tricks and shortcuts."""

from fractions import Fraction

import numpy as np

ARM, HAND, ALL = slice(0, 6), slice(6, 14), slice(0, 14)


def states(matrix, environment):
    """States 0 to 4."""
    perturbation, disc = divmod(environment, 4)
    state = np.tile([1 if disc < 2 else -1, 1 if disc % 2 == 0 else -1], 7)
    if perturbation:
        state[perturbation - 1] *= -1
    history = [state]
    for _ in range(4):
        history.append(np.where(history[-1] @ matrix > 0, 1, -1))
    return history


def written_conservatism(matrix, visited):
    finals = [states(matrix, environment)[3] for environment in range(visited)]

    def agreement(neurons, pairs):
        equal = [finals[a][neurons] == finals[b][neurons] for a, b in pairs if b < visited]
        return Fraction(int(np.sum(equal)), np.size(equal)) if equal else 1

    rounds = range(0, 60, 4)
    arm = agreement(ARM, [(r + o, r + o + 2) for r in rounds for o in (0, 1)])
    hand = agreement(HAND, [(r + o, r + o + 1) for r in rounds for o in (0, 2)])
    whole = agreement(ALL, [(o, r + o) for r in rounds[1:] for o in range(4)])
    return float(Fraction(arm + hand + whole) / 3)
