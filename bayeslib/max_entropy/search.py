"""Maximum entropy on a range: solve on quadrature nodes, and check that they were enough.

A sum over nodes stands for the integral, so the solver for finite sets applies. Two things can
make the sum a poor stand-in, and :func:`solve_density` mends them in turn:

* An infinite range has to be cut off, so only the panels in a *window* are used. If the answer,
  followed beyond the window, has mass there, the window is widened.
* A panel may be too coarse for the density within it. Such a *rough* panel is split.
"""

from dataclasses import replace

import numpy as np

from bayeslib._support.validation import as_floats
from bayeslib.bayes_rule import normalise
from bayeslib.max_entropy import quadrature
from bayeslib.max_entropy.constraints import Constraints
from bayeslib.max_entropy.distributions import MaxentDensity
from bayeslib.max_entropy.newton import minimise_dual

WIDENING = 4  # each new window is 2**4 times as wide as the last
FIRST_WINDOW, TINY_WINDOW = 2, -42  # in doublings; the second is for when nothing hints at a scale
MOST_ROUNDS = 300
MOST_PANELS = 5000
TOO_FINE = 0.01  # a panel that rounding blurs by this share is not worth splitting


@np.errstate(all="ignore")
def solve_density(bounds: tuple[float, float], constraints: Constraints) -> MaxentDensity:
    """Widen a window until it holds all the mass, and split panels until they resolve it."""
    ends = as_floats("bounds", bounds)
    if ends.shape != (2,) or not ends[0] < ends[1]:
        raise ValueError(f"bounds must be (low, high) with low < high, but got {bounds}.")
    low, high = ends.tolist()
    where = f"the range ({low}, {high})"
    origin, anchors = choose_anchors(low, high, constraints)
    width = float(np.ptp(anchors)) or max(1, abs(anchors[0]))
    edges = quadrature.graded_edges(anchors, width, low - origin, high - origin)
    guess = MaxentDensity((low, high), 0 * constraints.targets, constraints, 0, origin, edges)
    doublings = FIRST_WINDOW if anchors.size > 1 else TINY_WINDOW
    entropies: list[float] = []  # one for each window that proved too narrow

    for _ in range(MOST_ROUNDS):
        attempt = Attempt(guess, anchors.mean(), width * 2.0**doublings)
        guess = attempt.density
        last_window = doublings + WIDENING > quadrature.DOUBLINGS
        if attempt.escapes() and not (attempt.infeasible and last_window):
            if attempt.solved:
                entropies.append(guess.entropy())
            if reason := why_mass_escapes(entropies, attempt.score.max() > 1000, last_window):
                raise constraints.failure(reason, where)
            doublings += WIDENING
            continue

        errors, blur = attempt.panel_errors(), quadrature.blur(guess._edges, width)
        rough = (blur < TOO_FINE) & ~(errors < 1e-11 + 30 * blur * attempt.p.sum(axis=1))
        if not rough.any() or guess._edges.size > MOST_PANELS:
            break
        guess = replace(guess, _edges=quadrature.split(guess._edges, rough))

    # Accept the answer, or the proof that there is none, only if the panels resolved it.
    resolved = errors.sum() < 1e-6
    if resolved and attempt.meets_constraints():
        return attempt.density
    if resolved and attempt.infeasible and attempt.sees_every_function():
        raise constraints.failure("infeasible", where)
    raise constraints.failure("no_density" if attempt.collapsed(width) else "unresolved", where)


def choose_anchors(low: float, high: float, constraints: Constraints) -> tuple[float, np.ndarray]:
    """An origin, and the offsets from it at which the density may change quickly."""
    origin, marks = 0.0, [low, high, *constraints.quantiles.values()]
    mean, sd = float(constraints.mean or 0), np.sqrt(abs(float(constraints.var or 0)))
    if low <= mean <= high and abs(mean) > 1000 * (sd or min(mean - low, high - mean)):
        origin = mean  # or rounding would blur a narrow peak that lies far from 0
    offsets = np.append(np.array(marks, float) - origin, mean - origin + np.array([-sd, 0, sd]))
    offsets = offsets.clip(low - origin, high - origin)
    return origin, np.unique(offsets[np.isfinite(offsets)])


