"""Markov chain Monte Carlo: two samplers, and the checks on whether their chains have mixed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import fft, special

from bayeslib._support.chains import as_chains, as_starts, checked_density, require_gradient
from bayeslib._support.types import Array, Seed
from bayeslib._support.validation import single

LogDensity = Callable[[Array], float]
# Where a chain stands: its parameters, their log density and, for a Hamiltonian chain, its slope.
State = tuple[Any, ...]

DIVERGENT = 1000  # an error in the energy so large that the simulated path has blown up


@dataclass(frozen=True, eq=False, repr=False)
class Chains:
    """What a sampler returns. :meth:`pooled` gives the draws, provided that they can be used.

    Attributes
    ----------
    draws : ndarray
        Every draw after the warm-up, mixed or not, with shape (chains, draws, parameters).
    acceptance : float
        The share of those proposals that were accepted.
    divergences : int
        How many Hamiltonian paths blew up: a sign of a region that the chains cannot enter.
    """

    draws: Array
    acceptance: float
    divergences: int = 0

    @cached_property
    def r_hat(self) -> Array:
        """Each parameter's :func:`r_hat`."""
        return r_hat(self.draws)

    @cached_property
    def effective_size(self) -> Array:
        """Each parameter's :func:`effective_size`."""
        return effective_size(self.draws)

    @property
    def mixed(self) -> bool:
        """Whether every R-hat is below 1.01, every effective size 400 or more, and none diverged.

        Every chain must also have moved, since R-hat can overlook one stuck chain among dozens.
        No check can reveal a peak that none of the chains has visited, so scatter the starts.
        """
        agree = self.r_hat.max() < 1.01 and self.effective_size.min() >= 400
        return bool(agree and np.ptp(_halves(self.draws), axis=-1).all() and not self.divergences)

    def pooled(self) -> Array:
        """Return the draws of all the chains, one to a row. Refuse if they have not mixed."""
        if not self.mixed:
            raise ValueError(
                f"{self!r} must have R-hat below 1.01, an effective size of 400, no divergences "
                "and no stuck chain to be used. Run longer, or rewrite the model with parameters "
                "that depend less on one another. To see what went wrong, plot .draws."
            )
        return np.concatenate(self.draws)

    def __repr__(self) -> str:
        return (
            f"Chains({'mixed' if self.mixed else 'NOT MIXED'}: worst R-hat {self.r_hat.max():.3f}, "
            f"least effective size {self.effective_size.min():.0f}, {self.divergences} divergences)"
        )


@np.errstate(all="ignore")  # a wild proposal may overflow, and is then rejected
def metropolis(
    log_density: LogDensity,
    starts: Any,
    *,
    step: float | None = None,
    draws: int = 5000,
    warmup: int = 1000,
    random_state: Seed = None,
) -> Chains:
    r"""Sample by a random walk.

    Propose :math:`\theta' \sim \mathcal{N}(\theta, s^2 I)`, and move there with probability
    :math:`\min(1, f(\theta') / f(\theta))`.

    Parameters
    ----------
    log_density : callable
        Takes one array of parameters. Returns :math:`\log f`, the log posterior give or take a
        constant, which is ``-np.inf`` where the parameters are impossible.
    starts : array_like
        A row for each chain, or a number each if there is one parameter. Use four, well apart.
    step : float, optional
        The step size :math:`s`. By default the warm-up finds one for each parameter.
    draws, warmup : int
        The steps that each chain keeps, and those that it takes first and discards.
    random_state : int or Generator, optional
        Makes the draws repeatable.

    Examples
    --------
    >>> chains = metropolis(lambda x: -((x[0] - 3) ** 2) / 2, [-5, 0, 5, 10], random_state=0)
    >>> print(chains.mixed, chains.pooled().mean().round(1))
    True 3.0
    """
    rng, log_f = np.random.default_rng(random_state), checked_density(log_density)

    def propose(state: State, s: Array) -> tuple[State, float]:
        theta, height = state
        proposal = theta + s * rng.standard_normal(len(theta))
        new_height = log_f(proposal)
        return (proposal, new_height), new_height - height

    states = [(theta, log_f(theta)) for theta in as_starts(starts, log_f)]
    return Chains(*_run(propose, states, step, draws, warmup, 0.3, rng)[:2])


