"""Checks on what a sampler is given: its density, gradient and starts, and draws to diagnose."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslib._support.types import Array
from bayeslib._support.validation import checked


def checked_density(log_density: Callable[[Array], Any]) -> Callable[..., float]:
    """Return ``log_density``, made to refuse NaN except where a ``wild`` path has overflowed."""

    def log_f(theta: Array, wild: bool = False) -> float:
        value = np.asarray(log_density(theta), dtype=float)
        if value.size != 1:
            raise ValueError(f"log_density must return one number; got shape {value.shape}.")
        if (height := value.item()) < np.inf:
            return height
        if wild:
            return -np.inf
        raise ValueError(
            f"log_density returned {height} at {_brief(theta)}. It must return a finite number, "
            "or -np.inf where the parameters are impossible."
        )

    return log_f


def require_gradient(gradient: Callable, log_f: Callable, theta: Array) -> None:
    """Refuse a gradient that is not one finite number a parameter, where the density is not 0."""
    if log_f(theta) == -np.inf:
        return
    slopes = np.atleast_1d(gradient(theta))
    if slopes.shape != theta.shape or not np.isfinite(slopes).all():
        raise ValueError(
            f"gradient must return a finite slope for each of the {len(theta)} parameters; "
            f"at {_brief(theta)} it returned {_brief(slopes)}."
        )


def as_starts(starts: Any, log_f: Callable, gradient: Callable | None = None) -> Array:
    """Return a row for each chain, each of them a point from which a chain can set out."""
    points = np.atleast_1d(checked("starts", starts, "finite"))
    points = points[:, None] if points.ndim == 1 else points
    if points.ndim != 2 or len(np.unique(points, axis=0)) < 2:
        raise ValueError(
            "starts needs a row for each chain, and two or more rows that differ, since only "
            f"chains from different places can be compared; got {_brief(points)}."
        )
    for chain, theta in enumerate(points):
        try:
            height = log_f(theta)
        except IndexError as error:
            raise ValueError(
                f"log_density wants more parameters than the {len(theta)} in each start. "
                "Give starts a row for each chain and a column for each parameter."
            ) from error
        if height == -np.inf:
            raise ValueError(
                f"The density is zero at the start of chain {chain}, {_brief(theta)}. "
                "Start each chain at parameters that are possible."
            )
        if gradient is not None:
            require_gradient(gradient, log_f, theta)
    return points


def as_chains(draws: Any) -> Array:
    """Return draws with shape (chains, draws) or (chains, draws, parameters)."""
    array = checked("draws", draws, "finite")
    if np.ndim(array) not in (2, 3) or len(array) < 2 or array.shape[1] < max(len(array), 4):
        raise ValueError(
            "draws needs shape (chains, draws) or (chains, draws, parameters), with 2 or more "
            f"chains, 4 or more draws, and no more chains than draws; got {np.shape(array)}."
        )
    return array


def _brief(values: Array) -> str:
    return np.array2string(values, precision=4, threshold=8)
