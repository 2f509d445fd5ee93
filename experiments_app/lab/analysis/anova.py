"""Tests of main effects and interactions on the means of cells, whatever their sizes.

Neither usual test holds its level on our data. The classic F fails where a small cell spreads
widely, and tests that give each cell its own variance fail where a small cell's runs happen to tie.
So a term must pass one of each kind, and its p is the larger; see benchmarks/factor_tests.py.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from .runs import ALPHA, Floats, Whole


class Cells(NamedTuple):
    """The last axis runs over the cells, last factor fastest. Others are separate experiments."""

    means: Floats
    variances: Floats
    counts: Whole

    @classmethod
    def of(cls, samples: Sequence[Floats]) -> Self:
        """At least one cell has two runs."""
        counts = np.array([each.shape[-1] for each in samples])
        means = np.stack([each.mean(-1) for each in samples], -1)
        # Measured from a run, so that equal runs have no variance at all from rounding.
        squares = [(each - each[..., :1]).var(-1) * each.shape[-1] for each in samples]
        variances = np.stack(squares, -1) / np.maximum(counts - 1, 1)
        # A single run may spread as widely as any.
        variances = np.where(counts > 1, variances, variances.max(-1, keepdims=True))
        is_still = ~variances.any(-1, keepdims=True)
        return cls(means, np.where(is_still, _least_variance(means, counts), variances), counts)

    @property
    def residual_df(self) -> int:
        return int((self.counts - 1).sum())

    @property
    def pooled_variance(self) -> Floats:
        return self.variances @ (self.counts - 1) / self.residual_df

    def welch(self, weights: Floats) -> tuple[Floats, Floats]:
        """The sum of the means' variances under these weights, and its degrees of freedom."""
        parts = weights * self.variances / self.counts
        total = parts.sum(-1)
        with np.errstate(invalid="ignore"):
            shares = parts / total[..., None]
        return total, 1 / (shares**2 / np.maximum(self.counts - 1, 1)).sum(-1)


def _least_variance(means: Floats, counts: Whole) -> Floats:
    """Where no run differs from its cell: as if one had ended at the nearest other value."""
    gaps = np.diff(np.sort(means), axis=-1)
    is_real = gaps > 1e-9 * np.abs(means).max(-1, keepdims=True)
    least = np.where(is_real, gaps, np.inf).min(-1, keepdims=True)
    any_will_do = 1 + np.abs(means).max(-1, keepdims=True)  # all cells are equal
    return np.where(np.isfinite(least), least, any_will_do) ** 2 / (counts - 1).sum()


def contrasts(shape: Sequence[int], term: Collection[int]) -> Floats:
    """Orthonormal rows, all 0 on the means if the factors in `term` have no joint effect."""

    def of_factor(place: int, levels: int) -> Floats:
        basis, _ = np.linalg.qr(np.tri(levels))  # its first column is constant
        return basis.T[1:] if place in term else basis.T[:1]

    return crossed(of_factor(*each) for each in enumerate(shape))


def crossed(parts: Iterable[Floats]) -> Floats:
    """Weights for the cells, from weights for each factor's levels."""
    return reduce(lambda whole, part: np.kron(whole, part).astype(float), parts)


def classic(cells: Cells, rows: Floats) -> tuple[Floats, Floats]:
    """F of an ANOVA with type III sums of squares, and its p."""
    from scipy.special import fdtrc

    effects = cells.means @ rows.T
    weights = np.linalg.inv(rows / cells.counts @ rows.T)
    f = (effects @ weights * effects).sum(-1) / len(rows) / cells.pooled_variance
    return f, fdtrc(len(rows), cells.residual_df, f)


def unequal_variances(cells: Cells, rows: Floats) -> Floats:
    """The p of the ANOVA-type statistic of Brunner, Dette and Munk (1997).

    With one degree of freedom, this is Welch's test.
    """
    from scipy.special import fdtrc

    projection, errors = rows.T @ rows, cells.variances / cells.counts
    expected, df_below = cells.welch(np.diag(projection))
    df_above = expected**2 / (errors @ projection**2 * errors).sum(-1)
    return fdtrc(df_above, df_below, ((cells.means @ rows.T) ** 2).sum(-1) / expected)


def p_value(cells: Cells, rows: Floats) -> Floats:
    return np.maximum(classic(cells, rows)[1], unequal_variances(cells, rows))


def margin(cells: Cells, weights: Floats) -> float:
    """Half the 95% interval of a weighted sum of one experiment's means: the wider test's."""
    from scipy.special import stdtrit

    variance, df = cells.welch(weights**2)
    pooled = cells.pooled_variance * (weights**2 / cells.counts).sum()
    halves = stdtrit([df, cells.residual_df], 1 - ALPHA / 2) * np.sqrt([variance, pooled])
    return float(np.nanmax(halves))


def mean_of_cells(samples: Sequence[Floats]) -> tuple[float, float]:
    """With each counting the same, and half its 95% interval by Welch. NaN is undefined."""
    from scipy.special import stdtrit

    if not all(map(len, samples)):
        return np.nan, np.nan
    means, counts = np.array([(each.mean(), len(each)) for each in samples]).T
    if counts.min() < 2:
        return means.mean(), np.nan
    cells = Cells(means, np.array([each.var(ddof=1) for each in samples]), counts.astype(int))
    variance, df = cells.welch(np.full(len(samples), len(samples) ** -2))
    return means.mean(), float(stdtrit(df, 1 - ALPHA / 2) * np.sqrt(variance)) if variance else 0.0