@np.errstate(all="ignore")
def hamiltonian(
    log_density: LogDensity,
    gradient: Callable[[Array], Array],
    starts: Any,
    *,
    step: float | None = None,
    leaps: int = 10,
    draws: int = 1000,
    warmup: int = 500,
    random_state: Seed = None,
) -> Chains:
    r"""Sample by Hamiltonian Monte Carlo.

    Draw a momentum :math:`v \sim \mathcal{N}(0, I)`, follow the slope by leapfrog steps, and move
    to the path's end with probability :math:`\min(1, e^{E - E'})`, where

    .. math:: E = -\log f(\theta) + v^\top v / 2.

    Parameters
    ----------
    log_density, starts, step, draws, warmup, random_state
        As in :func:`metropolis`. Let each parameter range over the whole line, by sampling the
        logarithm of a positive one: a path that ends outside the range counts as a divergence.
    gradient : callable
        Returns the slope of ``log_density`` with respect to each parameter.
    leaps : int
        The mean number of leapfrog steps in a path. It varies, so that no path repeats itself.

    Examples
    --------
    >>> starts = np.random.default_rng(0).normal(size=(4, 5))
    >>> chains = hamiltonian(lambda x: -x @ x / 2, lambda x: -x, starts, random_state=0)
    >>> print(chains.pooled().shape, chains.pooled().std().round(1))
    (4000, 5) 1.0
    """
    rng, log_f = np.random.default_rng(random_state), checked_density(log_density)
    leaps = int(single("leaps", leaps, "a positive whole number"))

    def propose(state: State, s: Array) -> tuple[State, float]:
        theta, height, slope = state
        v = rng.standard_normal(len(theta))
        energy, push = v.dot(v) / 2 - height, s / 2 * slope
        for _ in range(rng.integers(1, 2 * leaps)):
            v += push  # the half pushes that end one leap and begin the next are taken as one
            theta = theta + s * v
            push = s * gradient(theta)
            if not push.dot(push) < np.inf:
                if v @ v / 2 < DIVERGENT + len(v):  # not an overflow, so perhaps a faulty function
                    require_gradient(gradient, log_f, theta)
                return state, -np.inf
        v += push / 2
        kinetic = v.dot(v) / 2
        height = log_f(theta, wild=kinetic > DIVERGENT + len(v))
        return (theta, height, push / s), energy - (kinetic - height)

    states = [(x, log_f(x), np.array(gradient(x))) for x in as_starts(starts, log_f, gradient)]
    return Chains(*_run(propose, states, step, draws, warmup, 0.85, rng))


