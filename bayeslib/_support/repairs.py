"""The two places, within the library's limit, where SciPy's distributions go wrong."""

import numpy as np
from scipy import optimize, special, stats

from bayeslib._support.types import Numbers


def beta_quantile(a: Numbers, b: Numbers, tail: Numbers, upper: bool) -> Numbers:
    """Return the value with probability ``tail`` below it, or with ``upper``, above it."""
    area = special.betaincc if upper else special.betainc
    x = np.array((special.betainccinv if upper else special.betaincinv)(a, b, tail))
    # SciPy's inverse can be far off, as for Beta(1000, 1e8), so check it against the area.
    beside = area(a, b, np.array([x * (1 - 1e-15), np.minimum(x * (1 + 1e-15) + 1e-307, 1)]))
    slack = 1e-10 * np.minimum(tail, 1 - tail)
    wrong = ~((beside.min(axis=0) - slack <= tail) & (tail <= beside.max(axis=0) + slack))

    def solve(a: float, b: float, tail: float) -> float:
        return optimize.brentq(lambda x: area(a, b, x) - tail, 0, 1, xtol=1e-323, maxiter=5000)

    if wrong.any():
        x[wrong] = np.vectorize(solve)(*(np.broadcast_to(v, x.shape)[wrong] for v in (a, b, tail)))
    return x[()]


def gamma(method: str, *args: Numbers, shape: float, rate: float, **options: object) -> Numbers:
    """Call a method of SciPy's Gamma distribution, whose far lower tail fails for large shapes."""
    answer = getattr(stats.gamma, method)(*args, shape, scale=1 / rate, **options)
    if shape < 1e6 or method not in ("cdf", "sf", "ppf", "isf"):
        return answer
    # By now the cube root of the variable is all but Normal.
    mean, root = shape / rate, getattr(stats.norm(1 - 1 / (9 * shape), (9 * shape) ** -0.5), method)
    if method in ("cdf", "sf"):
        x, mended = args[0], root(np.cbrt(args[0] / mean))
    else:
        x = mended = mean * np.maximum(root(args[0]), 0) ** 3
    return np.where(x < mean * (1 - 4 / shape**0.5), mended, answer)[()]
