"""The Beta prior for the probability of a success."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import betaln

from bayeslib._support.repairs import beta_quantile
from bayeslib._support.types import Array, ArrayLike, Distribution, Numbers
from bayeslib._support.validation import MOST, checked, number_of_trials, require_one_shape
from bayeslib.conjugate.summaries import Summaries


@dataclass(frozen=True, repr=False, eq=False)
class Beta(Summaries):
    r"""A belief about the probability :math:`\theta` of a success.

    .. math::

        p(\theta) = \frac{\theta^{a - 1} (1 - \theta)^{b - 1}}{B(a, b)}

    Parameters
    ----------
    a, b : float or array
        Positive pseudo-counts of successes and failures. Arrays hold many independent beliefs,
        such as one for each word; only ``mode`` and ``hdi`` need a single belief.

    Examples
    --------
    >>> posterior = Beta(2, 2).update(successes=3, failures=1)
    >>> posterior, posterior.mean()
    (Beta(a=5, b=3), 0.625)
    >>> Beta(1, 1).update(successes=[0, 3, 8], failures=[8, 5, 0]).mean()
    array([0.1, 0.4, 0.9])
    """

    a: Numbers
    b: Numbers

    def __post_init__(self) -> None:
        self._check("positive", "a", "b", read=checked, most=MOST)
        require_one_shape(a=self.a, b=self.b)

    def update(self, successes: ArrayLike, failures: ArrayLike) -> "Beta":
        r"""Return the posterior, :math:`\operatorname{Beta}(a + n_1,\ b + n_0)`.

        The counts :math:`n_1` and :math:`n_0` may be fractional, as for weighted observations.
        """
        n1, n0 = self._counts(successes, failures)
        return Beta(self.a + n1, self.b + n0)

    def log_evidence(self, successes: ArrayLike, failures: ArrayLike) -> Numbers:
        r"""Return the log probability of one particular sequence with these counts.

        .. math::

            p(D) = \frac{B(a + n_1,\ b + n_0)}{B(a, b)}

        Examples
        --------
        >>> print(f"{np.exp(Beta(1, 1).log_evidence(successes=3, failures=0)):.2f}")
        0.25
        """
        n1, n0 = self._counts(successes, failures)
        return betaln(self.a + n1, self.b + n0) - betaln(self.a, self.b)  # betaln is log B

    def predictive(self, trials: int = 1) -> Distribution:
        r"""Return the SciPy distribution of the successes in :math:`m` more ``trials``.

        It is the beta-binomial, for up to ten million trials:

        .. math::

            p(k) = \binom{m}{k} \frac{B(a + k,\ b + m - k)}{B(a, b)}

        Examples
        --------
        >>> print(f"{Beta(4, 1).predictive(10).pmf(10):.4f}")
        0.2857
        """
        return stats.betabinom(number_of_trials(trials), self.a, self.b)

    def mean(self) -> Numbers:
        """Return :math:`a / (a + b)`, which is also the probability of a success next time."""
        return self.a / (self.a + self.b)

    def mode(self) -> float:
        """Return :math:`(a - 1) / (a + b - 2)`, or the end at which the density is highest.

        Raises
        ------
        ValueError
            If the density is flat or U-shaped, so that the mode is not unique.
        """
        a, b = self.a, self.b
        if np.ndim(a + b):
            raise ValueError("mode and hdi need a single Beta; pick one with Beta(a[i], b[i]).")
        if a > 1 and b > 1:
            return float((a - 1) / (a + b - 2))
        if a == b == 1 or max(a, b) < 1:
            shape = "flat" if a == 1 else "U-shaped"
            raise ValueError(
                f"{self} is {shape}, so its mode is not unique and no one interval is its "
                "densest region. Use mean() and interval() instead."
            )
        return 0.0 if a < b else 1.0

    # The rest checks input, and tells Summaries which of SciPy's distributions this is.

    def _counts(self, successes: ArrayLike, failures: ArrayLike) -> tuple[Array, Array]:
        n1 = checked("successes", successes, "0 or more", MOST)
        n0 = checked("failures", failures, "0 or more", MOST)
        require_one_shape(a=self.a, b=self.b, successes=n1, failures=n0)
        return n1, n0

    def _scipy(self, method: str, *args: Numbers, **options: object) -> Numbers:
        return getattr(stats.beta, method)(*args, self.a, self.b, **options)

    def _quantile(self, tail: Numbers, *, upper: bool = False) -> Numbers:
        return beta_quantile(self.a, self.b, tail, upper)
