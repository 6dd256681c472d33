"""The stated facts, each written as a function whose average must be zero."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayeslib._support.validation import observations, single

Function = Callable[[np.ndarray], ArrayLike]

REASONS = {
    "infeasible": "The constraints are impossible: no distribution on {where} has {facts}.",
    "no_density": "No density on {where} has {facts}. Only point masses do, or peaks too narrow "
    "for floating point. To allow point masses, give values in place of bounds.",
    "unbounded": "There is no maximiser on {where} with {facts}: spreading further out raises the "
    "entropy without limit. Give finite bounds, or a constraint that limits the spread.",
    "no_maximiser": "There is no maximiser on {where} with {facts}. Such distributions exist, but "
    "sending ever less probability ever further out always raises the entropy a little. Drop "
    "the highest moment, or give finite bounds if you know them.",
    "unresolved": "Floating point cannot resolve the answer on {where} with {facts}. A function "
    "may be too rough, a peak or tail too extreme, or the density forced to 0 somewhere. Try "
    "quantiles in place of step functions, tighter bounds, or fewer constraints.",
}


class NoMaxentError(ValueError):
    """No distribution has the greatest entropy under the constraints.

    Attributes
    ----------
    reason : str
        ``"infeasible"`` if nothing meets the constraints, ``"no_density"`` if only point masses
        do, ``"unbounded"`` if the entropy has no upper limit, and ``"no_maximiser"`` if it has a
        limit that no distribution reaches.

    Examples
    --------
    >>> from bayeslib import maxent
    >>> try:
    ...     maxent(bounds=(0, np.inf), mean=1, var=2)
    ... except NoMaxentError as error:
    ...     print(error.reason)
    no_maximiser
    """

    reason: str


class Constraints:
    r"""The arguments of ``maxent`` that say :math:`\mathbb{E}[f_j(x)] = F_j`.

    ``targets`` holds the :math:`F_j`, and ``facts`` puts them into words.
    """

    def __init__(self, mean: Any, var: Any, quantiles: Any, expectations: Any) -> None:
        if var is not None and mean is None:
            raise ValueError(f"var={var} needs a mean to be measured from: give mean too.")
        if not hasattr(quantiles, "keys"):
            raise ValueError(f"quantiles must be a dict, as in {{0.5: median}}; got {quantiles!r}.")
        pairs = list(expectations) if np.iterable(expectations) else [expectations]
        if not all(isinstance(p, tuple | list) and len(p) == 2 and callable(p[0]) for p in pairs):
            raise ValueError("expectations must be a list of pairs, such as [(np.log, 0.9)].")
        self.mean, self.var, self.quantiles, self.expectations = mean, var, dict(quantiles), pairs
        observations("Each p in quantiles={p: x}", [*self.quantiles], "strictly between 0 and 1")
        observations("Each x in quantiles={p: x}", [*self.quantiles.values()], "finite")

        stated = [(name, F) for name, F in [("mean", mean), ("var", var)] if F is not None]
        stated += [(f"P(x <= {q})", p) for p, q in quantiles.items()]
        stated += [(f"E[f{j}(x)]", F) for j, (_, F) in enumerate(pairs)]
        self.targets = np.array([single(name, F, "finite") for name, F in stated])
        self.facts = ", ".join(f"{name}={F}" for name, F in stated) or "no constraints"

    def gaps(self, offset: np.ndarray, origin: float = 0) -> np.ndarray:
        """:math:`f_j(x) - F_j` at ``x = origin + offset``, with a last axis for :math:`j`."""
        x, gaps = offset.ravel(), []
        if self.mean is not None:
            gaps.append(x - float(self.mean - origin))
        if self.var is not None:
            gaps.append(gaps[0] ** 2 - float(self.var))
        gaps += [(x <= q - origin) - float(p) for p, q in self.quantiles.items()]
        gaps += [np.asarray(f(origin + x), dtype=float) - float(F) for f, F in self.expectations]
        if any(gap.shape != x.shape for gap in gaps):
            raise ValueError("Each function in expectations must return one number for each x.")
        return np.transpose(gaps).reshape(*offset.shape, len(gaps))

    def require_finite(self, x: np.ndarray, gaps: np.ndarray) -> None:
        """Refuse a function that is undefined, or too large to square, somewhere in ``x``."""
        if (bad := x[~(abs(gaps) < 1e150).all(axis=-1)]).size:
            raise ValueError(
                f"One of the functions in {self.facts} is undefined or too large at x={bad[0]:g}. "
                "Leave that point out of the values or bounds."
            )

    def failure(self, reason: str, where: str) -> ValueError:
        """The error to raise when there is no answer on ``where``."""
        message = REASONS[reason].format(where=where, facts=self.facts)
        if reason == "unresolved":  # there may be an answer all the same
            return ValueError(message)
        error = NoMaxentError(message)
        error.reason = reason
        return error
