"""The summaries that every belief about one number shares."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.optimize import brentq

from bayeslib._support.types import ArrayLike, Numbers, Seed, Size
from bayeslib._support.validation import as_points, as_size, checked, single
from bayeslib.conjugate.belief import Belief


class Summaries(Belief, ABC):
    """A belief about one number. A family gives its formulas, and the rest follows here."""

    @abstractmethod
    def _scipy(self, method: str, *args: Numbers, **options: object) -> Numbers:
        """Call a method of the SciPy distribution, without the cost of freezing one."""

    def _quantile(self, tail: Numbers, *, upper: bool = False) -> Numbers:
        """Return the value with probability ``tail`` below it, or with ``upper``, above it."""
        return self._scipy("isf" if upper else "ppf", tail)

    @abstractmethod
    def mean(self) -> Numbers:
        """Return the expected value."""

    @abstractmethod
    def mode(self) -> float:
        """Return the value of highest density."""

    def var(self) -> Numbers:
        """Return the variance."""
        return self._scipy("var")

    def std(self) -> Numbers:
        """Return the standard deviation."""
        return self.var() ** 0.5

    def median(self) -> Numbers:
        """Return the value that has half of the probability on each side."""
        return self.ppf(0.5)

    def logpdf(self, x: ArrayLike) -> Numbers:
        """Return the log density at ``x``, which is ``-inf`` outside the support."""
        return self._scipy("logpdf", as_points(x))

    @np.errstate(over="ignore")  # beside a pole, the density is as good as infinite
    def pdf(self, x: ArrayLike) -> Numbers:
        """Return the density at ``x``."""
        return np.exp(self.logpdf(x))

    def cdf(self, x: ArrayLike) -> Numbers:
        """Return the probability of a value of at most ``x``."""
        return self._scipy("cdf", as_points(x))

    def sf(self, x: ArrayLike) -> Numbers:
        """Return the probability of a value above ``x``, accurately even when it is tiny."""
        return self._scipy("sf", as_points(x))

    def ppf(self, q: ArrayLike) -> Numbers:
        """Return the quantile: the value that has probability ``q`` below it."""
        return self._quantile(checked("q", q, "from 0 to 1"))

    def rvs(self, size: Size = None, random_state: Seed = None) -> Numbers:
        """Draw values at random."""
        rng = np.random.default_rng(random_state)
        return self._scipy("rvs", size=as_size(size), random_state=rng)

    def interval(self, mass: float = 0.95) -> tuple[Numbers, Numbers]:
        """Return the credible interval that holds ``mass`` and leaves out equal tails.

        Examples
        --------
        >>> from bayeslib import Beta
        >>> print("{:.3f} to {:.3f}".format(*Beta(5, 3).interval(0.95)))
        0.290 to 0.901
        """
        tail = (1 - single("mass", mass, "strictly between 0 and 1")) / 2
        # Both ends in one call, with room for an array of beliefs.
        tails = np.reshape([tail, 1 - tail], (2,) + (1,) * np.ndim(self.mean()))
        ends = np.asarray(self._quantile(tails))
        return tuple(ends.tolist() if ends.ndim == 1 else ends)

    def hdi(self, mass: float = 0.95) -> tuple[float, float]:
        """Return the highest-density interval: the shortest one that holds ``mass``.

        Raises
        ------
        ValueError
            If the density is flat or U-shaped, so that no one interval is the densest region.

        Examples
        --------
        >>> from bayeslib import Beta
        >>> print("{:.3f} to {:.3f}".format(*Beta(5, 3).hdi(0.95)))
        0.315 to 0.919
        """
        outside = 1 - single("mass", mass, "strictly between 0 and 1")
        mode, (lowest, highest) = self.mode(), np.ravel(self._scipy("support"))

        def ends(below: float) -> tuple[float, float]:
            return float(self.ppf(below)), float(self._quantile(outside - below, upper=True))

        if mode in (lowest, highest):
            return ends(0 if mode == lowest else outside)
        # Slide the interval along until the density is the same at both of its ends.
        return ends(brentq(lambda below: np.diff(self.pdf(ends(below)))[0], 0, outside))
