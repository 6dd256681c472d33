"""Reading and checking what goes with the rows: labels and weights."""

from collections.abc import Iterable

import numpy as np

from bayeslib._support.features import name_rows
from bayeslib._support.types import Array, ArrayLike, Label, Positions
from bayeslib._support.validation import MOST, SMALLEST, as_array, is_missing, shaped, single


def encode(values: np.ndarray) -> tuple[list, np.ndarray]:
    """Return ``levels`` and ``codes`` such that ``values[i]`` is ``levels[codes[i]]``.

    Small whole numbers serve as their own codes, so some of the levels may not occur.
    """
    if values.dtype.kind in "biuf":
        values = np.ascontiguousarray(values)  # a column of a table is slow to read many times
        if 0 <= values.min() <= (largest := float(values.max())) < max(256, len(values)):
            codes = values.astype(np.intp, copy=False)
            if values.dtype.kind != "f" or np.array_equal(codes, values):
                return np.arange(largest + 1).astype(values.dtype).tolist(), codes
        distinct = np.unique(values)
        return distinct.tolist(), np.searchsorted(distinct, values)
    cells = values.tolist()
    try:
        code = {level: i for i, level in enumerate(dict.fromkeys(cells))}
    except TypeError as error:
        raise TypeError(f"A label or level must be a string or a number ({error}).") from error
    return list(code), np.fromiter(map(code.__getitem__, cells), np.intp, len(cells))


def as_labels(y: ArrayLike, rows: int) -> np.ndarray:
    """Check that there is one label for each row."""
    if y is None:
        raise ValueError("A classifier requires y to be passed, but the target y is None.")
    labels = as_array("y", y)
    if labels.shape not in [(rows,), (rows, 1)]:
        raise ValueError(f"y needs one label for each of X's {rows} rows, not {labels.shape}.")
    return labels.ravel()


def as_weights(sample_weight: ArrayLike | None, rows: int) -> Array:
    """Check that there is one weight for each row; the default is 1."""
    if sample_weight is None:
        return np.ones(rows)
    weights = shaped("sample_weight", sample_weight, "0 or more", (rows,), "one for each row")
    weights = np.where(weights < SMALLEST, 0, weights)
    if not weights.any():
        raise ValueError("Every sample_weight is zero, or below 1e-50; some row must count.")
    single("The total of sample_weight", weights.sum(), "positive", MOST)
    return weights


def rows_by_class(y: ArrayLike, weights: Array) -> dict[Label, Positions]:
    """Map each label, in sorted order, to the positions of its rows. Weight 0 drops a row."""
    levels, codes = encode(as_labels(y, len(weights)))
    # NumPy sorts narrow integers in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(len(levels))), kind="stable")
    sizes = np.bincount(codes)
    ends = sizes.cumsum()
    groups = {levels[k]: order[ends[k] - sizes[k] : ends[k]] for k in np.flatnonzero(sizes)}
    if unlabelled := [rows for label, rows in groups.items() if is_missing(label)]:
        rows = name_rows(np.sort(np.concatenate(unlabelled)))
        raise ValueError(f"y has no label (NaN, None or '') in {rows}. Drop the unlabelled rows.")
    for label in groups:
        _check_label(label)
    if not weights.all():
        groups = {label: rows[weights[rows] > 0] for label, rows in groups.items()}
    return {label: groups[label] for label in sort_labels(groups) if groups[label].size}


def _check_label(label: Label) -> None:
    if isinstance(label, tuple):
        raise ValueError(f"y has {label}. Labels are whole numbers or strings; join the parts.")
    if isinstance(label, float) and not label.is_integer():
        raise ValueError(
            f"y looks continuous: it has {label}. Labels are whole numbers or strings; "
            "if these are classes, pass y.astype(str)."
        )


def require_classes(classes: ArrayLike, y: ArrayLike) -> None:
    """Refuse a list of classes that is something else: most likely weights, given by position."""
    listed, labels = as_array("classes", classes).ravel(), as_array("y", y).ravel()
    names = listed.tolist()
    valid = len(set(names)) == len(names) and set(names) >= set(labels.tolist())
    if len(listed) == len(labels) and listed.dtype.kind in "biuf":  # as weights would be
        floats_for_integers = listed.dtype.kind == "f" and labels.dtype.kind in "biu"
        valid = valid and names == sorted(names) and not floats_for_integers
    if not valid or any(isinstance(name, float) and not name.is_integer() for name in names):
        raise ValueError(
            "classes must list each label once, in order and as y has them. To give weights, "
            "write partial_fit(X, y, sample_weight=...)."
        )


def sort_labels(labels: Iterable) -> list:
    """Put labels in the order of ``classes_``."""
    try:
        return sorted(labels)
    except TypeError as error:
        raise ValueError(f"Labels must be all numbers or all strings: {error}.") from error
