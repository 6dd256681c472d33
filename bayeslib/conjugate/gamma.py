"""Gamma priors: for the precision of measurements, and for the rate of events."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import gammaln

from bayeslib._support import repairs
from bayeslib._support.types import ArrayLike, Distribution, Numbers
from bayeslib._support.validation import MOST, observations, single
from bayeslib.conjugate.summaries import Summaries


@dataclass(frozen=True, repr=False, eq=False)
class GammaBelief(Summaries):
    r"""A belief about a positive number :math:`\lambda`.

    .. math::

        p(\lambda) = \frac{b^a}{\Gamma(a)} \lambda^{a - 1} e^{-b \lambda}

    Parameters
    ----------
    shape, rate : float
        :math:`a` and :math:`b`. SciPy's ``scale`` is ``1 / rate``.
    """

    shape: float
    rate: float

    def __post_init__(self) -> None:
        self._check("positive", "shape", most=MOST)
        self._check("positive", "rate")

    def mean(self) -> float:
        r"""Return :math:`a / b`."""
        return self.shape / self.rate

    def mode(self) -> float:
        r"""Return :math:`(a - 1) / b`, or 0 if :math:`a < 1`."""
        return max(self.shape - 1, 0) / self.rate

    def _scipy(self, method: str, *args: Numbers, **options: object) -> Numbers:
        return repairs.gamma(method, *args, shape=self.shape, rate=self.rate, **options)


@dataclass(frozen=True, repr=False, eq=False)
class NormalPrecision(GammaBelief):
    r"""A belief about the precision :math:`\tau = 1 / \sigma^2` of Normal measurements.

    .. math::

        \tau &\sim \operatorname{Gamma}(a, b) \\
        x \mid \tau &\sim \mathcal{N}(\mu, 1 / \tau)

    Parameters
    ----------
    shape, rate : float
        :math:`a` and :math:`b`. SciPy's ``scale`` is ``1 / rate``.
    known_mean : float
        The mean :math:`\mu` of the measurements.

    Examples
    --------
    >>> NormalPrecision(shape=2, rate=3, known_mean=0).update([1, -2, 3])
    NormalPrecision(shape=3.5, rate=10, known_mean=0)
    """

    known_mean: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check("finite", "known_mean")

    def update(self, x: ArrayLike) -> "NormalPrecision":
        r"""Return the posterior, :math:`\operatorname{Gamma}(a + N / 2,\ b + S / 2)`.

        Here :math:`S = \sum_i (x_i - \mu)^2`.
        """
        N, S = self._statistics(x)
        return NormalPrecision(self.shape + N / 2, self.rate + S / 2, self.known_mean)

    def log_evidence(self, x: ArrayLike) -> float:
        r"""Return the log density of the measurements, with :math:`\tau` integrated out.

        .. math::

            p(D) = {} & (2 \pi)^{-N / 2}\, \frac{\Gamma(a + N / 2)}{\Gamma(a)} \\
            & \times \frac{b^a}{(b + S / 2)^{a + N / 2}}
        """
        a, b, (N, S) = self.shape, self.rate, self._statistics(x)
        log_gammas = gammaln(a + N / 2) - gammaln(a)
        log_rates = a * np.log(b) - (a + N / 2) * np.log(b + S / 2)
        return -N / 2 * np.log(2 * np.pi) + log_gammas + log_rates

    def predictive(self) -> Distribution:
        r"""Return the next measurement's distribution, SciPy's Student-t.

        It has :math:`2 a` degrees of freedom, centre :math:`\mu` and scale
        :math:`\sqrt{b / a}`.
        """
        return stats.t(2 * self.shape, self.known_mean, np.sqrt(self.rate / self.shape))

    def _statistics(self, x: ArrayLike) -> tuple[int, float]:
        errors = observations("x", x, "finite") - self.known_mean
        return errors.size, float(errors @ errors)


@dataclass(frozen=True, repr=False, eq=False)
class PoissonRate(GammaBelief):
    r"""A belief about the expected number :math:`\lambda` of events in one period.

    .. math::

        \lambda &\sim \operatorname{Gamma}(a, b) \\
        x \mid \lambda &\sim \operatorname{Poisson}(\lambda)

    Parameters
    ----------
    shape, rate : float
        :math:`a` and :math:`b`, which act as :math:`a` events seen in
        :math:`b` periods.

    Examples
    --------
    >>> PoissonRate(shape=1, rate=1).update([0, 2, 1, 0])
    PoissonRate(shape=4, rate=5)
    """

    def __post_init__(self) -> None:
        self._check("positive", "shape", "rate", most=MOST)

    def update(self, counts: ArrayLike) -> "PoissonRate":
        r"""Return the posterior, :math:`\operatorname{Gamma}(a + \sum_i x_i,\ b + N)`.

        ``counts`` holds the number of events in each of :math:`N` periods, zeros included.
        """
        x = observations("counts", counts, "a whole number, 0 or more")
        return PoissonRate(self.shape + x.sum(), self.rate + x.size)

    def log_evidence(self, counts: ArrayLike) -> float:
        r"""Return the log probability of the counts, whose total is :math:`T`.

        .. math::

            p(D) = \frac{1}{\prod_i x_i!}\, \frac{\Gamma(a + T)}{\Gamma(a)}\,
            \frac{b^a}{(b + N)^{a + T}}
        """
        x = observations("counts", counts, "a whole number, 0 or more")
        a, b, N, T = self.shape, self.rate, x.size, x.sum()
        log_gammas = gammaln(a + T) - gammaln(a)
        log_rates = a * np.log(b) - (a + T) * np.log(b + N)
        return -gammaln(x + 1).sum() + log_gammas + log_rates  # Γ(x + 1) is x!

    def predictive(self) -> Distribution:
        r"""Return the next period's count, a SciPy negative binomial.

        .. math::

            p(k) = \frac{\Gamma(a + k)}{\Gamma(a)\, k!}
            \left(\frac{b}{b + 1}\right)^a \left(\frac{1}{b + 1}\right)^k
        """
        single("The expected count", self.mean(), "finite", MOST)
        return stats.nbinom(self.shape, self.rate / (self.rate + 1))
