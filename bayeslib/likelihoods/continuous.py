"""What the likelihoods for measurements share: which features to use, and their usual spread."""

import numpy as np

from bayeslib._support.centring import require_measurable, share
from bayeslib._support.features import as_numbers, name_rows
from bayeslib._support.redundancy import Redundancy, find_redundancy
from bayeslib._support.types import Array, Cells
from bayeslib.conjugate.moments import Moments
from bayeslib.likelihoods.base import Likelihood, Summary
from bayeslib.likelihoods.pooling import capped_variances, usual_spread, varies

FEW = 5  # this many values, or fewer, say little about a variance


class Continuous(Likelihood[Summary]):
    """A likelihood for measurements, whose answers do not depend on their units."""

    _redundancy: Redundancy | None = None

    @property
    def diagonal(self) -> bool:
        """Whether the features are independent within a class."""
        return False

    def read(self, X: Cells, fitting: bool) -> Array:
        X = as_numbers(X)
        if fitting and not self.diagonal and np.isnan(X.min()):
            raise ValueError(
                f"{self!r} cannot learn correlations from incomplete rows, and X has missing "
                f"values (NaN) in {name_rows(np.flatnonzero(np.isnan(X).any(axis=1)))}. "
                "Drop those rows, or use Gaussian('diagonal'), which allows gaps."
            )
        return self._redundancy.fill(X) if self._redundancy and np.isnan(X.min()) else X

    def measure_features(self, classes: list[Moments]) -> tuple[Array, Array]:
        """Set the features' ``spread_`` and ``used_``; return the means and capped variances."""
        counts, gaps = _table([m.count for m in classes]), _table([m.gaps for m in classes])
        means, total = np.array([m.mean for m in classes]), counts.sum(axis=0)
        variances = share(np.array([m.squares() for m in classes]), counts)
        origin = means[counts.argmax(axis=0), range(means.shape[1])]  # keeps a constant exact
        centre = origin + share((counts * (means - origin)).sum(axis=0), total)
        overall = share((counts * (variances + (means - centre) ** 2)).sum(axis=0), total)
        require_measurable(centre, overall)

        variances = capped_variances(counts, means, variances)
        self.spread_ = usual_spread(counts, variances, overall)
        hardly_seen = (counts <= np.minimum(gaps, FEW)).any(axis=0)
        used = varies(self.spread_, centre[None]) & ~hardly_seen
        self._redundancy = None if self.diagonal else find_redundancy(classes, used, self.spread_)
        self.used_ = self._redundancy.kept if self._redundancy else used
        return np.where(counts, means, centre), variances

    def floored(self, covariance: Array) -> Array:
        """Raise the variances by a billionth, so that a class that lies flat has a density."""
        # Rounding errors grow with a class's own variance, which may far exceed the spread.
        return covariance + np.diag(1e-9 * np.maximum(self.spread_, covariance.diagonal()))

    def noise(self, covariance: Array, size: int, rng: np.random.Generator) -> Array:
        """Draw rows from a Normal with mean 0. Features that are not used follow from the rest."""
        L = np.linalg.cholesky(covariance[self.used_][:, self.used_])
        noise = rng.standard_normal((size, len(L))) @ L.T
        if self._redundancy:
            return self._redundancy.expand(noise)
        return noise @ np.eye(len(self.used_))[self.used_]


def _table(counts: list) -> Array:
    """Stack the classes' counts, each a single number or one for each feature."""
    if all(isinstance(count, float) for count in counts):
        return np.array(counts)[:, None]
    return np.array(np.broadcast_arrays(*counts))
