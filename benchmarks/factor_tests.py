"""How often tests of factors find an effect that is not there, and one that is.

    uv run python -m benchmarks.factor_tests

The classic F and the HC3 test are what statsmodels' `anova_lm(typ=3)` gives without and with
`robust="hc3"`, computed here for thousands of experiments at once.
"""

from itertools import product

import numpy as np
from scipy.special import fdtrc

from experiments_app.lab.analysis import anova
from experiments_app.lab.analysis.runs import Floats
from tests.lab.analysis import null_designs
from tests.lab.analysis.null_designs import EFFECTS, NOISES, SIZES, TERMS, share_significant

SHAPES = [(2, 2), (2, 2, 2), (3, 2), (2, 5), (4, 4)]
REPEATS = 5_000
LIMIT = 0.07


def hc3(cells: anova.Cells, rows: Floats) -> Floats:
    errors = (cells.variances + 1e-9) / np.maximum(cells.counts - 1, 1)
    effects, covariance = cells.means @ rows.T, (rows * errors[:, None]) @ rows.T
    wald = (effects * np.linalg.solve(covariance, effects[..., None])[..., 0]).sum(-1)
    return fdtrc(len(rows), cells.residual_df, wald / len(rows))


def p_values(cells: anova.Cells, rows: Floats) -> dict[str, Floats]:
    classic, robust = anova.classic(cells, rows)[1], hc3(cells, rows)
    return {
        "Classic F": classic,
        "HC3": robust,
        "The larger of those": np.maximum(classic, robust),
        "ANOVA-type statistic": anova.unequal_variances(cells, rows),
        "Ours": anova.p_value(cells, rows),
    }


def main() -> None:
    errors = []
    for seed, (shape, *case) in enumerate(product(SHAPES, SIZES, NOISES, EFFECTS)):
        cells = null_designs.cells(shape, *case, REPEATS, seed)
        for term in TERMS.values():
            found = p_values(cells, anova.contrasts(shape, term))
            errors.append({name: share_significant(p) for name, p in found.items()})
    # A main effect of one standard deviation, in a 2 × 2 × 2 design of 5 runs each.
    cells = null_designs.cells((2, 2, 2), "5 runs", "normal", "none", REPEATS)
    shifted = cells._replace(means=cells.means + np.repeat([0, 1], 4))
    powers = p_values(shifted, anova.contrasts((2, 2, 2), (0,)))
    print(f"{len(errors)} cases of {REPEATS:,} experiments each")
    for name, p in powers.items():
        shares = np.array([each[name] for each in errors])
        print(
            f"{name}: falsely significant {shares.mean():.1%} on average and {shares.max():.1%} at "
            f"worst, over {LIMIT:.0%} in {(shares > LIMIT).sum()}; finds {share_significant(p):.0%}"
        )


if __name__ == "__main__":
    main()
