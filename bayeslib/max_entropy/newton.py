"""The solver: damped Newton steps on the dual problem."""

from typing import NamedTuple

import numpy as np

from bayeslib._support.types import Array
from bayeslib.bayes_rule import normalise


class Dual(NamedTuple):
    """Where Newton's method stopped."""

    status: str  # "solved", "infeasible" or "unresolved"
    multipliers: Array
    p: Array
    log_z: Array  # one number; at the minimum, it is the greatest entropy
    step: Array  # the last one, which stays large if the minimum lies at infinity


def newton_step(gaps: Array, p: Array, scale: Array) -> Array:
    """Solve E[g gᵀ] step = -E[g], with each column in units of its ``scale``."""
    _, strengths, axes = np.linalg.svd(np.sqrt(p)[:, None] * gaps / scale, full_matrices=False)
    kept = strengths > 1e-12  # the rest come from constraints that repeat one another
    return -axes[kept].T @ (axes[kept] @ (p @ gaps / scale) / strengths[kept] ** 2) / scale


def newton(gaps: Array, log_weights: Array, targets: Array, start: Array) -> Dual:
    r"""Find the multipliers under which every column of ``gaps`` averages zero.

    With :math:`g_i = f(x_i) - F` in row :math:`i`, they minimise the convex function

    .. math:: Z(\eta) = \sum_i w_i \exp(\eta \cdot g_i).

    Its gradient is :math:`Z\,\mathbb{E}[g]` and its Hessian :math:`Z\,\mathbb{E}[g g^\top]`.
    Minimising :math:`\log Z` gives the same answer, but its steps are bolder and blind to
    contradictory constraints.
    """
    if not normalise(log_weights + gaps @ start)[1] <= normalise(log_weights)[1]:
        start = np.zeros_like(start)  # it was worse than no guess at all
    multipliers, score = start, gaps @ start
    p, log_z = normalise(log_weights + score)
    sizes = abs(gaps)
    # A floor under each column's scale, so that rounding error in a target counts as zero.
    rounding = 1e-3 * abs(targets) + 1e-15 * sizes.min(axis=0, where=sizes > 0, initial=1)
    for _ in range(300):
        step = newton_step(gaps, p, np.sqrt(p @ sizes**2) + rounding)
        rise = gaps @ step
        done = p @ rise**2 < 1e-13 and (abs(p @ gaps) <= 1e-10 * (p @ sizes + rounding)).all()
        for length in 0.5 ** np.arange(100):  # halve the step until it goes downhill
            new_p, new_log_z = normalise(log_weights + score + length * rise)
            if new_log_z <= log_z + 0.1 * length * (p @ rise) + 1e-14 * (1 + abs(log_z)):
                break
        else:
            break
        multipliers, score = multipliers + length * step, score + length * rise
        p, log_z = new_p, new_log_z
        if score.max() < -1:  # what is negative everywhere cannot average zero
            return Dual("infeasible", multipliers, p, log_z, step)
        if done:
            return Dual("solved", multipliers, p, log_z, step)
    return Dual("unresolved", multipliers, p, log_z, step)


def minimise_dual(gaps: Array, log_weights: Array, targets: Array, start: Array) -> Dual:
    """Run :func:`newton`. If distant rows stall it, start from the answer for the nearer half."""
    dual = newton(gaps, log_weights, targets, start)
    if dual.status == "unresolved" and len(gaps) > 16:
        near = np.argsort(abs(gaps).sum(axis=1), kind="stable")[: len(gaps) // 2]
        guess = minimise_dual(gaps[near], log_weights[near], targets, start).multipliers
        return newton(gaps, log_weights, targets, guess)
    return dual
