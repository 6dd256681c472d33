"""Scores of a classifier on held-out cases, as derived in chapter 7.

``y`` holds the true labels and ``decided`` the result of ``predict``. ``probabilities`` is the
result of ``predict_proba``, and ``classes`` (the classifier's ``classes_``) names its columns.
"""

import numpy as np

from bayeslib._support.forecasts import as_decisions, as_edges, as_events, as_forecasts
from bayeslib._support.types import Array, ArrayLike, Positions
from bayeslib._support.validation import as_floats


def confusion_matrix(
    y: ArrayLike, decided: ArrayLike, classes: ArrayLike | None = None
) -> np.ndarray:
    """Count the cases by true class (rows) and decision (columns), like a loss matrix.

    The order is that of ``classes``; by default, all the labels that occur, sorted.

    Examples
    --------
    >>> print(confusion_matrix(["a", "a", "a", "b"], ["a", "a", "b", "b"]))
    [[2 1]
     [0 1]]
    """
    row, column, size = as_decisions(y, decided, classes)
    return np.bincount(row * size + column, minlength=size**2).reshape(size, size)


def balanced_accuracy(y: ArrayLike, decided: ArrayLike) -> float:
    r"""Average the recalls of the classes in ``y``, so that a rare class counts as much as any.

    .. math:: \frac{1}{C} \sum_c \frac{\text{right decisions in class } c}{N_c}

    Examples
    --------
    >>> balanced_accuracy(["a", "a", "a", "b"], ["a", "a", "a", "a"])
    0.5
    """
    counts = confusion_matrix(y, decided)
    sizes = counts.sum(axis=1)
    return float(np.mean(counts.diagonal()[sizes > 0] / sizes[sizes > 0]))


def log_loss(
    y: ArrayLike, probabilities: ArrayLike, classes: ArrayLike, *, log: bool = False
) -> float:
    r"""Average the surprise at the true class, in nats. Lower is better.

    .. math:: -\frac{1}{N} \sum_i \log p(y_i \mid x_i)

    Nothing is clipped: a true class of probability 0 costs infinity. To score probabilities so
    small that they round to 0, pass the result of ``predict_log_proba`` with ``log=True``.

    Examples
    --------
    >>> round(log_loss(["a", "b"], [[0.9, 0.1], [0.4, 0.6]], ["a", "b"]), 4)
    0.3081
    """
    given = as_floats("probabilities", probabilities)
    with np.errstate(divide="ignore", over="ignore"):
        truth, p = as_forecasts(y, np.exp(given) if log else given, classes)
        log_p = given[truth] if log else np.log(p[truth])
    return float(np.mean(0 - log_p))  # a bare minus would print 0 as -0


def brier_score(y: ArrayLike, probabilities: ArrayLike, classes: ArrayLike) -> float:
    r"""Average the squared error of the probabilities. Lower is better.

    .. math:: \frac{1}{N} \sum_i \sum_c \big(p(c \mid x_i) - [y_i = c]\big)^2

    With two classes the two terms are equal and, as is usual, only one is counted.

    Examples
    --------
    >>> round(brier_score(["a", "b"], [[0.9, 0.1], [0.4, 0.6]], ["a", "b"]), 4)
    0.085
    """
    truth, p = as_forecasts(y, probabilities, classes)
    return float(np.sum((p - truth) ** 2) / len(p) / (2 if np.size(classes) == 2 else 1))


def reliability_bins(
    happened: ArrayLike, probability: ArrayLike, bins: ArrayLike = 10
) -> tuple[Array, Array, Positions]:
    """Group forecasts of an event by their probability, to compare them with what happened.

    Parameters
    ----------
    happened : array of bool
        Whether the event happened in each case, such as ``y == "ill"`` or ``y == decided``.
    probability : array
        The probability that each case gave to the event.
    bins : int or array
        The number of equal bins, up to a million, or their edges from 0 to 1. A bin includes its
        upper edge.

    Returns
    -------
    stated, observed, cases : ndarray
        For each bin that is not empty: the mean probability, the share of its cases in which the
        event happened, and their number. Calibrated forecasts have ``observed`` near ``stated``.

    Examples
    --------
    >>> print(*reliability_bins([0, 0, 1, 0, 1], [0.1, 0.3, 0.7, 0.8, 0.9], bins=2))
    [0.2 0.8] [0.         0.66666667] [2 3]
    """
    happened, p = as_events(happened, probability)
    bin_of_case = as_edges(bins)[1:-1].searchsorted(p)
    _, index, cases = np.unique(bin_of_case, return_inverse=True, return_counts=True)
    return np.bincount(index, p) / cases, np.bincount(index, happened) / cases, cases
