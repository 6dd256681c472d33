"""Maximum entropy on a finite set of values."""

import numpy as np
from numpy.typing import ArrayLike

from bayeslib._support.validation import checked
from bayeslib.max_entropy.constraints import Constraints
from bayeslib.max_entropy.distributions import MaxentMasses
from bayeslib.max_entropy.newton import minimise_dual


@np.errstate(all="ignore")
def solve_finite(values: ArrayLike, constraints: Constraints) -> MaxentMasses:
    """Give every value the same weight and minimise the dual."""
    given = checked("values", values, "finite")
    x = np.unique(given)
    if x.size == 0 or x.shape != np.shape(given):
        raise ValueError(f"values must be a list of distinct numbers, but got {values!r}.")
    gaps = constraints.gaps(x)
    constraints.require_finite(x, gaps)
    dual = minimise_dual(gaps, np.zeros(x.size), constraints.targets, np.zeros(gaps.shape[1]))
    if dual.status != "solved":
        raise constraints.failure(dual.status, f"the {x.size} values from {x[0]:g} to {x[-1]:g}")

    # On the edge of what is possible, each step still shrinks some probabilities. Take the limit.
    vanishing = (gaps @ dual.step < -0.1) & (dual.p < 1e-12)
    growing = (abs(gaps * dual.step).max(axis=0) > 1e-3) & dual.p[vanishing].any()
    p = np.where(vanishing, 0, dual.p)
    multipliers = np.where(growing, np.copysign(np.inf, dual.step), dual.multipliers)
    return MaxentMasses(x, p / p.sum(), multipliers)
