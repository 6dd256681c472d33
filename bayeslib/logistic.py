"""Logistic regression: the discriminative contrast to the Bayes classifier."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from bayeslib._support.design import Training, round_basis
from bayeslib._support.estimator import Classifier
from bayeslib._support.features import as_numbers
from bayeslib._support.types import Array, ArrayLike, Matrix, Numbers, TableLike
from bayeslib._support.validation import single
from bayeslib.bayes_rule import normalise


@dataclass(eq=False)
class LogisticRegression(Classifier):
    r"""Model :math:`p(c \mid x)` directly, with the most probable (MAP) weights.

    .. math:: p(c \mid x) \propto \exp(w_c^\top x + w_{c0})

    With two classes the first scores 0, so that :math:`w^\top x + w_0` is the log odds of the
    second. Missing values are refused: there is no model of :math:`x` to marginalise them with.

    Parameters
    ----------
    prior_sd : float
        The standard deviation of the Normal prior on each weight of the standardised features.
        The intercepts have a flat prior. scikit-learn's ``C`` is ``prior_sd ** 2``.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    coef_ : ndarray
        The weights, in the features' own units: one row for two classes, else one for each class.
    intercept_ : ndarray
        The intercept for each row of ``coef_``.
    mean_, scale_ : ndarray
        Each feature's training mean and standard deviation. The prior is on ``coef_ * scale_``.

    Examples
    --------
    >>> model = LogisticRegression().fit([[1], [2], [3], [7], [8], [9]], [0, 0, 0, 1, 1, 1])
    >>> print(model.coef_.round(3), model.intercept_.round(3), model.predict_proba([[5]]).round(3))
    [[0.406]] [-2.028] [[0.5 0.5]]
    """

    prior_sd: float = 1

    def fit(self, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the MAP weights. A row of weight 3 counts as three copies of that row."""
        prior_sd = single("prior_sd", self.prior_sd, "positive")
        training = Training.of(X, y, sample_weight)
        self._keep(training, most_probable_weights(training, prior_sd))
        return self

    def _keep(self, training: Training, W: Array) -> None:
        """Record weights found for the standardised features, in the features' own units."""
        self.mean_, self.scale_ = training.moments.mean, np.sqrt(training.moments.covariance())
        self.coef_ = W[:, 1:] * training.moments.per_sd()
        self.intercept_ = W[:, 0] - self.coef_ @ self.mean_
        self.classes_ = training.classes
        self._remember_columns(training.table)

    def _log_scores(self, X: TableLike) -> Array:
        X = as_numbers(self._like_training(X), gaps=False)
        return _scores(X, self.coef_, len(self.classes_), self.intercept_)


def _scores(X: Array, W: Array, classes: int, intercept: Numbers = 0) -> Array:
    """Return a linear score for each class; with two classes the first is 0."""
    scores = np.zeros((len(X), classes), order="F")
    scores[:, -len(W) :] = (W @ X.T).T + intercept
    return scores


def most_probable_weights(
    training: Training, prior_sd: float, guess: Numbers = 0, basis: Matrix | None = None
) -> Array:
    """Minimise the negative log posterior. Each row of the result starts with its intercept.

    The search sets out from ``guess``, and is quickest if the loss curves equally along the rows
    of ``basis``.
    """
    design, targets, classes = training.design, training.targets, len(training.classes)
    free = 1 if classes == 2 else classes
    unit = min(training.weights.sum(), 1)  # tiny sample weights would make the loss look settled
    weights, precision = training.weights / unit, training.prior_precision(prior_sd) / unit
    if basis is None:
        basis = round_basis(design, weights, precision)

    def loss_and_gradient(coordinates: Array) -> tuple[float, Array]:
        W = guess + coordinates.reshape(free, -1) @ basis
        scores = _scores(design, W, classes)
        p, log_total = normalise(scores)
        surprise = log_total - np.einsum("ij,ij->i", scores, targets)
        # np.sum rounds less than @ does, and the search stalls on a loss that is noisy.
        loss = np.sum(weights * surprise) + np.sum(precision * W**2) / 2
        gradient = ((p - targets).T[-free:] * weights) @ design + precision * W
        return loss, (gradient @ basis.T).ravel()

    start = np.zeros(free * design.shape[1])
    options = {"ftol": 1e-14, "gtol": 1e-9}
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    if found.status == 1:
        raise ValueError("The search for the weights did not converge; use a smaller prior_sd.")
    return guess + found.x.reshape(free, -1) @ basis
