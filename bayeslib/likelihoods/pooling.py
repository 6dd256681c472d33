"""What the classes tell one another about spread: the covariance that a prior should expect."""

import numpy as np
from scipy.special import chdtri, gammaln

from bayeslib._support.centring import share
from bayeslib._support.types import Array, Mask, Numbers
from bayeslib.conjugate.moments import Moments


def usual_spread(counts: Array, variances: Array, overall: Array) -> Array:
    r"""Return each feature's variance within a class, :math:`\sum_c N_c \sigma_c^2 / N`.

    A feature that varies only between the classes gets its ``overall`` variance.
    """
    within = share((counts * variances).sum(axis=0), counts.sum(axis=0))
    return np.where(within > 0, within, overall)


def varies(variances: Array, means: Array) -> Mask:
    """Mark, classes by features, the variances that are more than rounding error."""
    return variances > 1e-28 * (variances + means**2).max(axis=0)


def capped_variances(counts: Array, means: Array, variances: Array) -> Array:
    """Cap each class's variances, so that one wide class or typing slip cannot widen the others.

    The cap is ten times the most that any class's variance could plausibly be: its sum of
    squares over the 0.1% point of a χ² with N - 1 degrees of freedom. Few rows make that very
    generous. So a variance k times the cap counts as the cap over k, down to ten times the least.
    """
    variances = variances * varies(variances, means)
    plausible = counts * variances / chdtri(np.maximum(counts, 3) - 1, 0.999)
    reliable = (counts >= 3) & (variances > 0)
    cap = 10 * plausible.min(axis=0, where=reliable, initial=np.inf)
    least = variances.min(axis=0, where=reliable, initial=np.inf)
    k = np.maximum(variances / cap, 1)
    return np.minimum(variances, np.maximum(cap / k, 10 * least))


def pooled_covariance(
    classes: list[Moments], variances: Array, spread: Array
) -> tuple[Array, float]:
    r"""Return the classes' common covariance :math:`T`, and the shrinkage :math:`\lambda`.

    .. math:: T_{jk} = \sigma_j \sigma_k \left((1 - \lambda) R + \lambda I\right)_{jk}

    :math:`\sigma` and :math:`R` are the pooled standard deviations and correlations, once each
    class is narrowed to its ``variances``. A prior of no correlation, worth :math:`r` rows, gives
    :math:`\lambda = r / (r + N)`, and the evidence chooses :math:`r`.
    """
    scatter = np.zeros((len(spread), len(spread)))
    for moments, capped in zip(classes, variances, strict=True):
        narrowing = np.sqrt(share(moments.count * capped, moments.squares()))
        scatter += moments.scatter * np.outer(narrowing, narrowing)
    within = scatter / sum(moments.count for moments in classes)
    np.fill_diagonal(within, np.where(within.diagonal() > 0, within.diagonal(), spread))
    sd = np.sqrt(within.diagonal())
    R = within / np.outer(sd, sd)

    N = sum(max(m.count - 1, 0) for m in classes)  # each class spends a row on its mean
    r = np.geomspace(1e-4, 1e6, 41)
    best = r[log_evidence(r, N, N * np.linalg.eigvalsh(R).clip(0)).argmax()]
    shrinkage = max(best / (best + N), 1e-9)
    shrunk = (1 - shrinkage) * R + shrinkage * np.eye(len(R))
    return shrunk * np.outer(sd, sd), shrinkage


def log_evidence(s: Array, N: Numbers, eigenvalues: Array) -> Array:
    r"""Return how well each strength :math:`s` explains a scatter :math:`S` of :math:`N` rows.

    This is the Normal-inverse-Wishart's evidence for :math:`S_0 = s I` and
    :math:`\nu_0 = d + 1 + s`, without the terms that are the same for every :math:`s`:

    .. math::

        \frac{(\det S_0)^{\nu_0 / 2}}{\det (S_0 + S)^{(\nu_0 + N) / 2}}
        \prod_{j = 0}^{d - 1} \frac{\Gamma((\nu_0 + N - j) / 2)}{\Gamma((\nu_0 - j) / 2)}

    Each determinant is a product with a factor for each of the ``eigenvalues`` of :math:`S`.
    """
    s, d = s[:, None], len(eigenvalues)
    nu, j = d + 1 + s, np.arange(d)
    determinants = nu / 2 * np.log(s) - (nu + N) / 2 * np.log(s + eigenvalues)
    return (determinants + gammaln((nu + N - j) / 2) - gammaln((nu - j) / 2)).sum(axis=1)