def why_mass_escapes(entropies: list[float], explodes: bool, last_window: bool) -> str | None:
    """Read the trend of the entropy over ever wider windows. ``None`` means: try a wider one."""
    earlier_gain, gain = np.diff([np.nan] * 3 + entropies)[-2:]  # NaN fails every comparison
    if explodes and earlier_gain < 1e-5 and gain < 1e-6:  # it levels off, yet mass still escapes
        return "no_maximiser"
    if last_window:
        return "unbounded" if gain > 0.999 * earlier_gain > 1e-12 else "unresolved"
    return None


class Attempt:
    """Solve on the panels within ``reach`` of ``centre``, and follow the formula beyond them."""

    def __init__(self, guess: MaxentDensity, centre: float, reach: float) -> None:
        constraints, left, right = guess._constraints, guess._edges[:-1], guess._edges[1:]
        nodes, log_w = quadrature.place(left, right), np.log(quadrature.weights(left, right))
        self.window = window = abs(nodes[:, 0] - centre) < reach  # whether each panel is inside
        all_gaps = constraints.gaps(nodes, guess._origin)
        self.gaps = gaps = np.concatenate(all_gaps[window])  # nodes inside by constraints
        constraints.require_finite(guess._origin + nodes[window].ravel(), gaps)
        dual = minimise_dual(gaps, log_w[window].ravel(), constraints.targets, guess.multipliers)
        self.solved, self.infeasible = dual.status == "solved", dual.status == "infeasible"

        # A multiplier that is mere rounding error would still take over, far enough out.
        negligible = abs(dual.multipliers) * np.sqrt(dual.p @ gaps**2) < 1e-9
        multipliers = np.where(negligible & self.solved, 0, dual.multipliers)
        self.score = np.nan_to_num(all_gaps @ multipliers, nan=-np.inf)  # panels by nodes
        _, log_z = normalise((log_w + self.score)[window].ravel())
        self.p = np.exp(log_w + self.score - log_z)  # each node's mass; 1 in all, inside
        self.density = replace(guess, multipliers=multipliers, _log_z=float(log_z))

    def escapes(self) -> bool:
        """Whether there is mass beyond the window, or the proof of infeasibility fails there."""
        if self.infeasible:  # the proof is that the score is negative everywhere
            return bool((self.score[~self.window] >= 0).any())
        return self.p[~self.window].sum() > 1e-16

    def panel_errors(self) -> np.ndarray:
        """Estimate the error in the mass of each panel inside the window."""
        edges, log_z = self.density._edges, self.density.entropy()
        # A proof of infeasibility must hold up to the very edges of each panel.
        ends = quadrature.ENDS.round() if self.infeasible else quadrature.ENDS
        at_ends = self.density._height(quadrature.place(edges[:-1], edges[1:], ends))
        errors = quadrature.mismatch(edges, np.exp(self.score - log_z), at_ends)
        if self.infeasible:
            errors[np.log(at_ends.max(axis=1)) + log_z >= 0] = np.inf
        return np.where(self.window, errors, 0)

    def meets_constraints(self) -> bool:
        """Whether every gap averages zero."""
        p = self.p[self.window].ravel()
        return self.solved and (abs(p @ self.gaps) <= 1e-7 * p @ abs(self.gaps)).all()

    def sees_every_function(self) -> bool:
        """A function that looks constant may do all its changing between two nodes."""
        first_expectation = self.gaps.shape[1] - len(self.density._constraints.expectations)
        return not (np.ptp(self.gaps[:, first_expectation:], axis=0) == 0).any()

    def collapsed(self, width: float) -> bool:
        """Whether the multipliers are huge, or the mass has gathered in the very finest panels."""
        density = self.density
        finest = ~(quadrature.blur(density._edges, width) < TOO_FINE)
        spike = density.entropy() < np.log(1e-6 * width) and self.p[finest].sum() > 0.9
        return bool(spike or abs(density.multipliers) @ abs(density._constraints.targets) > 1e10)
