"""The tail of a rank sum among too many runs to count the ways.

Let each run be drawn on its own, with odds exp(offset + slope × rank). All draws of one size and
one sum are then equally likely, so their chance tells how many they are. That chance is a Fourier
sum over a product with one factor for each distinct rank. With odds that make the wanted size and
sum typical, most terms are negligible, and a tail of 1e-100 is as precise as one of 0.05.
"""

import cmath
from math import ceil, exp, expm1, lgamma, log, log1p, pi, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.fft import rfft

from ..compiled import kernel
from .runs import Floats, Whole

NEGLIGIBLE = 1e-6  # of the largest term
SPREADS = 6  # standard deviations, beyond which a size or a sum is taken not to occur


def upper_tail(ranks: Whole, drawn: int, least: int) -> float:
    """The chance that `drawn` of the sorted ranks sum to at least `least`, above their mean."""
    if least > ranks[-drawn:].sum():
        return 0.0
    distinct, ties = np.unique(ranks - ranks[0], return_counts=True)
    step = np.gcd.reduce(distinct)
    scores, least = distinct // step, ceil((least - drawn * ranks[0]) / step)

    # The greatest possible sum would be typical only at infinite odds, so aim a little lower.
    aim = max(least - 0.5, (least + drawn * (ties @ scores) / len(ranks)) / 2)
    offset, slope = _odds(scores, ties, drawn, aim)
    log_odds = offset + slope * scores
    log_totals = np.logaddexp(0, log_odds)
    chances = np.exp(log_odds - log_totals)
    variances = ties * chances * (1 - chances)

    # The sum runs over a grid of frequencies, as fine as the size and the sum can stray far.
    # The margins are for draws that a few rare runs decide, whose tails are longer than normal.
    variance = variances.sum()
    spread = sqrt(variances @ (scores - variances @ scores / variance) ** 2)
    sizes = ceil(SPREADS * sqrt(variance)) + 6
    sums = 2 ** ceil(np.log2(2 * (SPREADS * spread + min(3 * scores[-1], 20 / slope))))
    by_score = np.zeros(sums, np.float32)  # enough for a bound, and twice as quick
    np.add.at(by_score, -scores % sums, variances)
    spectrum = rfft(by_score, overwrite_x=True)
    chance = _fourier_sum(scores, ties, chances, spectrum, sizes, drawn, least, slope)

    log_ways = log(chance) + ties @ log_totals - offset * drawn - slope * least
    log_all_ways = lgamma(len(ranks) + 1) - lgamma(drawn + 1) - lgamma(len(ranks) - drawn + 1)
    return exp(log_ways - log_all_ways)


@kernel()
def _odds(scores: Whole, ties: Whole, size: int, total: float) -> tuple[float, float]:
    """The offset and slope at which a draw has this mean size and total, by Newton's method."""
    offset, slope = log(size / (ties.sum() - size)), 0.0
    offset_step = slope_step = 0.0
    lowest = np.inf
    for _ in range(500):
        loss, size_error, total_error = -offset * size - slope * total, -float(size), -total
        variance = covariance = total_variance = 0.0
        for index in range(len(scores)):
            score, log_odds = scores[index], offset + slope * scores[index]
            log_total = max(log_odds, 0.0) + log1p(exp(-abs(log_odds)))
            chance = exp(log_odds - log_total)
            loss += ties[index] * log_total
            size_error += ties[index] * chance
            total_error += ties[index] * chance * score
            own_variance = ties[index] * chance * (1 - chance)
            variance += own_variance
            covariance += own_variance * score
            total_variance += own_variance * score * score
        determinant = variance * total_variance - covariance * covariance
        if loss > lowest or determinant <= 0:  # too far: take half of the last step back
            offset_step, slope_step = offset_step / 2, slope_step / 2
            offset, slope = offset - offset_step, slope - slope_step
            continue
        lowest = loss
        offset_step = (covariance * total_error - total_variance * size_error) / determinant
        slope_step = (covariance * size_error - variance * total_error) / determinant
        offset, slope = offset + offset_step, slope + slope_step
        if abs(offset_step * size_error + slope_step * total_error) < 1e-4:
            break
    return offset, slope


@kernel(fastmath=True)
def _fourier_sum(
    scores: Whole,
    ties: Whole,
    chances: Floats,
    spectrum: NDArray[np.complex64],
    sizes: int,
    drawn: int,
    least: int,
    slope: float,
) -> float:
    """The chance of `drawn` runs with a sum of `least + j`, times exp(-slope × j), over j ≥ 0.

    `spectrum` is the Fourier transform of the scores' variances. It bounds each term cheaply.
    """
    half = len(spectrum) - 1
    variance, decay, end = spectrum[0].real, exp(-slope), exp(-slope * half)
    first_weight = expm1(-slope * half) / expm1(-slope)
    size_turns = np.exp(2j * pi / sizes * np.arange(sizes))
    turned = np.empty(len(scores), np.complex128)
    total = 0.0
    for index in range(half + 1):
        if variance - abs(spectrum[index]) > -log(NEGLIGIBLE):
            continue
        angle, weight = pi * index / half, complex(first_weight)
        if index:
            weight = (1 + end if index % 2 else 1 - end) / (1 - cmath.rect(decay, -angle))
        needed = variance + log(NEGLIGIBLE * first_weight / abs(weight))
        if abs(spectrum[index]) < needed:
            continue
        for each in range(len(scores)):
            turned[each] = cmath.rect(chances[each], angle * scores[each])
        terms = 0j
        for place in range(sizes):
            if (size_turns[place] * spectrum[index]).real < needed:
                continue
            term = size_turns[-place * drawn % sizes]
            for each in range(len(scores)):
                term *= _power(1 - chances[each] + turned[each] * size_turns[place], ties[each])
            terms += term
        mirrored = 2 if 0 < index < half else 1
        total += mirrored * (terms * weight * cmath.rect(1.0, -angle * least)).real
    return total / (2 * half * sizes)


@kernel(fastmath=True)
def _power(base: complex, exponent: int) -> complex:
    """By squaring. Numba's own power of a complex number takes logarithms, which is far slower."""
    result = base if exponent % 2 else 1 + 0j
    while exponent > 1:
        base, exponent = base * base, exponent // 2
        if exponent % 2:
            result *= base
    return result
