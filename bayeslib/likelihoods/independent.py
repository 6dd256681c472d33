"""Mixed feature types: a likelihood for each group of columns."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayeslib._support.parts import Parts, locate_parts, read_part
from bayeslib._support.types import Array, Cells
from bayeslib.likelihoods.base import Likelihood


@dataclass(eq=False)
class Independent(Likelihood[np.ndarray]):
    r"""Groups of columns that are independent within a class, so that log-likelihoods add.

    .. math:: \log p(x \mid c) = \sum_g \log p_g(x_g \mid c)

    Parameters
    ----------
    parts : list of (columns, likelihood)
        Columns are a name or position, a list of these, a slice or a boolean mask. No column may
        be in two parts. One that is in none is ignored, and left out of samples.

    Attributes
    ----------
    parts_ : list of (ndarray, Likelihood)
        The positions and the fitted likelihood of each part that has columns.

    Examples
    --------
    >>> import bayeslib as bl
    >>> X = [[1.0, "red"], [3.0, "red"], [5.0, "blue"], [7.0, None]]
    >>> mixed = bl.Independent([([0], bl.Gaussian("diagonal")), ([1], bl.Categorical())])
    >>> clf = bl.BayesClassifier(mixed).fit(X, ["a", "a", "b", "b"])
    >>> print(clf.predict_proba([[4.0, "red"]]).round(3))
    [[0.692 0.308]]
    """

    parts: list[tuple[Any, Likelihood]]
    parts_: list = field(init=False, repr=False)
    input_tags = ("allow_nan",)

    def read(self, X: Cells, fitting: bool) -> Parts:
        if fitting:  # the parts are copied, so that a refused batch leaves them as they were
            parts = self.parts_ if self.statistics_ else locate_parts(self.parts, X)
            self.parts_ = [(at, copy(part)) for at, part in parts]
        return Parts([read_part(X, at, part, fitting) for at, part in self.parts_], X.shape)

    def summarise(self, X: Parts, weights: Array) -> np.ndarray:  # type: ignore[override]
        pairs = zip(self.parts_, X.tables, strict=True)
        # In an array of objects, + adds each part's summary to its own.
        return np.fromiter((part.summarise(table, weights) for (_, part), table in pairs), object)

    def estimate(self, statistics: list[np.ndarray]) -> None:
        for g, (_, part) in enumerate(self.parts_):
            part.statistics_ = self.by_label(summaries[g] for summaries in statistics)
            part.estimate(list(part.statistics_.values()))

    def log_density(self, X: Parts) -> Array:  # type: ignore[override]
        pairs = zip(self.parts_, X.tables, strict=True)
        return np.sum([part.log_density(table) for (_, part), table in pairs], axis=0)

    def sample(self, c: int, size: int, rng: np.random.Generator) -> np.ndarray:
        draws = np.hstack([part.sample(c, size, rng) for _, part in self.parts_])
        return draws[:, np.argsort(np.concatenate([at for at, _ in self.parts_]))]
