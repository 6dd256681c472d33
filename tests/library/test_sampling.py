"""The samplers against exact posteriors, and their diagnostics against ArviZ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, special, stats

from bayeslib import sampling

FOUR = [-2, -1, 1, 2]


def normal(x):
    return -x @ x / 2


def downhill(x):
    return -x


def walk(log_density, gradient, starts, **options):
    return sampling.metropolis(log_density, starts, **options)


either = pytest.mark.parametrize("sample", [walk, sampling.hamiltonian])


def assert_follows(draws, exact):
    """The share of draws below each of five quantiles is right to within four standard errors."""
    for p in [0.05, 0.25, 0.5, 0.75, 0.95]:
        below = draws < exact.ppf(p)
        error = np.sqrt(p * (1 - p) / sampling.effective_size(below))
        assert abs(below.mean() - p) < 4 * error < 0.08


def autoregressive(seed, correlation, shape=(4, 1001, 3)):
    noise = np.random.default_rng(seed).normal(size=shape)
    return signal.lfilter([1], [1, -correlation], noise, axis=1)


def test_metropolis_finds_a_beta_posterior():
    def log_density(x):
        return 4 * np.log(x[0]) + np.log(1 - x[0]) if 0 < x[0] < 1 else -np.inf

    chains = sampling.metropolis(log_density, [0.1, 0.4, 0.6, 0.9], random_state=0)
    assert chains.mixed
    assert_follows(chains.draws[..., 0], stats.beta(5, 2))


@either
def test_a_beta_posterior_on_the_log_odds_scale(sample):
    chains = sample(
        lambda z: 5 * z[0] - 7 * np.logaddexp(0, z[0]),
        lambda z: 5 - 7 * special.expit(z),
        FOUR,
        draws=3000,
        random_state=1,
    )
    assert_follows(special.expit(chains.draws[..., 0]), stats.beta(5, 2))


@either
def test_correlated_parameters_of_unlike_scales(sample):
    mean, sd = np.array([3, -200]), np.array([0.05, 20])
    precision = np.linalg.inv(np.outer(sd, sd) * [[1, 0.6], [0.6, 1]])
    chains = sample(
        lambda x: -(x - mean) @ precision @ (x - mean) / 2,
        lambda x: precision @ (mean - x),
        mean + np.outer(FOUR, sd),
        draws=4000,
        warmup=2000,
        random_state=2,
    )
    for j in range(2):
        assert_follows(chains.draws[..., j], stats.norm(mean[j], sd[j]))
    assert np.corrcoef(chains.pooled().T)[0, 1] == pytest.approx(0.6, abs=0.06)


def test_the_acceptance_step_corrects_a_coarse_path():
    chains = sampling.hamiltonian(normal, downhill, FOUR, step=1.6, draws=3000, random_state=3)
    assert chains.acceptance < 0.9
    assert_follows(chains.draws[..., 0], stats.norm())


def test_a_gradient_may_reuse_its_array():
    out = np.empty(1)
    plain, reusing = (
        sampling.hamiltonian(normal, gradient, FOUR, step=1.6, draws=50, random_state=3).draws
        for gradient in (downhill, lambda x: np.negative(x, out=out))
    )
    assert_array_equal(plain, reusing)


def test_acceptance_rate_on_a_normal_is_the_exact_one():
    chains = sampling.metropolis(normal, FOUR, step=3, random_state=4)
    assert chains.acceptance == pytest.approx(2 / np.pi * np.arctan(2 / 3), abs=0.015)


@either
def test_a_seed_repeats_the_draws(sample):
    first, second, other = (
        sample(normal, downhill, FOUR, draws=20, warmup=20, random_state=s).draws for s in (0, 0, 1)
    )
    assert first.shape == (4, 20, 1)
    assert_array_equal(first, second)
    assert (first != other).any()


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.5, 0.9])
@pytest.mark.parametrize("spoil", ["no", "shift", "widen", "tie", "heavy tails"])
def test_diagnostics_agree_with_arviz(correlation, spoil):
    arviz = pytest.importorskip("arviz", reason="install the pymc extra")
    draws = autoregressive(5, correlation)
    draws[0] = {"shift": draws[0] + 2, "widen": draws[0] * 3}.get(spoil, draws[0])
    draws = {"tie": draws.round(), "heavy tails": draws**5}.get(spoil, draws)
    each = np.moveaxis(draws, -1, 0)
    assert_allclose(sampling.r_hat(draws), [float(arviz.rhat(x)) for x in each], rtol=1e-4)
    assert_allclose(sampling.effective_size(draws), [float(arviz.ess(x)) for x in each], rtol=0.03)


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_effective_size_of_an_autoregression_is_the_exact_one(correlation):
    size = sampling.effective_size(autoregressive(6, correlation, (4, 20_000)))
    assert size == pytest.approx(80_000 * (1 - correlation) / (1 + correlation), rel=0.1)


def assert_refused(chains):
    assert not chains.mixed
    assert "NOT MIXED" in repr(chains)
    with pytest.raises(ValueError, match="NOT MIXED"):
        chains.pooled()


@either
@pytest.mark.parametrize("options", [{"step": 1e-3}, {"step": 1e6}, {"draws": 20}])
def test_crawling_stuck_and_short_chains_are_refused(sample, options):
    assert_refused(sample(normal, downhill, FOUR, **{"draws": 300, **options}, random_state=7))


@either
def test_chains_on_separate_peaks_are_refused(sample):
    def log_density(x):
        return np.logaddexp(normal(x - 500), normal(x + 500))

    starts = [-501, -499, 499, 501]
    assert_refused(sample(log_density, lambda x: 500 * np.sign(x) - x, starts, random_state=8))


@pytest.mark.parametrize("spoil", ["constant", "drift", "one wide", "one stuck", "one parameter"])
def test_every_kind_of_disagreement_is_refused(spoil):
    draws = autoregressive(9, 0)
    assert sampling.Chains(draws.copy(), 0.5).mixed
    match spoil:
        case "constant":
            draws[:] = 0.1
        case "drift":
            draws += np.linspace(0, 1, 1001)[:, None]
        case "one wide":
            draws[0] *= 2
        case "one stuck":
            draws[0] = 0
        case "one parameter":
            draws[0, :, 2] += 1
    assert_refused(sampling.Chains(draws, 0.5))


def test_one_stuck_chain_among_many_is_refused():
    draws = autoregressive(9, 0, (64, 500, 1))
    draws[0] = 0.67  # a typical distance from the median, so that its ranks look ordinary
    assert sampling.r_hat(draws) < 1.01
    assert_refused(sampling.Chains(draws, 0.5))


def test_a_funnel_diverges_and_is_refused():
    def log_density(x):
        return -(x[0] ** 2) / 18 - 5 * x[0] - x[1:] @ x[1:] * np.exp(-2 * x[0]) / 2

    def gradient(x):
        precision = np.exp(-2 * x[0])
        return np.append(-x[0] / 9 - 5 + x[1:] @ x[1:] * precision, -x[1:] * precision)

    starts = np.random.default_rng(10).normal(size=(4, 6))
    chains = sampling.hamiltonian(log_density, gradient, starts, step=0.3, random_state=10)
    assert chains.divergences > 0
    assert_refused(chains)
    assert_refused(sampling.Chains(autoregressive(9, 0), 0.5, divergences=1))


@either
@pytest.mark.parametrize(
    "log_density, starts, options, message",
    [
        (lambda x: np.nan, FOUR, {}, "returned nan"),
        (lambda x: np.nan if x[0] > 2.1 else normal(x), FOUR, {}, "returned nan"),
        (lambda x: np.inf, FOUR, {}, "returned inf"),
        (lambda x: np.log(x[0] < 2), FOUR, {}, "zero at the start of chain 3"),
        (lambda x: -(x**2), np.eye(2), {}, "one number"),
        (lambda x: x[0] * x[1], [0, 1], {}, "a column for each parameter"),
        (normal, [[0, 1]], {}, "two or more rows that differ"),
        (normal, np.zeros((4, 2)), {}, "two or more rows that differ"),
        (normal, [0, np.nan], {}, "starts must be finite"),
        (normal, FOUR, {"step": 0}, "step must be positive"),
        (normal, FOUR, {"draws": 0.5}, "draws must be a positive whole number"),
    ],
)
def test_errors_name_the_cause(sample, log_density, starts, options, message):
    with pytest.raises(ValueError, match=message):
        sample(log_density, downhill, starts, **options, random_state=0)


@pytest.mark.parametrize("gradient", [lambda x: [1, 2], lambda x: np.where(x > 2.1, np.nan, -x)])
def test_a_faulty_gradient_is_named(gradient):
    with pytest.raises(ValueError, match="gradient must return"):
        sampling.hamiltonian(normal, gradient, FOUR, random_state=0)


@pytest.mark.parametrize("diagnose", [sampling.r_hat, sampling.effective_size])
@pytest.mark.parametrize("shape", [(100,), (1, 100), (100, 4), (2, 3)])
def test_diagnostics_refuse_one_chain_or_swapped_axes(diagnose, shape):
    with pytest.raises(ValueError, match="draws needs shape"):
        diagnose(np.ones(shape))
