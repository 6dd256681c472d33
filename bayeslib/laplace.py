"""Logistic regression that averages over its weights, by the Laplace approximation."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special, stats

from bayeslib._support.blocks import blocks
from bayeslib._support.design import Training
from bayeslib._support.features import as_numbers
from bayeslib._support.matrices import whitener
from bayeslib._support.types import Array, TableLike
from bayeslib._support.validation import single
from bayeslib.logistic import LogisticRegression, most_probable_weights

MOST_FEATURES = 2000  # the curvature has a row and a column for each
# The evidence chooses prior_sd from this range. With separable classes it can rise for ever.
NARROWEST, WIDEST = 0.01, 10
SETTLED = 0.02  # log-odds with less variance than this leave the best centre at the peak, or nearly


@dataclass(eq=False)
class BayesianLogisticRegression(LogisticRegression):
    r"""Logistic regression for two classes, averaged over a Normal fitted to the posterior's peak.

    .. math:: p(y = 1 \mid x, D) = \int \frac{\mathcal{N}(w \mid \hat w, K^{-1})}
        {1 + e^{-w^\top x}} \, dw

    The peak :math:`\hat w` is that of :class:`LogisticRegression`, whose attributes it shares, and
    :math:`K` is the curvature there. At most 2,000 features are allowed.

    Where the classes are separable, or nearly, the posterior is skewed, and a Normal at its peak
    gives probabilities far too close to one half. So by default the fit also moves the Normal's
    centre towards the posterior's mean, and then scores about as well as sampling does. On classes
    that hardly ever overlap, a bolder plug-in can still score better.

    Parameters
    ----------
    prior_sd : float, optional
        The standard deviation of the Normal prior on each weight of the standardised features.
        By default it is the value from 0.01 to 10 with the highest evidence.
    recentre : bool, default True
        Whether to move the Normal's centre. ``False`` gives the plain Laplace approximation,
        centred on the peak, as it is worked by hand. Only ``posterior_.mean`` and the predictions
        depend on this.

    Attributes
    ----------
    prior_sd_ : float
        The value given or chosen.
    log_evidence_ : float
        The Laplace estimate of :math:`\log p(y \mid X)`. The intercept's flat prior counts as a
        density of 1, so compare it only with other fits of this model to the same labels.
    posterior_ : frozen multivariate Normal
        The intercept, and then the weights, for the standardised features ``(X - mean_) / scale_``.
        Predictions average over this; ``coef_`` and ``intercept_`` are always the peak.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [7], [8], [9]], [0, 0, 0, 1, 1, 1]
    >>> averaged = BayesianLogisticRegression(prior_sd=1).fit(X, y).predict_proba([[12]])
    >>> print(averaged.round(2), LogisticRegression().fit(X, y).predict_proba([[12]]).round(2))
    [[0.11 0.89]] [[0.06 0.94]]
    """

    prior_sd: float | None = None  # type: ignore[assignment]
    recentre: bool = True

    def fit(self, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the posterior. A row of weight 3 counts as three copies of that row."""
        training = Training.of(X, y, sample_weight)
        _require_two_classes_and_few_features(training)
        if self.prior_sd is None:
            fit = _highest_evidence(training)
        else:
            fit = _laplace(training, single("prior_sd", self.prior_sd, "positive"))
        centre = _best_centre(training, fit) if self.recentre else fit.peak
        self.prior_sd_, self.log_evidence_ = fit.prior_sd, fit.log_evidence
        covariance = stats.Covariance.from_cholesky(fit.root)
        self.posterior_ = stats.multivariate_normal(centre, covariance)
        self._root, self._per_sd = fit.root, training.moments.per_sd()
        self._keep(training, fit.peak[None])
        return self

    def _log_scores(self, X: TableLike) -> Array:
        X = as_numbers(self._like_training(X), gaps=False)
        scores = np.empty((len(X), 2))
        for rows in blocks(X):
            A = np.insert((X[rows] - self.mean_) * self._per_sd, 0, 1, axis=1)
            mean, variance = A @ self.posterior_.mean, np.sum((A @ self._root) ** 2, axis=1)
            lesser = _mean_logistic(-abs(mean), variance)  # the smaller one keeps its digits
            log_odds = np.sign(-mean) * special.logit(lesser)
            scores[rows] = np.column_stack([np.zeros(len(A)), log_odds])
        return scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class _Fit(NamedTuple):
    prior_sd: float
    log_evidence: float
    peak: Array
    root: Array  # lower triangular; root @ root.T is the covariance


