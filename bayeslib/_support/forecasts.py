"""Reading what a score is given: true labels, with decisions or probabilities."""

import numpy as np

from bayeslib._support.labels import rows_by_class, sort_labels
from bayeslib._support.types import Array, ArrayLike, Label, Mask, Positions
from bayeslib._support.validation import as_array, as_probabilities, checked, observations


def as_forecasts(y: ArrayLike, probabilities: ArrayLike, classes: ArrayLike) -> tuple[Mask, Array]:
    """Return two tables of cases by classes: whether it is the true class, and its probability."""
    truth = _positions(_rows(y), classes)[:, None] == np.arange(np.size(classes))
    why = "as from predict_proba(X)"
    return truth, as_probabilities("probabilities", probabilities, truth.shape, why, slack=1e-5)


def as_decisions(
    y: ArrayLike, decided: ArrayLike, classes: ArrayLike | None
) -> tuple[Positions, Positions, int]:
    """Return the truths and decisions as positions among the classes, and the number of those."""
    truth, cases = _rows(y), np.size(y)
    if as_array("decided", decided).shape not in [(cases,), (cases, 1)]:
        raise ValueError(f"decided needs one label for each of y's {cases}, as from predict(X).")
    decisions = _rows(decided)
    classes = sort_labels(truth | decisions) if classes is None else classes
    return _positions(truth, classes), _positions(decisions, classes), np.size(classes)


def as_events(happened: ArrayLike, probability: ArrayLike) -> tuple[Mask, Array]:
    """Return whether each event happened, and its probability."""
    happened = as_array("happened", happened)
    p = checked("probability", probability, "between 0 and 1, give or take rounding")
    if p.ndim != 1 or happened.shape != p.shape or not set(happened.tolist()) <= {0, 1}:
        raise ValueError(
            "Give one True or False and one probability for each case, such as y == classes[1] "
            f"and predict_proba(X)[:, 1], not {happened.dtype} {happened.shape} and {p.shape}."
        )
    return happened == 1, p


def as_edges(bins: ArrayLike) -> Array:
    """Return the edges of the bins, given those or their number."""
    edges = observations("bins", bins, "0 or more", most=1e6)
    if np.ndim(bins) == 0:
        edges = np.arange(edges[0] + 1) / max(edges[0], 1)
    if edges.size < 2 or edges[0] != 0 or edges[-1] != 1 or not np.all(np.diff(edges) > 0):
        raise ValueError(f"bins must be a count, or edges that rise from 0 to 1, not {bins!r}.")
    return edges


def _rows(labels: ArrayLike) -> dict[Label, Positions]:
    labels = as_array("y", labels)
    if labels.ndim == 0 or len(labels) == 0:
        raise ValueError(f"y must list a label for each case, and not be empty; got {labels}.")
    return rows_by_class(labels, np.ones(len(labels)))


def _positions(groups: dict[Label, Positions], classes: ArrayLike) -> np.ndarray:
    """Return the position in ``classes`` of each case's label."""
    names = np.ravel(classes).tolist()
    positions = np.empty(sum(map(len, groups.values())), int)
    for label, rows in groups.items():
        if names.count(label) != 1:
            raise ValueError(f"classes must name the label {label!r} once, but is {names}.")
        positions[rows] = names.index(label)
    return positions
