"""Filtering and smoothing, against enumeration, hmmlearn and published values."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hmmlearn.hmm import GaussianHMM
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import bayeslib as bl

STICKY, EVEN = [[0.9, 0.1], [0.1, 0.9]], [0.5, 0.5]
both = pytest.mark.parametrize("infer", [bl.filter_states, bl.smooth_states])


def umbrella_model(inputs, umbrella):
    chance = np.array([inputs["p_umbrella_rain"], inputs["p_umbrella_dry"]])
    stay, rain = inputs["p_stay"], inputs["p_rain0"]
    log_likelihood = stats.bernoulli.logpmf(np.reshape(umbrella, (-1, 1)), chance)
    return log_likelihood, [[stay, 1 - stay], [1 - stay, stay]], [rain, 1 - rain]


def random_chain(rng, states, zeros):
    """A transition matrix and a first prior, with about this share of impossible entries."""
    weights = rng.random((states + 1, states)) * (rng.random((states + 1, states)) >= zeros)
    weights[np.arange(states + 1), rng.integers(states, size=states + 1)] += 0.1
    weights /= weights.sum(axis=1, keepdims=True)
    return weights[1:], weights[0]


def enumerate_paths(log_likelihood, transition, initial):
    """Smooth by listing every sequence of states; None if all are impossible."""
    steps, states = log_likelihood.shape
    paths = np.array(list(itertools.product(range(states), repeat=steps)))
    with np.errstate(divide="ignore"):
        log_joint = np.log(initial[paths[:, 0]])
        log_joint += np.log(transition[paths[:, :-1], paths[:, 1:]]).sum(axis=1)
    log_joint += log_likelihood[np.arange(steps), paths].sum(axis=1)
    if log_joint.max() == -np.inf:
        return None
    return np.tensordot(special.softmax(log_joint), np.eye(states)[paths], axes=1)


def test_umbrella(reference):
    case = reference["published.umbrella"]
    model = umbrella_model(case["inputs"], case["inputs"]["umbrella"])
    assert_allclose(bl.filter_states(*model)[:, 0], case["expected"]["filtered"], rtol=1e-12)
    assert_allclose(bl.smooth_states(*model)[:, 0], case["expected"]["smoothed"], rtol=1e-12)


def test_a_row_of_zeros_gives_the_prediction(reference):
    case = reference["published.umbrella"]
    log_likelihood, *chain = umbrella_model(case["inputs"], [1, 1])
    log_likelihood[1] = 0
    assert_allclose(bl.filter_states(log_likelihood, *chain)[1, 0], case["expected"]["day2_prior"])


@both
def test_ten_thousand_umbrellas(infer, reference):
    case = reference["classifier.umbrella_10000"]
    last = infer(*umbrella_model(case["inputs"], [1] * 10_000))[-1, 0]
    assert_allclose(last, case["expected"]["last_filtered"], rtol=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    steps, states = rng.integers(1, 8), rng.integers(1, 5)
    chain = random_chain(rng, states, zeros=rng.choice([0, 0.6]))
    log_likelihood = rng.normal(size=(steps, states)) * rng.choice([1, 1000])
    log_likelihood[rng.random((steps, states)) < rng.choice([0, 0.3])] = -np.inf
    so_far = [enumerate_paths(log_likelihood[: t + 1], *chain) for t in range(steps)]
    if so_far[-1] is None:
        first = [answer is None for answer in so_far].index(True)
        for infer in (bl.filter_states, bl.smooth_states):
            with pytest.raises(ValueError, match=f"Row {first} .* impossible"):
                infer(log_likelihood, *chain)
    else:
        filtered = [answer[-1] for answer in so_far]
        assert_allclose(bl.filter_states(log_likelihood, *chain), filtered, atol=1e-10)
        assert_allclose(bl.smooth_states(log_likelihood, *chain), so_far[-1], atol=1e-10)


@pytest.mark.parametrize("states", [2, 3, 4, 10, 20, 30, 50])
@pytest.mark.parametrize(("zeros", "sd"), [(0, 1), (0.7, 1), (0.7, 0.03)])
def test_agrees_with_hmmlearn(states, zeros, sd):
    rng = np.random.default_rng(states)
    peer = GaussianHMM(states)
    peer.transmat_, peer.startprob_ = chain = random_chain(rng, states, zeros)
    peer.means_, peer.covars_ = np.arange(states)[:, None], np.full((states, 1), sd**2)
    readings = rng.uniform(0, states - 1, size=(701, 1))
    log_likelihood = stats.norm.logpdf(readings, np.arange(states), sd)
    smoothed, filtered = (f(log_likelihood, *chain) for f in (bl.smooth_states, bl.filter_states))
    assert_allclose(smoothed, peer.predict_proba(readings), atol=1e-7)
    for t in (0, 13, 14, 350, 700):
        assert_allclose(filtered[t], peer.predict_proba(readings[: t + 1])[-1], atol=1e-7)


def test_a_state_recovers_from_underflow_when_transitions_are_zero():
    readings = np.repeat([0, 5], [200, 300])[:, None]
    model = stats.norm.logpdf(readings, [0, 5]), np.eye(2), EVEN
    assert_allclose(bl.filter_states(*model)[[199, 399, 499]], [[1, 0], EVEN, [0, 1]], atol=1e-9)
    assert_allclose(bl.smooth_states(*model), [[0, 1]] * 500, atol=1e-9)


def test_the_filter_does_not_look_ahead():
    log_likelihood = np.log([[0.8, 0.2], [0.2, 0.8], [0.2, 0.8]])
    assert_allclose(bl.filter_states(log_likelihood, STICKY, EVEN)[0], [0.8, 0.2])
    assert bl.smooth_states(log_likelihood, STICKY, EVEN)[0, 0] < 0.5


@both
def test_a_large_offset_changes_nothing(infer):
    log_likelihood = np.random.default_rng(0).integers(-3, 3, size=(200, 2))
    expected = infer(log_likelihood, STICKY, EVEN)
    assert_allclose(infer(log_likelihood - 1e15, STICKY, EVEN), expected)


@both
@pytest.mark.parametrize("outlier", [-1e18, np.finfo(float).min])
def test_an_outlier_in_a_known_state_does_not_spoil_later_steps(infer, outlier):
    log_likelihood = np.random.default_rng(0).normal(size=(200, 2))
    expected = infer(log_likelihood, STICKY, [1, 0])
    log_likelihood[0] = outlier, 0
    assert_allclose(infer(log_likelihood, STICKY, [1, 0]), expected)


@both
def test_takes_frames_and_single_precision_and_changes_no_input(infer):
    arrays = np.random.default_rng(0).normal(size=(30, 2)), np.array(STICKY), np.array(EVEN)
    copies = [array.copy() for array in arrays]
    expected = infer(*arrays)
    for array, copy in zip(arrays, copies, strict=True):
        assert_array_equal(array, copy)
    assert_allclose(infer(*map(pd.DataFrame, arrays[:2]), pd.Series(EVEN)), expected)
    assert_allclose(infer(*map(np.float32, arrays)), expected, atol=1e-6)


@both
@pytest.mark.parametrize(
    ("log_likelihood", "transition", "initial", "message"),
    [
        ([0, 0], STICKY, EVEN, r"steps by states.*\(2,\)"),
        (np.zeros((0, 2)), STICKY, EVEN, "steps by states"),
        ([[0, 0], [0]], STICKY, EVEN, "differ in length"),
        ([[0, 0], [np.nan, 0]], STICKY, EVEN, "nan in row 1.*row of zeros"),
        ([[0, None]], STICKY, EVEN, "nan in row 0"),
        ([[np.inf, 0]], STICKY, EVEN, "inf in row 0"),
        ([[0, 0, 0]], STICKY, EVEN, r"transition .* of shape \(3, 3\)"),
        ([[0, 0]], [[0.9, 0.3], [0.1, 0.7]], EVEN, "Row 0 of transition.* got 1.2"),
        ([[0, 0]], [[1.2, -0.2], EVEN], EVEN, "transition .*-0.2"),
        ([[0, 0]], [[np.nan, 1], EVEN], EVEN, "transition .*nan"),
        ([[0, 0]], [[0.5, 0.500005], EVEN], EVEN, "Row 0 of transition.* got 1.000005"),
        ([[0, 0]], STICKY, [1], r"initial must be of shape \(2,\)"),
        ([[0, 0]], STICKY, [0.5, 0.9], "initial must sum to 1; got 1.4"),
        ([[0, 0], [-np.inf, -np.inf], [0, 0]], STICKY, EVEN, "Row 1 .* impossible"),
        ([[0, 0]] * 90 + [[-np.inf, 0]] * 9, np.eye(2), [1, 0], "Row 90 .* impossible"),
    ],
)
def test_bad_input_is_named(infer, log_likelihood, transition, initial, message):
    with pytest.raises(ValueError, match=message):
        infer(log_likelihood, transition, initial)