def _laplace(training: Training, prior_sd: float, near: _Fit | None = None) -> _Fit:
    r"""Fit the Normal, starting from a ``near`` one if there is one, and estimate the evidence.

    .. math:: p(D) \approx p(D \mid \hat w) \, p(\hat w) \, (2 \pi)^{(d + 1) / 2} / \sqrt{\det K}
    """
    A, y, weights = training.design, training.targets[:, 1], training.weights
    hints = (near.peak, near.root.T) if near else ()
    w = most_probable_weights(training, prior_sd, *hints)[0]
    z = A @ w
    scaled = A * np.sqrt(weights * special.expit(z) * special.expit(-z))[:, None]
    K = scaled.T @ scaled + np.diag(training.prior_precision(prior_sd))
    root = _root_of_inverse(K)
    log_likelihood = weights @ special.log_expit((2 * y - 1) * z)
    log_prior = np.sum(-((w[1:] / prior_sd) ** 2) / 2 - np.log(prior_sd * np.sqrt(2 * np.pi)))
    log_volume = np.sum(np.log(np.sqrt(2 * np.pi) * root.diagonal()))
    return _Fit(prior_sd, float(log_likelihood + log_prior + log_volume), w, root)


def _highest_evidence(training: Training) -> _Fit:
    """Search for the best prior_sd, to within a few per cent."""
    best = _laplace(training, 1.0)

    def minus_log_evidence(log_sd: float) -> float:
        nonlocal best
        fit = _laplace(training, float(np.exp(log_sd)), near=best)
        best = max(best, fit, key=lambda each: each.log_evidence)
        return -fit.log_evidence

    bounds = np.log([NARROWEST, WIDEST])
    optimize.minimize_scalar(minus_log_evidence, bounds=bounds, options={"xatol": 0.05})
    return best


def _best_centre(training: Training, fit: _Fit) -> Array:
    r"""Slide the Normal to where the log posterior, averaged over it, is highest.

    .. math:: \sum_i (y_i - \bar q_i) \, x_i = K_0 w

    That is the peak's equation, with averaged probabilities in place of plug-in ones. The averages
    are found as in :func:`_mean_logistic`.
    """
    against = training.design * (1 - 2 * training.targets[:, 1:])  # log-odds of the wrong class
    precision, weights = training.prior_precision(fit.prior_sd), training.weights
    variance = np.sum((against @ fit.root) ** 2, axis=1)
    if np.average(variance, weights=weights) < SETTLED:
        return fit.peak
    k, share = _kolmogorov_grid()
    sd = np.sqrt(variance[:, None] + 4 * k**2)

    def loss_and_gradient(shift: Array) -> tuple[float, Array]:
        w = fit.peak + fit.root @ shift
        u = (against @ w)[:, None] / sd
        error = special.ndtr(u)
        surprise = sd * (u * error + np.exp(-(u**2) / 2) / np.sqrt(2 * np.pi))  # error's integral
        gradient = (weights * (error @ share)) @ against + precision * w
        return weights @ surprise @ share + precision @ w**2 / 2, gradient @ fit.root

    start, options = np.zeros_like(fit.peak), {"gtol": 1e-3}
    found = optimize.minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options
    )
    return fit.peak + fit.root @ found.x


def _root_of_inverse(K: Array) -> Array:
    """Return the Cholesky factor of K's inverse, which is that of K reversed, turned back."""
    try:
        return whitener(K[::-1, ::-1]).T[::-1, ::-1].copy()
    except ValueError:
        raise ValueError(
            "The posterior is flat in some direction, as when one feature repeats another and the "
            "prior is very wide. Use a smaller prior_sd."
        ) from None


def _mean_logistic(mean: Array, variance: Array) -> Array:
    r"""Average the logistic function over a Normal :math:`z` with this mean and variance.

    The logistic curve is itself an average of Normal distribution functions :math:`\Phi(z / 2k)`,
    with :math:`k` from Kolmogorov's distribution, and each of those has an exact average:

    .. math:: \mathbb{E}_k \, \Phi(m / \sqrt{s^2 + 4 k^2})
    """
    k, share = _kolmogorov_grid()
    each = special.ndtr(mean[:, None] / np.sqrt(variance[:, None] + 4 * k**2))
    return np.maximum(each @ share, 1e-300)  # so that its logarithm is finite


@cache
def _kolmogorov_grid() -> tuple[Array, Array]:
    k = np.geomspace(0.25, 12, 32)
    share = k * stats.kstwobign.pdf(k)  # the grid's spacing is proportional to k
    return k, share / share.sum()


def _require_two_classes_and_few_features(training: Training) -> None:
    if len(training.classes) != 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(training.classes)} class(es), "
            "and BayesianLogisticRegression needs two. For more, use LogisticRegression."
        )
    if (features := training.design.shape[1] - 1) > MOST_FEATURES:
        raise ValueError(
            f"X has {features:,} features, and BayesianLogisticRegression takes at most "
            f"{MOST_FEATURES:,}. Keep fewer, or use LogisticRegression."
        )
