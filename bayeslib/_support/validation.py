"""Reading and checking numbers. An error names the argument, the rule and the value at fault."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslib._support.types import Array, ArrayLike, Mask, Numbers, Size

# The one limit. Within it, squares cannot overflow and SciPy's gammaln is good to about 1e-5.
MOST = 2e9  # for counts, pseudo-counts and total weight
LARGEST = np.float64(1e50)  # for any other magnitude
SMALLEST = 1e-50

RULES: dict[str, Callable[[Array], Mask]] = {
    "finite": np.isfinite,
    "positive": lambda x: x > 0,
    "0 or more": lambda x: x >= 0,
    "a positive whole number": lambda x: (x > 0) & (x == np.floor(x)),
    "a whole number, 0 or more": lambda x: (x >= 0) & (x == np.floor(x)),
    "from 0 to 1": lambda x: (x >= 0) & (x <= 1),
    "between 0 and 1, give or take rounding": lambda x: (x >= 0) & (x <= 1 + 1e-6),
    "strictly between 0 and 1": lambda x: (x > 0) & (x < 1),
}


def is_missing(value: Any) -> bool:
    """Recognise None, empty text, and what does not equal itself: NaN, NaT and ``pd.NA``."""
    if isinstance(value, str):
        return not value
    same = value == value
    return value is None or not (same is True or same is np.True_)


def as_array(name: str, values: ArrayLike) -> np.ndarray:
    """Convert as ``np.asarray`` does, but lose no mask and turn no number or NaN into text."""
    if np.ma.isMaskedArray(values):
        values = values.tolist()  # masked cells become None
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length.") from error
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real.")
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.asarray(values, dtype=object)
    return array.astype(float) if array.dtype.char == "g" else array  # LAPACK has no long double


def as_floats(name: str, values: ArrayLike) -> Array:
    """Return a copy as floats, NaN where missing. Text and dates are not numbers."""
    array = as_array(name, values)
    if array.dtype.kind in "biuf":
        return array.astype(float)
    floats = np.empty(array.shape)
    for position, cell in np.ndenumerate(array):
        try:
            if array.dtype.kind != "O" or isinstance(cell, str):
                raise TypeError
            floats[position] = np.nan if is_missing(cell) else float(cell)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"{name} must be plain numbers; got {cell!r:.60}.") from None
    return floats


def checked(name: str, values: ArrayLike, rule: str, most: float = LARGEST) -> Array:
    """Return a read-only copy of ``values`` as floats, or name the entry that breaks ``rule``."""
    array = as_floats(name, values)
    array.flags.writeable = False
    most = min(most, MOST) if "whole" in rule else most
    least = SMALLEST if rule == "positive" else -most
    allowed = RULES[rule](array) & (least <= array) & (array <= most)
    if allowed.all():
        return array
    wrong = array[~allowed][0]
    need = rule if np.isfinite(wrong) else "finite"
    if np.isfinite(wrong) and RULES[rule](wrong):  # only the limit is broken
        limit = f"at most {most:.0e}" if wrong > most else f"at least {least:.0e}"
        need = limit.replace("+0", "").replace("+", "")
    position = f" at position {np.argwhere(~allowed)[0].tolist()}" if array.ndim else ""
    raise ValueError(f"{name} must be {need}; got {wrong:.15g}{position}.")


def with_shape(name: str, array: Array, shape: tuple[int, ...], meaning: str) -> Array:
    """Return ``array`` if it has ``shape``, which ``meaning`` puts into words."""
    if array.shape != shape:
        raise ValueError(f"{name} must be {meaning}; got shape {array.shape}.")
    return array


def shaped(name: str, values: ArrayLike, rule: str, shape: tuple[int, ...], why: str) -> Array:
    """Return an array that obeys ``rule`` and has ``shape``, for the reason ``why``."""
    return with_shape(name, checked(name, values, rule), shape, f"of shape {shape}, {why}")


def single(name: str, value: ArrayLike, rule: str, most: float = LARGEST) -> float:
    """Return one number that obeys ``rule``."""
    return float(with_shape(name, checked(name, value, rule, most), (), "a single number"))


def observations(name: str, values: ArrayLike, rule: str, most: float = LARGEST) -> Array:
    """Return one observation, or a list of them, as a one-dimensional array."""
    array = np.atleast_1d(checked(name, values, rule, most))
    return with_shape(name, array, array.shape[:1], "one list of numbers")


def require_one_shape(**arrays: Numbers) -> None:
    """Refuse arrays that cannot be lined up, entry for entry."""
    try:
        np.broadcast(*arrays.values())
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(array)}" for name, array in arrays.items())
        raise ValueError(f"Give single numbers or arrays of one shape; got {shapes}.") from None


def as_probabilities(name: str, values: Any, shape: tuple, why: str, slack: float = 1e-6) -> Array:
    """Return a list of probabilities, or a table with one such list in each row."""
    p = shaped(name, values, "0 or more", shape, why)
    totals = np.atleast_1d(p.sum(axis=-1))
    if (wrong := abs(totals - 1) > slack).any():
        what = name if p.ndim == 1 else f"Row {wrong.argmax()} of {name}"
        raise ValueError(f"{what} must sum to 1; got {totals[wrong][0]:.9g}. Divide by the total.")
    return p


def as_points(x: ArrayLike) -> Array:
    """Return points at which to ask a distribution. Infinite ones would give SciPy inf - inf."""
    return checked("x", np.clip(as_floats("x", x), -1e100, 1e100), "finite", 1e100)


def number_of_trials(trials: int) -> int:
    """Check how far ahead a prediction looks. SciPy holds a term in memory for every trial."""
    return int(single("trials", trials, "a whole number, 0 or more", most=1e7))


def as_size(size: Size) -> tuple[int, ...] | None:
    """Return the shape of the draws that ``rvs`` is asked for; None stands for a single draw."""
    if size is None:
        return None
    return tuple(map(int, observations("size", size, "a whole number, 0 or more")))
