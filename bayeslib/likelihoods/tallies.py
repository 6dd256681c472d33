"""The sufficient statistics of a categorical feature, and how those of two batches combine."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, repeat
from numbers import Real
from typing import Any

import numpy as np

from bayeslib.labels import encode
from bayeslib.validation import is_missing

UNSEEN = -1  # the position of a level that is not in a tally; as an index, the last


@dataclass(frozen=True, eq=False)
class Tally:
    """How often each class shows each level: ``counts`` is ``labels`` by ``levels``."""

    labels: list
    levels: list
    counts: np.ndarray

    @classmethod
    def of(cls, column: np.ndarray, labels: list, classes: np.ndarray, weights: Any) -> "Tally":
        """Count a column, given the position in ``labels`` of each row's class."""
        levels, codes = encode(column)
        cells = np.bincount(classes * len(levels) + codes, weights, len(labels) * len(levels))
        counts = cells.reshape(len(labels), -1)
        occurs: Any = counts.any(axis=0)
        seen = list(compress(levels, occurs.tolist()))
        if column.dtype.kind in "biu":  # in order already, and never missing
            return cls(labels, seen, counts.compress(occurs, axis=1))
        seen = _sorted([level for level in seen if not is_missing(level)])
        return cls(labels, seen, counts.take(cls(labels, levels, counts).find(seen), axis=1))

    def __add__(self, other: "Tally") -> "Tally":
        labels = sorted({*self.labels, *other.labels})
        levels = _sorted({*self.levels, *other.levels})
        both = Tally(labels, levels, np.zeros((len(labels), len(levels))))
        for part in (self, other):
            rows = np.array([labels.index(label) for label in part.labels])
            both.counts[rows[:, None], both.find(part.levels)] += part.counts
        return both

    def find(self, levels: list) -> np.ndarray:
        """Return the position of each level, or ``UNSEEN``."""
        return np.fromiter(map(self._positions.get, levels, repeat(UNSEEN)), np.intp, len(levels))

    @cached_property
    def _positions(self) -> dict:
        return dict(zip(self.levels, range(len(self.levels)), strict=True))


def _sorted(levels: list | set) -> list:
    """Sort levels; if they are of several kinds, numbers come first and the rest go by spelling."""
    try:
        return sorted(levels)
    except TypeError:
        return sorted(levels, key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))
