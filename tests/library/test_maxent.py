"""maxent against published and independently computed answers, and on hard inputs."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from bayeslib import NoMaxentError, maxent

DIE, HALF_LINE, LINE = range(1, 7), (0, np.inf), (-np.inf, np.inf)


def moments(*targets):
    return [(lambda x, k=k: x**k, target) for k, target in enumerate(targets, start=1)]


def arguments(inputs):
    """Translate a reference case into a call."""
    support = inputs["support"]
    call = {"values": DIE} if support == "{1..6}" else {"bounds": tuple(map(float, support))}
    call["mean"] = inputs.get("mean")
    call["var"] = inputs["sd"] ** 2 if "sd" in inputs else inputs.get("variance")
    call["quantiles"] = {p: float(x) for x, p in inputs.get("cdf", {}).items()}
    call["expectations"] = moments(*inputs.get("raw_moments", []))
    if "E_log_x" in inputs:
        call["expectations"].append((np.log, inputs["E_log_x"]))
    for text in inputs.get("constraints", []):
        name, target = text.split("=")
        function = {"E[x]": lambda x: x, "E[2x+1]": lambda x: 2 * x + 1}[name]
        call["expectations"].append((function, float(target)))
    return call


def test_every_reference_case(reference):
    measures = {
        "p": lambda r: r.pmf(DIE),
        "theta": lambda r: r.multipliers[0],
        "entropy_nats": lambda r: r.entropy(),
        "parent_mu": lambda r: r.mean() - r.multipliers[0] / (2 * r.multipliers[1]),
        "parent_sigma": lambda r: (-2 * r.multipliers[1]) ** -0.5,
        "rate": lambda r: -r.multipliers[0],
        "shape": lambda r: r.multipliers[1] + 1,
        "t2": lambda r: r.multipliers[1],
        "t4": lambda r: r.multipliers[3],
        "pdf_at_mean": lambda r: r.pdf(r.mean()),
        "densities": lambda r: r.pdf([0.5, 5]),
        "mean": lambda r: r.mean(),
        "r": lambda r: -r.multipliers[0],
        "A": lambda r: r.pdf(0),
        "B": lambda r: r.pdf(2) * np.exp(-2 * r.multipliers[0]),
    }
    cases = {name: case for name, case in reference.items() if name.startswith("maxent.")}
    assert len(cases) > 30
    for name, case in cases.items():
        call, expected = arguments(case["inputs"]), case["expected"]
        if expected["status"] in ("ok", "boundary"):
            result = maxent(**call)
            assert np.isinf(result.multipliers).any() == (expected["status"] == "boundary"), name
            for key in expected.keys() - {"status", "family"}:
                assert_allclose(measures[key](result), expected[key], 1e-8, 1e-14, err_msg=name)
        elif expected["status"] == "not_unique":
            with pytest.raises(ValueError, match="needs a mean"):
                maxent(**call)
        else:
            with pytest.raises(NoMaxentError) as caught:
                maxent(**call)
            assert caught.value.reason == expected["status"], name


def test_a_cut_off_makes_a_different_problem(reference):
    for limit, expected in reference["maxent.half_var_2"]["expected"]["truncated_to_0_L"].items():
        result = maxent(bounds=(0, float(limit)), expectations=moments(1, 3))
        assert_allclose(result.multipliers, expected["theta"], rtol=1e-8)
        assert_allclose(result.entropy(), expected["entropy_nats"], rtol=1e-8)


def test_brandeis_dice(reference):
    case = reference["published.jaynes.dice"]
    die = maxent(values=DIE, mean=4.5)
    assert_allclose(die.pmf(DIE), case["expected"]["p"], rtol=1e-10)
    assert_allclose(die.pmf(DIE), case["published"]["p"], atol=1e-4)
    assert_allclose(die.multipliers, [case["expected"]["theta"]], rtol=1e-10)
    assert_allclose(die.entropy(), case["expected"]["entropy_nats"], rtol=1e-10)


def kangaroos(first, second):
    traits = [(lambda cell: cell < 2, first), (lambda cell: cell % 2 == 0, second)]
    return maxent(values=range(4), expectations=traits).probabilities.reshape(2, 2)


def test_kangaroos_have_independent_traits(reference):
    jaynes = reference["published.kangaroo.jaynes"]
    assert_allclose(kangaroos(*jaynes["inputs"].values()), jaynes["expected"]["table"], rtol=1e-10)
    gull = reference["published.kangaroo.gull_skilling"]
    assert_allclose(kangaroos(*gull["inputs"].values())[0, 0], gull["expected"]["entropy"], 1e-10)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ({"bounds": HALF_LINE, "mean": 1, "var": 1.01}, "no_maximiser"),
        ({"bounds": HALF_LINE, "mean": 1, "var": 1.000001}, "no_maximiser"),
        ({"bounds": LINE, "expectations": moments(0, 1, 0, 4)}, "no_maximiser"),
        ({"bounds": HALF_LINE, "quantiles": {0.999999: 1}}, "unbounded"),
        ({"bounds": LINE, "expectations": moments(0, 1, 0, 1)}, "no_density"),
        ({"bounds": LINE, "mean": 3, "var": 0}, "no_density"),
        ({"bounds": LINE, "mean": 3, "var": -1}, "infeasible"),
        ({"bounds": HALF_LINE, "mean": 1, "quantiles": {0.5: 3}}, "infeasible"),
        ({"values": DIE, "mean": 6 + 1e-9}, "infeasible"),
    ],
)
def test_the_error_says_why(call, reason):
    with pytest.raises(NoMaxentError) as caught:
        maxent(**call)
    assert pickle.loads(pickle.dumps(caught.value)).reason == reason


@pytest.mark.parametrize(
    ("bounds", "expectations"),
    [
        ((0, 10), [(lambda x: abs(x - 3.3) < 0.001, 0.5)]),
        ((0, 10), [(lambda x: np.sin(1e6 * x), 0.3)]),
        ((0, 10), [(lambda x: x > 2, 0)]),
        ((1, np.inf), [(np.log, 20)]),
        (HALF_LINE, [(lambda x: x, 0.01), (np.log, special.digamma(0.01))]),
    ],
)
def test_what_cannot_be_resolved_is_neither_answered_nor_called_impossible(bounds, expectations):
    with pytest.raises(ValueError, match="cannot resolve"):
        maxent(bounds=bounds, expectations=expectations)


@pytest.mark.parametrize(
    ("bounds", "expectations", "known"),
    [
        ((2, 5), [], stats.uniform(2, 3)),
        (HALF_LINE, moments(1, 2, 6), stats.expon()),
        (LINE, moments(1000, 1e6 + 1), stats.norm(1000)),
        (LINE, [(lambda x: abs(x - 3.3), 2)], stats.laplace(3.3, 2)),
        (LINE, [(lambda x: np.log1p(x**2), np.log(4))], stats.cauchy()),
        (HALF_LINE, [(np.log, 0), (lambda x: np.log(x) ** 2, 4)], stats.lognorm(2)),
        (HALF_LINE, [(lambda x: x, 0.5), (np.log, special.digamma(0.5))], stats.gamma(0.5)),
        ((0, 1), [(np.log, -5 / 6), (lambda x: np.log1p(-x), -5 / 6)], stats.beta(2, 2)),
    ],
)
def test_named_families_come_out(bounds, expectations, known):
    result = maxent(bounds=bounds, expectations=expectations)
    x = known.ppf([0.001, 0.2, 0.5, 0.9, 0.999])
    assert_allclose(result.pdf(x), known.pdf(x), rtol=1e-7)
    assert_allclose(result.cdf(x), known.cdf(x), atol=1e-8)
    assert_allclose(result.entropy(), known.entropy(), atol=1e-8)
    uniforms = np.random.default_rng(0).random((50, 2))
    assert_allclose(known.cdf(result.rvs((50, 2), random_state=0)), uniforms, atol=1e-8)
    assert_allclose(result.pdf([-np.inf, -1e300, 1e300, np.inf]), 0)
    assert_allclose(result.cdf([-np.inf, bounds[0], bounds[1], np.inf]), [0, 0, 1, 1])


def test_a_step_function_gives_the_same_answer_as_a_quantile():
    result = maxent(bounds=(0, 10), expectations=[(lambda x: x < 1.234, 0.5)])
    assert_allclose(result.pdf([1, 2]), [0.5 / 1.234, 0.5 / 8.766], rtol=1e-8)


def test_an_infinite_variance_is_not_reported_as_a_number():
    pareto = maxent(bounds=(1, np.inf), expectations=[(np.log, 2 / 3)])
    assert_allclose(pareto.mean(), 3, rtol=1e-8)
    with pytest.raises(ValueError, match="heavy"):
        pareto.var()


def test_shifted_support():
    years = maxent(values=range(1990, 2031), mean=2015, var=25)
    assert_allclose([years.pmf(range(1990, 2031)).sum(), years.mean(), years.var()], [1, 2015, 25])


def test_rounding_in_a_target_does_not_cross_the_boundary():
    assert maxent(values=[0.1, 0.2, 0.3], mean=0.1 + 0.2).pmf(0.3) == 1
    years = maxent(values=range(1990, 2031), mean=2015.3, var=0.21)
    assert_allclose(years.pmf([2015, 2016]), [0.7, 0.3])


def test_a_rare_value_keeps_its_probability():
    assert_allclose(maxent(values=[0, 1], mean=1e-15).pmf(1), 1e-15)


def test_four_moments_on_a_grid_far_wider_than_the_answer():
    result = maxent(values=range(-3, 10_000), expectations=moments(1, 7, 19, 103))
    assert_allclose(result.probabilities @ result.values[:, None] ** [1, 2, 3, 4], [1, 7, 19, 103])


def test_masses_off_the_support_and_draws():
    result = maxent(values=[5, 1, 2], mean=2)
    assert_allclose(result.pmf([0, 1.5, 9]), 0)
    assert_allclose(result.cdf([0, 1, 1.5, 5]), [0, result.pmf(1), result.pmf(1), 1])
    assert_allclose(result.rvs(20_000, random_state=0).mean(), 2, atol=0.05)
    with pytest.raises(ValueError, match="x .*got nan"):
        result.cdf(np.nan)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({}, "either values"),
        ({"values": DIE, "bounds": LINE}, "not both"),
        ({"values": []}, "values must be"),
        ({"values": [1, 1, 2]}, "distinct"),
        ({"values": [1, np.nan]}, "finite"),
        ({"bounds": (1, 0)}, "low < high"),
        ({"bounds": (0, np.nan)}, "low < high"),
        ({"values": DIE, "mean": np.nan}, "mean must be finite; got nan"),
        ({"bounds": (0, 10), "quantiles": {50: 1}}, "between 0 and 1; got 50"),
        ({"bounds": (0, 10), "quantiles": [0.5, 1]}, "must be a dict"),
        ({"values": DIE, "expectations": [(np.log,)]}, "list of pairs"),
        ({"values": DIE, "expectations": (np.log, 1)}, "list of pairs"),
        ({"values": DIE, "expectations": [(np.sum, 1)]}, "one number for each"),
        ({"values": range(3), "expectations": [(np.log, 0.5)]}, "at x=0"),
        ({"bounds": (-1, 1), "expectations": [(np.log, -1)]}, "undefined"),
        ({"values": [1, 2], "expectations": np.log}, "list of pairs"),
        ({"bounds": (0, 3), "mean": 1e308, "var": 1}, "mean must be at most 1e50"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        maxent(**call)


@pytest.mark.filterwarnings("error")
def test_the_variance_on_a_huge_scale():
    assert maxent(bounds=(0, 1e200)).var() == np.inf
    assert maxent(bounds=HALF_LINE, mean=1e50).var() == pytest.approx(1e100)