def _run(
    propose: Callable[[State, Array], tuple[State, float]],
    states: list[State],
    step: float | None,
    draws: int,
    warmup: int,
    wanted: float,
    rng: np.random.Generator,
) -> tuple[Array, float, int]:
    """Run a chain from each state. Return the draws, the share accepted, and the divergences.

    ``propose`` takes a state and each parameter's step, and returns a proposal and the log of the
    ratio that decides whether it is accepted.

    If no step is given, the warm-up steers one towards the ``wanted`` rate of acceptance, and three
    times sets each parameter's share of it by that parameter's spread in the latest draws.
    """
    warmup = int(single("warmup", warmup, "a whole number, 0 or more"))
    total = warmup + int(single("draws", draws, "a positive whole number"))
    first_step = 0.1 if step is None else single("step", step, "positive")
    path = np.empty((len(states), total, len(states[0][0])))
    log_ratios, thresholds = np.empty(path.shape[:2]), np.log(rng.random(path.shape[:2]))
    for c, state in enumerate(states):
        s, tuned = np.full(path.shape[2], first_step), 0
        for t in range(total):
            proposal, log_ratio = propose(state, s)
            if thresholds[c, t] < log_ratio:
                state = proposal
            path[c, t], log_ratios[c, t] = state[0], log_ratio
            if step is None and t < warmup:
                tuned += 1
                s *= np.exp((np.exp(min(log_ratio, 0)) - wanted) / tuned**0.5)
                if t in (warmup // 6, warmup // 3, 2 * warmup // 3):
                    spread = path[c, t // 2 : t + 1].std(axis=0)
                    if spread.all():
                        s, tuned = spread * np.min(s / spread), 0
    accepted, diverged = np.array([thresholds < log_ratios, log_ratios < -DIVERGENT])[..., warmup:]
    return path[:, warmup:], accepted.mean(), int(diverged.sum())


def r_hat(draws: Any) -> Array:
    r"""Compare the spread of all the draws with the spread within a chain; 1 is agreement.

    .. math:: \hat R = \sqrt{V / W}

    Each chain is cut in two, which exposes drift. The ratio is found for the draws' ranks, and for
    those of their distances from the median, and the larger is returned (Vehtari et al., 2021).
    Chains that never move get infinity.

    Parameters
    ----------
    draws : array_like
        Shape (chains, draws), or (chains, draws, parameters) for an answer for each parameter.

    Examples
    --------
    >>> draws = np.random.default_rng(0).normal(size=(4, 1000))
    >>> print(r_hat(draws).round(2), r_hat(draws + [[0], [0], [0], [3]]).round(1))
    1.0 1.5
    """
    halves = _halves(draws)
    distances = abs(halves - np.median(halves, axis=(-2, -1), keepdims=True))
    V, W = np.stack([_variances(_normal_scores(x)) for x in (halves, distances)], axis=1)
    return np.sqrt(np.divide(V, W, out=np.full_like(V, np.inf), where=W > 0)).max(axis=0)


def effective_size(draws: Any) -> Array:
    r"""Return the number of independent draws that these :math:`S` draws are worth.

    .. math:: S_\text{eff} = \frac{S}{1 + 2 \sum_{k \ge 1} \rho_k}

    :math:`\rho_k` is the correlation of the ranks of draws :math:`k` steps apart, and stays high
    if the chains disagree. Noise is kept out of the sum by taking it in pairs, which must be
    positive and falling. This is the "bulk" size of Vehtari et al. (2021). Chains that never move
    get 0. ``draws`` is as in :func:`r_hat`.

    Examples
    --------
    >>> draws = np.random.default_rng(0).normal(size=(4, 1000))
    >>> print(effective_size(draws.repeat(10, axis=1)).round(-3))
    4000.0
    """
    x = _normal_scores(_halves(draws))
    n, S = x.shape[-1], x.shape[-2] * x.shape[-1]
    V, W = _variances(x)
    power = abs(fft.rfft(x - x.mean(axis=-1, keepdims=True), 2 * n)) ** 2
    covariance = fft.irfft(power.mean(axis=-2))[..., : n - n % 2] / n  # at each lag
    rho = 1 - (W[..., None] - covariance) / np.where(W > 0, V, 1)[..., None]
    rho[..., 0] = 1
    pairs = np.minimum.accumulate(rho[..., ::2] + rho[..., 1::2], axis=-1).clip(min=0)
    # Draws that alternate can beat independent ones; the floor limits what they may claim.
    return (W > 0) * S / np.maximum(2 * pairs.sum(axis=-1) - 1, 1 / np.log10(S))


def _halves(draws: Any) -> Array:
    """Return each chain's two halves as chains, with shape (parameters, chains, draws)."""
    x = np.moveaxis(as_chains(draws), (0, 1), (-2, -1))
    half = x.shape[-1] // 2
    return np.concatenate([x[..., :half], x[..., -half:]], axis=-2)


def _normal_scores(x: Array) -> Array:
    """Replace each draw by the Normal quantile of its rank, so that heavy tails do no harm."""
    scores = np.empty(x.shape)  # SciPy's rankdata gives the same ranks, in three times as long
    for each in np.ndindex(x.shape[:-2]):
        _, order, ties = np.unique(x[each], return_inverse=True, return_counts=True)
        ranks = ties.cumsum() - (ties - 1) / 2
        scores[each] = special.ndtri((ranks - 3 / 8) / (order.size + 1 / 4))[order]
    return scores


def _variances(x: Array) -> tuple[Array, Array]:
    """Return V, the variance of all the draws, and W, the mean variance within a chain."""
    W = (x - x[..., :1]).var(axis=-1, ddof=1).mean(axis=-1)  # exactly 0 if no chain moves
    return W * (1 - 1 / x.shape[-1]) + x.mean(axis=-1).var(axis=-1, ddof=1), W
