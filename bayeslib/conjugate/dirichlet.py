"""The Dirichlet prior for the probabilities of several outcomes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from bayeslib._support.types import Array, ArrayLike, Numbers, Seed, Size
from bayeslib._support.validation import MOST, as_size, checked, number_of_trials, observations
from bayeslib.conjugate.belief import Belief
from bayeslib.conjugate.beta import Beta


@dataclass(frozen=True, repr=False, eq=False)
class Dirichlet(Belief):
    r"""A belief about the probabilities :math:`\theta_1, \dots, \theta_K` of :math:`K` outcomes.

    .. math::

        p(\theta) = \frac{\Gamma(\sum_k \alpha_k)}{\prod_k \Gamma(\alpha_k)}
        \prod_k \theta_k^{\alpha_k - 1}

    Parameters
    ----------
    alpha : array
        One positive pseudo-count for each outcome.

    Examples
    --------
    >>> posterior = Dirichlet([1, 1, 1]).update([3, 0, 2])
    >>> posterior
    Dirichlet(alpha=[4, 1, 3])
    >>> posterior.mean()
    array([0.5  , 0.125, 0.375])
    """

    alpha: Array

    def __post_init__(self) -> None:
        self._check("positive", "alpha", read=checked, most=MOST)
        if np.ndim(self.alpha) != 1 or self.alpha.size == 0:
            raise ValueError(f"alpha must list one pseudo-count per outcome; got {self.alpha}.")

    def update(self, counts: ArrayLike) -> "Dirichlet":
        r"""Return the posterior, with :math:`\alpha_k + n_k` in place of :math:`\alpha_k`.

        The counts :math:`n_k` may be fractional, as for weighted observations.
        """
        return Dirichlet(self.alpha + self._counts(observations("counts", counts, "finite")))

    def log_evidence(self, counts: ArrayLike) -> Numbers:
        r"""Return the log probability of one particular sequence with these counts.

        .. math::

            p(D) = {} & \frac{\Gamma(\sum_k \alpha_k)}{\Gamma(N + \sum_k \alpha_k)} \\
            & \times \prod_k \frac{\Gamma(\alpha_k + n_k)}{\Gamma(\alpha_k)}

        A table of counts gives one answer for each row.
        """
        alpha, n = self.alpha, self._counts(counts)
        log_totals = gammaln(alpha.sum()) - gammaln(n.sum(-1) + alpha.sum())
        return log_totals + (gammaln(alpha + n) - gammaln(alpha)).sum(-1)

    def predictive(self, trials: int = 1) -> "DirichletMultinomial":
        """Return the distribution of the counts in up to ten million more ``trials``.

        Examples
        --------
        >>> print(f"{Dirichlet([4, 1, 3]).predictive(2).pmf([1, 0, 1]):.4f}")
        0.3333
        """
        return DirichletMultinomial(self, number_of_trials(trials))

    def mean(self) -> Array:
        r"""Return :math:`\alpha_k / \sum_j \alpha_j`, each outcome's probability of coming next."""
        return self.alpha / self.alpha.sum()

    def mode(self) -> Array:
        r"""Return :math:`(\alpha_k - 1) / \sum_j (\alpha_j - 1)`, if the mode is unique."""
        if len(self.alpha) == 2:
            return np.array([self.marginal(0).mode(), self.marginal(1).mode()])
        if self.alpha.min() < 1 or self.alpha.max() == 1:
            raise ValueError(
                f"The mode of {self} is not unique: the density is flat, or unbounded along a "
                "whole face. Use mean() instead."
            )
        return (self.alpha - 1) / (self.alpha - 1).sum()

    def marginal(self, k: int) -> Beta:
        r"""Return the belief about outcome ``k`` alone, counting from 0.

        Examples
        --------
        >>> Dirichlet([4, 1, 3]).marginal(2)
        Beta(a=3, b=5)
        """
        if len(self.alpha) < 2 or k not in range(-len(self.alpha), len(self.alpha)):
            raise ValueError(f"k must pick one of several outcomes of {self}, from 0; got {k!r}.")
        return Beta(self.alpha[k], np.delete(self.alpha, k).sum())

    def rvs(self, size: Size = None, random_state: Seed = None) -> Array:
        """Draw probabilities at random; the last axis runs over the outcomes."""
        return np.random.default_rng(random_state).dirichlet(self.alpha, as_size(size))

    def _counts(self, counts: ArrayLike, rule: str = "0 or more") -> Array:
        n = checked("counts", counts, rule, MOST)
        if np.shape(n)[-1:] != self.alpha.shape:
            raise ValueError(
                f"counts must hold one total for each of the {len(self.alpha)} outcomes; got "
                f"shape {np.shape(n)}. np.bincount turns a list of outcomes into totals."
            )
        return n


@dataclass(frozen=True)
class DirichletMultinomial:
    """The counts of the outcomes in ``trials`` draws whose probabilities follow ``belief``."""

    belief: Dirichlet
    trials: int

    def logpmf(self, counts: ArrayLike) -> Numbers:
        """Return the log probability of the counts, in whatever order the draws come."""
        n = self.belief._counts(counts, "a whole number, 0 or more")
        log_orders = gammaln(self.trials + 1) - gammaln(n + 1).sum(-1)
        possible = n.sum(-1) == self.trials
        return np.where(possible, log_orders + self.belief.log_evidence(n), -np.inf)[()]

    def pmf(self, counts: ArrayLike) -> Numbers:
        """Return the probability of the counts, which is 0 unless they add up to ``trials``."""
        return np.exp(self.logpmf(counts))

    def mean(self) -> Array:
        """Return the expected counts."""
        return self.trials * self.belief.mean()

    def rvs(self, size: Size = None, random_state: Seed = None) -> np.ndarray:
        """Draw probabilities from the belief, and then counts from those probabilities."""
        rng = np.random.default_rng(random_state)
        return rng.multinomial(self.trials, self.belief.rvs(size, rng))
