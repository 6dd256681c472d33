"""The Student-t density in several features."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import gammaln

from bayeslib._support.matrices import whitener
from bayeslib._support.types import Array, ArrayLike, Numbers, Seed
from bayeslib._support.validation import as_size, checked


def t_log_density(df: Numbers, distance: Array, log_det: Numbers, d: Numbers) -> Array:
    r"""Return the log of the Student-t density, at a squared Mahalanobis distance :math:`D`.

    .. math::

        \frac{\Gamma((\nu + d) / 2)}{\Gamma(\nu / 2) \sqrt{(\nu \pi)^d \det \Sigma}}
        \left(1 + \frac{D}{\nu}\right)^{-(\nu + d) / 2}
    """
    constant = gammaln((df + d) / 2) - gammaln(df / 2) - (d * np.log(df * np.pi) + log_det) / 2
    return constant - (df + d) / 2 * np.log1p(distance / df)


@dataclass(frozen=True, eq=False)
class MultivariateT:
    """A multivariate t. SciPy's refuses features of unlike scales."""

    loc: Array
    shape: Array
    df: float

    def logpdf(self, x: ArrayLike) -> Numbers:
        """Return the log density at points whose last axis runs over the features."""
        x, d = checked("x", x, "finite"), len(self.loc)
        if d > 1 and np.shape(x)[-1:] != (d,):
            raise ValueError(f"x needs {d} features on its last axis; got {np.shape(x)}.")
        W = whitener(self.shape)
        z = (np.reshape(x, (-1, d)) - self.loc) @ W.T
        scores = t_log_density(self.df, (z**2).sum(axis=1), -2 * np.log(W.diagonal()).sum(), d)
        return scores.reshape(np.shape(x)[:-1] if d > 1 else np.shape(x)).squeeze()[()]

    def pdf(self, x: ArrayLike) -> Numbers:
        """Return the density."""
        return np.exp(self.logpdf(x))

    @np.errstate(divide="ignore", over="ignore")  # with df near 0, a draw can exceed any float
    def rvs(self, size: int = 1, random_state: Seed = None) -> Array:
        """Draw rows at random."""
        scale = np.sqrt(self.shape.diagonal())
        t = stats.multivariate_t(shape=self.shape / np.outer(scale, scale), df=self.df)
        return self.loc + scale * t.rvs(as_size(size), np.random.default_rng(random_state))
