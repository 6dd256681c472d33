"""Smoothing, a Beta update and maximum entropy, beside their peers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from conjugate import distributions, models
from hmmlearn.hmm import GaussianHMM
from scipy import optimize, special

import bayeslib as bl
from benchmarks.harness import Contest, Row


def smoothing(states: int) -> Contest:
    """Both sides start from the readings, so both pay for the Normal log densities."""
    rng = np.random.default_rng(0)
    means, initial = np.arange(states, dtype=float), np.full(states, 1 / states)
    transition = 0.9 * np.eye(states) + 0.1 * rng.dirichlet(np.ones(states), states)
    readings = rng.normal(rng.choice(means, 10_000).repeat(10))[:, None]
    peer = GaussianHMM(states)
    peer.startprob_, peer.transmat_ = initial, transition
    peer.means_, peer.covars_ = means[:, None], np.ones((states, 1))

    def ours() -> np.ndarray:
        log_likelihood = -((readings - means) ** 2 + np.log(2 * np.pi)) / 2
        return bl.smooth_states(log_likelihood, transition, initial)

    return ours, lambda: peer.predict_proba(readings)


def beta_interval() -> Contest:
    def theirs() -> Any:
        prior = distributions.Beta(2, 2)  # type: ignore[arg-type]
        return models.binomial_beta(n=250, x=140, prior=prior).dist.interval(0.95)

    return lambda: bl.Beta(2, 2).update(successes=140, failures=110).interval(0.95), theirs


def four_moments() -> Contest:
    x = np.linspace(-1, 1, 200)
    powers = x ** np.arange(5)[:, None]
    moments = powers @ special.softmax(x / 2 + 2 * x**2 - 4 * x**4)

    def ours() -> Any:
        expectations = [(np.polynomial.Polynomial.basis(k), moments[k]) for k in range(1, 5)]
        masses: Any = bl.maxent(values=x, expectations=expectations)
        return masses.pmf(x)

    def theirs() -> np.ndarray:
        return optimize.minimize(
            lambda p: (p @ np.log(p), np.log(p) + 1),
            np.full(len(x), 1 / len(x)),
            jac=True,
            method="SLSQP",
            bounds=optimize.Bounds(1e-12, 1),
            constraints=optimize.LinearConstraint(powers, moments, moments),
            options={"ftol": 1e-10, "maxiter": 1000},
        ).x

    return ours, theirs


def rows() -> Iterator[Row]:
    for states, target in [(2, 1), (3, 1), (4, 1), (16, None)]:
        size = f"1e5 steps, {states} states"
        yield Row("Smoothing", size, "hmmlearn", target, partial(smoothing, states))
    yield Row("Beta update and interval", "one", "conjugate-models", 3, beta_interval)
    yield Row("Maximum entropy", "4 moments, 200 points", "SLSQP", 20, four_moments)
