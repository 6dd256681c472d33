"""Reading what has an entry for each class: a class prior, and a loss."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bayeslib._support.features import is_frame
from bayeslib._support.types import Array, ArrayLike
from bayeslib._support.validation import as_floats, as_probabilities

ByClass = ArrayLike | Mapping  # in the order of the classes, or keyed by label


def require_probabilities(class_prior: Any) -> None:
    """Refuse a class prior that is not a list of probabilities, before any class is known."""
    given = list(dict(class_prior).values()) if hasattr(class_prior, "keys") else class_prior
    prior = as_floats("class_prior", given)
    as_probabilities("class_prior", prior, (prior.size,), "one probability for each class")


def as_class_prior(class_prior: ByClass, classes: np.ndarray) -> Array:
    """Return the prior probabilities of ``classes``, which may be only some of those it names."""
    require_probabilities(class_prior)
    prior = np.array(_in_class_order("class_prior", class_prior, classes), float)
    if not prior.any():
        raise ValueError(f"class_prior is 0 for every class seen so far: {classes}.")
    return prior


def as_loss(loss: ByClass, classes: np.ndarray) -> Array:
    """Return the loss as a matrix, true classes by decisions."""
    rows = _in_class_order("loss", loss, classes)
    matrix = as_floats("loss", [_in_class_order("A row of loss", row, classes) for row in rows])
    if matrix.ndim != 2 or not np.isfinite(matrix).all():
        raise ValueError(f"loss[true][decided] must be finite numbers, not {loss!r}.")
    return matrix


def _in_class_order(name: str, values: Any, classes: np.ndarray) -> list:
    """Line up a dict keyed by label, or a sequence, with ``classes``."""
    labels = classes.tolist()
    if is_frame(values):
        values = values.to_dict("index")
    if hasattr(values, "keys"):
        if absent := [label for label in labels if label not in values]:
            raise ValueError(f"{name} has no entry for {absent}; the classes are {labels}.")
        return [values[label] for label in labels]
    if not hasattr(values, "__len__") or len(values) != len(labels):
        raise ValueError(f"{name} needs one entry for each of the classes {labels}: {values!r}.")
    return list(values)
