"""The Gaussian likelihood with its mean and covariance integrated out."""

from dataclasses import dataclass

import numpy as np

from bayeslib._support.types import Array, Label, Numbers
from bayeslib._support.validation import MOST, single
from bayeslib.conjugate import NormalInverseWishart
from bayeslib.conjugate.moments import Moments
from bayeslib.conjugate.multivariate_t import t_log_density
from bayeslib.likelihoods.base import Summary
from bayeslib.likelihoods.continuous import Continuous
from bayeslib.likelihoods.ellipsoids import Ellipsoids


def df_and_scale(N: Numbers, s: Numbers, max_df: Numbers) -> tuple[Array, Array]:
    r"""Return a class's degrees of freedom :math:`\nu`, and the factor from s T + S to its shape.

    A t has the covariance :math:`\nu / (\nu - 2)` times its shape. So if ``max_df`` lowers
    :math:`\nu`, the shape shrinks to keep that covariance as it was.
    """
    above_two = np.minimum(N + s, max_df - 2)
    df = above_two + 2
    return df, (1 + 1 / N) / (N + s) * above_two / df


class Predictive(Continuous[Summary]):
    """Student-t classes, from a prior that is worth ``s`` rows and expects the covariance ``T``."""

    means_: Array

    def predict_from(
        self, classes: list[Moments], s: float, T: Array, max_df: float = np.inf
    ) -> None:
        """Set each class's t distribution. ``T`` covers the features that are used."""
        self._classes, self._s, self._T = classes, s, T
        N = np.array([moments.count for moments in classes])
        self.df_, scale = df_and_scale(N, s, max_df)
        S_0 = np.diag(s * self.spread_)  # s T, padded for the features that are not used
        S_0[np.ix_(self.used_, self.used_)] = s * T
        S = np.array([moments.scatter for moments in classes])
        self.shapes_ = (S_0 + S) * scale[:, None, None]
        self._ellipsoids = Ellipsoids(self.means_, self.shapes_, self.used_)

    def log_density(self, X: Array) -> Array:
        distance, log_det, d = self._ellipsoids.measure(X)
        return t_log_density(self.df_[:, None], distance, log_det, d)

    def sample(self, c: int, size: int, rng: np.random.Generator) -> Array:
        stretch = np.sqrt(self.df_[c] / rng.chisquare(self.df_[c], (size, 1)))
        return self.means_[c] + stretch * self.noise(self.shapes_[c], size, rng)

    @property
    def posteriors(self) -> dict[Label, NormalInverseWishart]:
        d = len(self._T)
        prior = NormalInverseWishart(np.zeros(d), 0, d + 1 + self._s, self._s * self._T)
        return self.by_label(prior.update_from(m.select(self.used_)) for m in self._classes)


@dataclass(eq=False)
class StudentT(Predictive[Moments]):
    r"""The posterior predictive of a Gaussian class, which is cautious when rows are few.

    Each class starts from a :class:`NormalInverseWishart` prior with :math:`\kappa_0 = 0`,
    :math:`\nu_0 = d + 1 + s` and :math:`S_0 = s \operatorname{diag}(\text{spread})`, where
    :math:`s` is the strength. After :math:`N_c` rows with mean :math:`\bar x_c` and scatter
    :math:`S_c`, the likelihood :math:`p(x \mid c)` is a multivariate t with :math:`N_c + s + 2`
    degrees of freedom, centre :math:`\bar x_c` and shape matrix

    .. math:: \frac{S_0 + S_c}{N_c + s + 2} \left(1 + \frac{1}{N_c}\right).

    Parameters
    ----------
    strength : float
        How many rows the prior is worth. It expects uncorrelated features of the usual spread.

    Attributes
    ----------
    posteriors : dict
        Each label's :class:`NormalInverseWishart` posterior, over the features in ``used_``.
    means_, shapes_, df_ : ndarray
        The location, shape matrix and degrees of freedom of each class's t distribution.
    spread_, used_ : ndarray
        As in :class:`Gaussian`.

    Examples
    --------
    One row is enough to describe a class:

    >>> import bayeslib as bl
    >>> clf = bl.BayesClassifier(bl.StudentT()).fit([[1], [2], [3], [10]], ["a", "a", "a", "b"])
    >>> print(clf.predict([[9.99]]), clf.likelihood_.posteriors["b"].loc)
    ['b'] [10.]
    """

    strength: float = 1

    def summarise(self, X: Array, weights: Array) -> Moments:
        return Moments.of(X, weights)

    def estimate(self, statistics: list[Moments]) -> None:
        self.means_, _ = self.measure_features(statistics)
        self.predict_from(statistics, self.strength, np.diag(self.spread_[self.used_]))

    def check_settings(self) -> None:
        single("strength", self.strength, "positive", MOST)
