"""The Normal prior for the mean of measurements whose noise is known."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from bayeslib._support.types import ArrayLike, Distribution, Numbers
from bayeslib._support.validation import observations
from bayeslib.conjugate.summaries import Summaries


@dataclass(frozen=True, repr=False, eq=False)
class NormalMean(Summaries):
    r"""A belief about the mean :math:`\mu` of Normal measurements with known noise.

    .. math::

        \mu &\sim \mathcal{N}(\mu_0, \sigma_0^2) \\
        x \mid \mu &\sim \mathcal{N}(\mu, \sigma^2)

    Parameters
    ----------
    loc, scale : float
        The mean :math:`\mu_0` and standard deviation :math:`\sigma_0` of the belief.
    noise_sd : float
        The standard deviation :math:`\sigma` of one measurement.

    Examples
    --------
    >>> NormalMean(loc=0, scale=1, noise_sd=1).update([3, 4, 5])
    NormalMean(loc=3, scale=0.5, noise_sd=1)
    """

    loc: float
    scale: float
    noise_sd: float

    def __post_init__(self) -> None:
        self._check("finite", "loc")
        self._check("positive", "scale", "noise_sd")

    def update(self, x: ArrayLike) -> "NormalMean":
        r"""Return the posterior: precisions add, and they weight the two means.

        .. math::

            \frac{1}{\sigma_N^2} &= \frac{1}{\sigma_0^2} + \frac{N}{\sigma^2}, \\
            \mu_N &= \sigma_N^2 \left(\frac{\mu_0}{\sigma_0^2} + \frac{N \bar{x}}{\sigma^2}\right)
        """
        data = observations("x", x, "finite")
        precision = 1 / self.scale**2 + data.size / self.noise_sd**2
        loc = (self.loc / self.scale**2 + data.sum() / self.noise_sd**2) / precision
        return NormalMean(loc, precision**-0.5, self.noise_sd) if data.size else self

    def log_evidence(self, x: ArrayLike) -> float:
        r"""Return the log density of the measurements, with :math:`\mu` integrated out.

        .. math::

            p(D) = {} & \mathcal{N}(\bar{x} \mid \mu_0,\ \sigma_0^2 + \sigma^2 / N) \\
            & \times \sqrt{2 \pi \sigma^2 / N}\ \prod_i \mathcal{N}(x_i \mid \bar{x}, \sigma^2)
        """
        data = observations("x", x, "finite")
        if data.size == 0:
            return 0.0
        standard_error = self.noise_sd / np.sqrt(data.size)
        sd_of_mean = np.sqrt(self.scale**2 + standard_error**2)
        centre = stats.norm.logpdf(data.mean(), self.loc, sd_of_mean)
        scatter = stats.norm.logpdf(data, data.mean(), self.noise_sd).sum()
        return centre + np.log(np.sqrt(2 * np.pi) * standard_error) + scatter

    def predictive(self) -> Distribution:
        r"""Return the next measurement's distribution, SciPy's Normal.

        .. math::

            \tilde{x} \sim \mathcal{N}(\mu_0,\ \sigma_0^2 + \sigma^2)
        """
        return stats.norm(self.loc, np.sqrt(self.scale**2 + self.noise_sd**2))

    def mean(self) -> float:
        """Return ``loc``."""
        return self.loc

    def mode(self) -> float:
        """Return ``loc``, since the Normal is symmetric."""
        return self.loc

    def _scipy(self, method: str, *args: Numbers, **options: object) -> Numbers:
        return getattr(stats.norm, method)(*args, self.loc, self.scale, **options)
