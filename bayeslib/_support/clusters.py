"""Where a mixture's EM starts: hard clusters, found without chance and whatever the units."""

import numpy as np

from bayeslib._support.types import Array
from bayeslib.conjugate.moments import Moments

Rows = tuple[Array, Array]  # some rows, and their weights
FIRST = 1024  # rows of a class are enough to show how its values were rounded


def joined(batches: list[Rows]) -> Rows:
    """Put batches of rows end to end, with each feature's values together in memory."""
    columns = np.concatenate([X.T for X, _ in batches], axis=1, dtype=float)
    return np.asfortranarray(columns.T), np.concatenate([weights for _, weights in batches])


def grid_steps(classes: list[Rows]) -> Array:
    """Return the least gap between each feature's values, in each class's first rows; 0 if none."""
    steps = np.diff(np.sort(np.concatenate([X[:FIRST] for X, _ in classes]), axis=0), axis=0)
    least = steps.min(axis=0, where=steps > 0, initial=np.inf)
    return np.where(least < np.inf, least, 0)


def first_clusters(rows: Rows, components: int) -> list[Moments]:
    """Cut the rows into hard clusters, from which EM can start."""
    clusters = [rows]
    for _ in range(components - 1):
        cuts = [_cut(*cluster) for cluster in clusters]
        best = int(np.argmax([gain for gain, _ in cuts]))
        clusters[best : best + 1] = cuts[best][1]
    return [Moments.of(*cluster) for cluster in clusters]


def _cut(X: Array, weights: Array) -> tuple[float, list[Rows]]:
    """Halve a cluster across its longest axis; return its scatter along that axis, and the halves.

    Standardising would make a feature with two clumps look no longer than one of pure noise. They
    differ in kurtosis - skewness² - 1, which is 2 for a Normal and 0 for two spikes, so that sets
    each feature's unit.
    """
    moments = Moments.of(X, weights)
    per_sd = moments.per_sd()
    z, shares = (X - moments.mean) * per_sd, weights / moments.count
    skewness = np.einsum("i,ij,ij,ij->j", shares, z, z, z)
    kurtosis = shares @ (z * z) ** 2
    stretch = 1 / np.sqrt(np.maximum(kurtosis - skewness**2 - 1, 0.1))
    lengths, axes = np.linalg.eigh(moments.scatter * np.outer(stretch * per_sd, stretch * per_sd))
    beyond = z @ (axes[:, -1] * stretch) > 1e-6  # not 0, for ties
    halves = [half for half in (~beyond, beyond) if half.any()]
    return lengths[-1], [(X.T.compress(half, axis=1).T, weights[half]) for half in halves]
