"""The two kinds of answer, masses and a density, with their summaries."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import entr

from bayeslib._support.types import ArrayLike, Seed, Size
from bayeslib._support.validation import as_points, as_size
from bayeslib.max_entropy.constraints import Constraints
from bayeslib.max_entropy.quadrature import place, weights


@dataclass(frozen=True, eq=False)
class MaxentMasses:
    """What :func:`~bayeslib.maxent` returns for a finite set.

    Attributes
    ----------
    values, probabilities : ndarray
        The values in increasing order, and the probability of each.
    multipliers : ndarray
        One for each constraint. Those that force a probability to zero are infinite.
    """

    values: np.ndarray
    probabilities: np.ndarray
    multipliers: np.ndarray

    def pmf(self, x: ArrayLike) -> np.ndarray:
        """The probability of ``x``, which is 0 unless it is one of the values."""
        x = as_points(x)
        index = np.searchsorted(self.values[:-1], x)
        return self.probabilities[index] * (self.values[index] == x)

    def cdf(self, x: ArrayLike) -> np.ndarray:
        """The probability of a value no greater than ``x``."""
        below = np.append(0, self.probabilities.cumsum())
        return below[np.searchsorted(self.values, as_points(x), side="right")] / below[-1]

    def mean(self) -> float:
        """The mean."""
        return float(self.probabilities @ self.values)

    def var(self) -> float:
        """The variance."""
        return float(self.probabilities @ (self.values - self.mean()) ** 2)

    def entropy(self) -> float:
        r""":math:`-\sum_i p_i \log p_i`, in nats."""
        return float(entr(self.probabilities).sum())

    def rvs(self, size: Size = None, random_state: Seed = None) -> np.ndarray:
        """Random draws."""
        rng = np.random.default_rng(random_state)
        return rng.choice(self.values, as_size(size), p=self.probabilities)


@dataclass(frozen=True, eq=False)
class MaxentDensity:
    """What :func:`~bayeslib.maxent` returns for a range.

    Attributes
    ----------
    bounds : (float, float)
        The range, outside which the density is 0.
    multipliers : ndarray
        One for each constraint.
    """

    bounds: tuple[float, float]
    multipliers: np.ndarray
    _constraints: Constraints = field(repr=False)
    _log_z: float = field(repr=False)
    _origin: float = field(repr=False)
    _edges: np.ndarray = field(repr=False)  # of the panels, as offsets from the origin

    @np.errstate(all="ignore")
    def _height(self, offset: np.ndarray) -> np.ndarray:
        score = self._constraints.gaps(offset, self._origin) @ self.multipliers
        return np.exp(np.where(np.isnan(score), -np.inf, score) - self._log_z)

    def _masses(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        width = weights(left, right)
        return width * np.where(width > 0, self._height(place(left, right)), 0)

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nodes, their probabilities, and the probability below each edge."""
        left, right = self._edges[:-1], self._edges[1:]
        p = self._masses(left, right)
        return place(left, right), p, np.append(0, p.sum(axis=1).cumsum())

    def _below(self, offset: np.ndarray) -> np.ndarray:
        panel = np.searchsorted(self._edges, offset, side="right") - 1
        return self._table[2][panel] + self._masses(self._edges[panel], offset).sum(axis=-1)

    @np.errstate(over="ignore")  # a variance beyond 1e308 is infinite
    def _moment(self, centre: float, power: int) -> float:
        nodes, p, _ = self._table
        terms = (p * np.where(p > 0, nodes - centre, 0) ** power).sum(axis=1)
        if abs(terms[[0, -1]][np.isinf(self.bounds)]).sum() > 1e-10 * abs(terms).sum():
            raise ValueError("The tails are so heavy that this moment is infinite, or nearly so.")
        return float(terms.sum() / p.sum())

    def pdf(self, x: ArrayLike) -> np.ndarray:
        """The density at ``x``."""
        offset = as_points(x) - self._origin
        inside = offset.clip(self._edges[0], self._edges[-1])
        return np.where(offset == inside, self._height(inside), 0)[()]

    def cdf(self, x: ArrayLike) -> np.ndarray:
        """The probability of a value no greater than ``x``."""
        inside = np.clip(as_points(x) - self._origin, self._edges[0], self._edges[-1])
        return np.minimum(self._below(inside) / self._table[2][-1], 1)

    def mean(self) -> float:
        """The mean. A ``ValueError`` says if the tails are too heavy to have one."""
        return self._origin + self._moment(0, 1)

    def var(self) -> float:
        """The variance. A ``ValueError`` says if the tails are too heavy to have one."""
        return self._moment(self._moment(0, 1), 2)

    def entropy(self) -> float:
        r""":math:`-\int p(x) \log p(x)\,dx`, in nats."""
        return float(self._log_z)

    def rvs(self, size: Size = None, random_state: Seed = None) -> np.ndarray:
        """Random draws, made by solving ``cdf(x) = u`` for uniform ``u``."""
        nodes, p, below = self._table
        u = np.random.default_rng(random_state).uniform(0, below[-1], as_size(size))
        panel = np.searchsorted(below, u, side="right") - 1
        x = np.interp(u, p.cumsum() - p.ravel() / 2, nodes.ravel())
        for _ in range(3):  # Newton's method, from a close guess
            x = x.clip(self._edges[panel], self._edges[panel + 1])
            x = x - (self._below(x) - u) / np.maximum(self._height(x), 1e-300)
        return self._origin + x.clip(self._edges[panel], self._edges[panel + 1])
