"""Preparing a logistic regression: standardised features, and directions for its search."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from bayeslib._support.blocks import blocks
from bayeslib._support.centring import require_measurable
from bayeslib._support.features import as_numbers, as_table
from bayeslib._support.labels import as_weights, rows_by_class
from bayeslib._support.matrices import whitener
from bayeslib._support.types import Array, ArrayLike, Cells, Matrix, TableLike
from bayeslib.conjugate.moments import Moments


@dataclass(frozen=True, eq=False)
class Training:
    """Training data. The ``design`` is a column of ones, and then the standardised features."""

    design: Array
    targets: Array  # a column for each class: 1 in its rows, and 0 elsewhere
    weights: Array
    classes: np.ndarray
    moments: Moments
    table: Cells

    @classmethod
    def of(cls, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Self:
        table = as_table(X)
        X = as_numbers(table, gaps=False)
        weights = as_weights(sample_weight, len(X))
        groups = rows_by_class(y, weights)
        targets = np.zeros((len(X), len(groups)), order="F")
        for c, rows in enumerate(groups.values()):
            targets[rows, c] = 1

        moments = Moments.of(X, weights, diagonal=True)
        require_measurable(moments.mean, moments.covariance())
        design = np.ones((len(X), X.shape[1] + 1), order="F")
        for block in blocks(X):
            design[block, 1:] = (X[block] - moments.mean) * moments.per_sd()
        return cls(design, targets, weights, np.array(list(groups)), moments, table)

    def prior_precision(self, prior_sd: float) -> Array:
        """Return 0 for the intercept, whose prior is flat, and 1 / prior_sd² for each weight."""
        return np.append(0, np.full(self.design.shape[1] - 1, prior_sd**-2.0))


def round_basis(design: Array, weights: Array, precision: Array) -> Matrix:
    """Return directions along which the loss, where every p is 1/2, curves equally."""
    if design.shape[1] > min(len(design), 1000):  # finding them would cost more than they save
        size = design.shape[1]  # a small sparse matrix is far slower than a dense one
        return np.eye(size) if size < 300 else sparse.eye_array(size)
    curvature = np.diag(precision + 1e-10 * weights.sum())  # invertible, even with copied features
    for rows in blocks(design):
        scaled = design[rows] * np.sqrt(weights[rows, None] / 4)
        curvature += scaled.T @ scaled
    # Per row, so that the search's first step, which has length 1, is of about the right size.
    return whitener(curvature / weights.sum())
