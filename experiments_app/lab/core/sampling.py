"""The generations at which runs are sampled: those with at most two significant digits.

Short runs keep every generation, a million keep 461, and replicates line up.
"""


def _spacing(generation: int) -> int:
    return 10 ** max(len(str(generation)) - 2, 0)


def on_grid(generation: int) -> bool:
    return generation % _spacing(generation) == 0


def next_sampled(generation: int, generations: int) -> int:
    """The first sampled generation from `generation` on, in a run of 0 to `generations` - 1."""
    return min(generation + -generation % _spacing(generation), generations - 1)
