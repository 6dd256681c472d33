"""A mixture of Gaussians for each class, fitted by expectation-maximisation (EM)."""

from dataclasses import dataclass

import numpy as np

from bayeslib._support.blocks import blocks
from bayeslib._support.clusters import Rows, first_clusters, grid_steps, joined
from bayeslib._support.types import Array
from bayeslib._support.validation import MOST, single
from bayeslib.bayes_rule import normalise
from bayeslib.conjugate.moments import Moments
from bayeslib.likelihoods.continuous import Continuous
from bayeslib.likelihoods.ellipsoids import Ellipsoids
from bayeslib.likelihoods.gaussian import normal_log_density
from bayeslib.likelihoods.pooling import pooled_covariance

Mixture = tuple[Array, Ellipsoids]  # the components' shares, and their Gaussians


@dataclass(eq=False)
class GaussianMixture(Continuous[list[Rows]]):
    r"""Several Gaussians for each class, for classes that come in clusters.

    .. math:: p(x \mid c) = \sum_k \pi_{ck}\, \mathcal{N}(x \mid \mu_{ck}, \Sigma_{ck})

    EM starts from clusters made by repeatedly cutting one in two across its longest axis, so
    the fit involves no chance. Like any run of EM it finds a local maximum.
    A prior keeps each component from collapsing onto a few equal rows: one that holds
    :math:`N_k` rows with scatter :math:`S_k` gets the covariance :math:`(s T + S_k) / (s + N_k)`.
    Values rounded to steps of :math:`h` cannot reveal a variance below :math:`h^2 / 12`, that of
    the rounding error, so unless :math:`s` is 0 no variance falls below it.
    The model keeps its training rows, and ``partial_fit`` runs EM again on them all.

    Parameters
    ----------
    components : int
        The number of Gaussians in each class. A class with too few distinct rows gets fewer.
    max_iter : int
        The greatest number of EM steps.
    tol : float
        EM stops once a step changes the mean log-likelihood of a row by less than this.
    strength : float
        :math:`s`, how many rows each component's prior is worth; 0 gives maximum likelihood.

    Attributes
    ----------
    weights_, means_, covariances_ : list of ndarray
        For each class, arrays of shape (components,), (components, features) and
        (components, features, features).
    n_iter_ : list of int
        The number of EM steps taken for each class.
    pooled_ : ndarray of shape (features, features)
        :math:`T`, the covariance pooled over the starting clusters of all classes.
    spread_, used_ : ndarray
        As in :class:`Gaussian`, with those clusters for classes.

    Examples
    --------
    >>> import bayeslib as bl
    >>> X, y = [[-6], [-4], [4], [6], [-2], [-1], [1], [2]], ["outer"] * 4 + ["inner"] * 4
    >>> clf = bl.BayesClassifier(bl.GaussianMixture(components=2)).fit(X, y)
    >>> print(np.sort(clf.likelihood_.means_[1].ravel()).round(3), clf.likelihood_.weights_[1])
    [-5.  5.] [0.5 0.5]
    """

    components: int = 2
    max_iter: int = 200
    tol: float = 1e-4
    strength: float = 5

    def summarise(self, X: Array, weights: Array) -> list[Rows]:
        return [(np.asfortranarray(X), weights)]  # nothing short of the rows is sufficient

    def estimate(self, statistics: list[list[Rows]]) -> None:
        classes = [joined(batches) for batches in statistics]
        starts = [first_clusters(rows, int(self.components)) for rows in classes]
        clusters = [cluster for start in starts for cluster in start]
        _, variances = self.measure_features(clusters)
        used = self.used_
        self.pooled_ = np.diag(self.spread_)
        clusters = [cluster.select(used) for cluster in clusters]
        T, _ = pooled_covariance(clusters, variances[:, used], self.spread_[used])
        self.pooled_[np.ix_(used, used)] = T
        self._least = grid_steps(classes) ** 2 / 12 * (self.strength > 0)

        fits = [self._em(*rows, start) for rows, start in zip(classes, starts, strict=True)]
        self._mixtures = [mixture for mixture, _ in fits]
        self.n_iter_ = [steps for _, steps in fits]
        self.weights_ = [shares for shares, _ in self._mixtures]
        self.means_ = [gaussians.centres for _, gaussians in self._mixtures]
        self.covariances_ = [gaussians.shapes for _, gaussians in self._mixtures]

    def _em(self, X: Array, weights: Array, start: list[Moments]) -> tuple[Mixture, int]:
        mixture = self._maximise(start)
        steps, previous, change = 0, -np.inf, np.inf
        while steps < self.max_iter and change >= self.tol:
            # The E step is Bayes' rule: it shares each row among the components.
            responsibilities, log_evidence = normalise(_log_joint(X, *mixture))
            mixture = self._maximise([Moments.of(X, weights * r) for r in responsibilities.T])
            fit = np.average(log_evidence, weights=weights)
            steps, previous, change = steps + 1, fit, abs(fit - previous)
        return mixture, steps

    def _maximise(self, clusters: list[Moments]) -> Mixture:
        """The M step: give each component the share, mean and covariance of its rows."""
        negligible = 1e-15 * sum(m.count for m in clusters)
        clusters = [m for m in clusters if m.count > negligible]
        counts = np.array([m.count for m in clusters])
        means = np.array([m.mean for m in clusters])
        s, T = self.strength, self.pooled_
        covariances = [self.floored((s * T + m.scatter) / (s + m.count)) for m in clusters]
        for covariance in covariances:
            np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), self._least))
        return counts / counts.sum(), Ellipsoids(means, np.array(covariances), self.used_)

    def log_density(self, X: Array) -> Array:
        X = np.asfortranarray(X)  # every class reads it column by column
        return np.array([normalise(_log_joint(X, *mixture))[1] for mixture in self._mixtures])

    def sample(self, c: int, size: int, rng: np.random.Generator) -> Array:
        counts = rng.multinomial(size, self.weights_[c])
        parts = zip(self.means_[c], self.covariances_[c], counts, strict=True)
        draws = [mean + self.noise(covariance, n, rng) for mean, covariance, n in parts]
        return rng.permutation(np.concatenate(draws))

    def check_settings(self) -> None:
        single("components", self.components, "a positive whole number")
        single("max_iter", self.max_iter, "a positive whole number")
        single("tol", self.tol, "0 or more")
        single("strength", self.strength, "0 or more", MOST)


def _log_joint(X: Array, shares: Array, gaussians: Ellipsoids) -> Array:
    """Return log(weight × Normal density), rows by components."""
    log_densities = [normal_log_density(*gaussians.measure(X[rows])) for rows in blocks(X)]
    return np.log(shares) + np.hstack(log_densities).T
