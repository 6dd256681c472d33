"""Two ways to score the settings of ``PooledT``: the evidence, and leave-one-out."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayeslib._support.matrices import whitener
from bayeslib._support.types import Array, Numbers
from bayeslib.bayes_rule import normalise
from bayeslib.conjugate.moments import Moments
from bayeslib.conjugate.multivariate_t import t_log_density
from bayeslib.likelihoods.pooling import log_evidence
from bayeslib.likelihoods.student_t import df_and_scale

Samples = list[tuple[Array, Array]]  # some rows of each class, and their weights
SURPRISE = 5  # the most that one row adds to the capped loss


class Losses(NamedTuple):
    """The mean surprise of the rows left out, for each setting tried."""

    labels: Array  # -log p(c | x)
    capped: Array  # the same, but so that a few wild rows cannot decide it
    joint: Array  # -log p(c, x) along the rotated axes, which judges the fit to the features too


class Rotated:
    """A class along axes that make T the identity and its scatter S diagonal.

    There s T + S is diagonal for every strength s, so trying many costs little more than one.
    """

    def __init__(self, moments: Moments, W: Array) -> None:
        eigenvalues, axes = np.linalg.eigh(W @ moments.scatter @ W.T)
        self.count, self.mean = moments.count, moments.mean
        self.eigenvalues, self.rotation = eigenvalues.clip(0), W.T @ axes

    def log_density(self, s: Array, max_df: Array, X: Array, out: Numbers = 0.0) -> Array:
        r"""Score rows, settings by rows, each with the weight ``out`` of it left out of the class.

        Leaving out a row at :math:`\delta` from the mean moves the mean away, so that the row is
        at :math:`g \delta` with :math:`g = N / (N - \text{out})`. It takes
        :math:`\text{out}\, g\, \delta \delta^\top` from the scatter, a change of rank one.
        """
        scatter, d = s[:, None] + self.eigenvalues, len(self.mean)
        distance = (1 / scatter) @ ((X - self.mean) @ self.rotation).T ** 2
        log_det = np.log(scatter).sum(axis=1, keepdims=True)
        N = self.count - out
        if np.any(out):
            g = self.count / N
            left = np.maximum(1 - out * g * distance, 1e-15)  # the share of the determinant
            distance, log_det = g**2 * distance / left, log_det + np.log(left)
        df, scale = df_and_scale(N, s[:, None], max_df[:, None])
        return t_log_density(df, distance / scale, log_det + d * np.log(scale), d)


@dataclass
class Pool:
    """The classes, and a covariance ``T`` for their prior to expect."""

    classes: list[Moments]
    T: Array
    shrinkage: float
    narrow: bool = False  # whether very wide classes were narrowed first

    @cached_property
    def rotated(self) -> list[Rotated]:
        """The classes, each along its own axes."""
        W = whitener(self.T)
        return [Rotated(moments, W) for moments in self.classes]

    def log_evidence(self, s: Array) -> Array:
        """Return the log evidence of each strength. The last term undoes the change of axes."""
        N = [max(c.count - 1, 0) for c in self.rotated]  # each class spends a row on its mean
        each = [log_evidence(s, n, c.eigenvalues) for n, c in zip(N, self.rotated, strict=True)]
        return np.sum(each, axis=0) - sum(N) / 2 * np.linalg.slogdet(self.T).logabsdet

    def leave_one_out(self, s: Numbers, max_df: Numbers, samples: Samples) -> Losses:
        """Score several ``s``, or several ``max_df``, on a sample of every class, row by row."""
        s, max_df = np.atleast_1d(s, max_df)
        X, total = np.concatenate([rows for rows, _ in samples]), sum(c.count for c in self.rotated)
        log_joint = np.array(
            [np.log(c.count / total) + c.log_density(s, max_df, X) for c in self.rotated]
        )
        losses, start = np.zeros((3, log_joint.shape[1])), 0
        for k, (own, (rows, weights)) in enumerate(zip(self.rotated, samples, strict=True)):
            scores, start = log_joint[:, :, start : start + len(rows)], start + len(rows)
            out = np.minimum(weights, 1)  # a row of weight 3 is three rows, of which one goes
            out = out[:1] if np.ptp(out) == 0 else out  # then one gamma function serves them all
            if own.count > 1.5 * out.max():  # or else little or nothing of the class would be left
                scores[k] = np.log(own.count / total) + own.log_density(s, max_df, rows, out)
                surprise = normalise(np.moveaxis(scores, 0, -1))[1] - scores[k]
                each = np.array([surprise, np.minimum(surprise, SURPRISE), -scores[k]])
                losses += own.count / total * (each @ weights) / weights.sum()
        return Losses(*losses.round(9))  # rounding error must not break a tie
