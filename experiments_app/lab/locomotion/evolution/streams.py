"""Each random choice of a run has its own generator, so none depends on when it is made."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    BIRTH = 0  # of each robot
    LEARNING = 1  # of each robot
    SURVIVAL = 2  # of each generation

    def generator(self, seed: int, number: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(self.value, number)))
