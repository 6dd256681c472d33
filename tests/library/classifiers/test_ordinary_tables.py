"""Everyday tables, on which Gaussian classifiers are apt to go wrong without a word."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayeslib as bl
from bayeslib import datasets, scores

CORRELATED = [None, bl.StudentT(), bl.Gaussian("full"), bl.Gaussian("shared"), bl.GaussianMixture()]
cautious = pytest.mark.parametrize("likelihood", [None, bl.StudentT()], ids=str)
correlated = pytest.mark.parametrize("likelihood", CORRELATED, ids=str)
far_from_normal = pytest.mark.parametrize(
    "kind", ["rare flags", "rarer flags", "uneven one-hot", "mostly zero"]
)


def fit(X, y, likelihood=None):
    return bl.BayesClassifier(likelihood).fit(X, y)


def log_loss(clf, X, y):
    return scores.log_loss(y, clf.predict_proba(X), classes=clf.classes_)


@pytest.fixture
def rare():
    """950 rows from N(0, 1) and 50 from N(2, 1), at evenly spaced quantiles."""
    x = np.concatenate([stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (950, 50)])
    y = np.repeat([0, 1], [950, 50])
    return x + 2 * y, y


@pytest.fixture
def informative(rng):
    """Three Normals that tell a class of 19% from the rest: 1,000 rows to fit, and 4,000 more."""
    y = (rng.random(5000) < 0.19).astype(int)
    return rng.normal(size=(5000, 3)) + 0.85 * y[:, None], y


@correlated
def test_redundant_column(rare, likelihood):
    x, y = rare
    alone = fit(np.c_[x], y, likelihood).predict_proba([[2.8]])
    assert_allclose(fit(np.c_[x, 2 * x], y, likelihood).predict_proba([[2.8, 5.6]]), alone)
    if likelihood is None:
        assert alone[0, 1] == pytest.approx(expit(3.6 - np.log(19)), abs=0.02)  # 0.66


@pytest.mark.parametrize("likelihood", CORRELATED[:-1], ids=str)
@pytest.mark.parametrize("dtype", [float, np.float32])
def test_a_total_of_other_columns(measurements, likelihood, dtype):
    X, y = measurements
    padded = np.c_[X, X @ [1, 100, 0, -3] + 7].astype(dtype)
    clf = fit(padded, y, likelihood)
    assert_allclose(clf.predict_proba(padded), fit(X, y, likelihood).predict_proba(X), atol=1e-4)
    drawn, _ = clf.sample(5, random_state=0)
    assert_allclose(drawn[:, 4], drawn[:, :4] @ [1, 100, 0, -3] + 7, atol=1e-3)


@correlated
def test_a_total_stands_in_for_a_missing_part(measurements, likelihood):
    X, y = measurements
    padded = np.c_[X, 100 * X[:, 0] + X[:, 1] + 7]
    clf, gap = fit(padded, y, likelihood), np.nan
    for missing, as_if in [
        ([gap, 1, 1, 1, 1], [1, 1, 1, 1, 1]),
        ([1, gap, gap, 1, 1], [1, 1, gap, 1, gap]),
        ([1, 1, gap, 1, 1], [1, 1, gap, 1, gap]),
        ([gap, gap, 1, 1, 1], [gap, gap, 1, 1, gap]),
    ]:
        assert_allclose(clf.log_likelihood(padded * missing), clf.log_likelihood(padded * as_if))


@pytest.mark.parametrize("copies", [1, 5])
def test_few_distinct_rows_make_no_feature_redundant(rng, copies):
    rows = [0, *np.arange(12).repeat(copies)]
    X, y = rng.normal(size=(12, 30)), np.arange(12) % 2
    assert fit(X[rows], y[rows]).likelihood_.used_.all()


@correlated
def test_columns_that_differ_only_between_classes_are_not_redundant(rng, likelihood):
    x, y = rng.normal(size=300), np.arange(300) % 3
    X = np.c_[x, x + (y == 1)] + 1e7 * (y == 2)[:, None]
    assert fit(X, y, likelihood).likelihood_.used_.all()


@pytest.mark.parametrize("decimals", [0, 1, 2, 4])
def test_nearly_redundant_column(rare, decimals):
    x, y = rare
    celsius = 20 + 5 * np.append(x, 2.8)
    X = np.c_[celsius, 32 + 1.8 * celsius].round(decimals)
    assert fit(X[:-1], y).predict_proba(X[-1:])[0, 1] == pytest.approx(0.65, abs=0.05)


def test_every_dummy_kept(rng):
    levels = pd.DataFrame({"plan": rng.choice(list("abc"), 1000), "town": rng.choice(5, 1000)})
    levels = levels.astype(str).assign(age=rng.normal(size=1000))
    y = rng.random(1000) < expit(levels["age"] + (levels["plan"] == "a") - 2.7)
    every, dropped = (pd.get_dummies(levels, drop_first=drop) for drop in (False, True))
    p = fit(every, y).predict_proba(every)[:, 1]
    assert_allclose(p, fit(dropped, y).predict_proba(dropped)[:, 1], atol=0.03)
    assert p.mean() == pytest.approx(y.mean(), abs=0.01)


def irrelevant(kind, rows, rng):
    shares = 0.7 ** np.arange(20)
    return {
        "rare flags": rng.random((rows, 10)) < 0.01,
        "rarer flags": rng.random((rows, 10)) < 0.003,
        "uneven one-hot": np.eye(20)[rng.choice(20, rows, p=shares / shares.sum())],
        "mostly zero": rng.lognormal(size=(rows, 3)) * (rng.random((rows, 3)) < 0.05),
    }[kind]


@far_from_normal
def test_irrelevant_columns_far_from_normal(informative, rng, kind):
    X, y = informative
    plain, padded = (
        fit(table[:1000], y[:1000]).score(table[1000:], y[1000:])
        for table in (X, np.c_[X, irrelevant(kind, 5000, rng)])
    )
    assert padded > plain - 0.015 > 0.82


@far_from_normal
@pytest.mark.parametrize("counts", [(985, 15), (500, 485, 15), (81, 19)], ids=str)
def test_such_columns_and_a_small_class(kind, counts):
    """They cost about what they cost logistic regression, which assumes nothing of them."""
    rows, excess = sum(counts), []
    y = np.resize(np.repeat(range(len(counts)), counts), 4000)
    for rng in map(np.random.default_rng, range(20)):
        X = rng.normal(np.array([[0, 0, 0], [1, 1, 1], [1, -1, 0]])[y] * 0.85)
        X = np.c_[X, irrelevant(kind, len(y), rng)]
        models = (m().fit(X[:rows], y[:rows]) for m in (bl.BayesClassifier, bl.LogisticRegression))
        ours, theirs = (log_loss(model, X[rows:], y[rows:]) for model in models)
        excess.append(ours - theirs)
    assert np.mean(excess) < 0.02


@cautious
@pytest.mark.parametrize("sd", [1000, 1e6, 1e12])
@pytest.mark.parametrize("rows, least", [(200, 0.995), (20, 0.98), (8, 0.97), (4, 0.95)])
def test_one_wide_class(likelihood, sd, rows, least):
    z = stats.norm.ppf((np.arange(rows) + 0.5) / rows)
    X, y = np.r_[z, z + 4, z * sd][:, None], np.repeat([0, 1, 2], rows)
    assert fit(X, y, likelihood).predict_proba([[0]])[0, 0] > least


@pytest.mark.parametrize("rows, features", [(5, 4), (8, 10), (20, 20)])
def test_one_wide_class_with_about_as_many_rows_as_features(rng, rows, features):
    first, second, wide = rng.normal(size=(3, rows, features))
    clf = fit(np.r_[first, second + 4, wide * 1000], np.repeat([0, 1, 2], rows))
    assert clf.predict_proba(np.zeros((1, features)))[0, 0] > 0.9


def test_one_typing_slip_among_five_rows_a_class():
    penguins = datasets.penguins().complete()
    X = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
    y, accuracies = penguins["species"], []
    for rng in map(np.random.default_rng, range(20)):
        rows = np.concatenate([rng.choice(np.flatnonzero(y == c), 5, False) for c in np.unique(y)])
        slipped = X[rows]
        slipped[-1, 0] *= 100
        accuracies.append(fit(slipped, y[rows]).score(X[y != "Gentoo"], y[y != "Gentoo"]))
    assert np.mean(accuracies) > 0.8  # 0.58 if no class is narrowed


@cautious
@pytest.mark.parametrize("slip", [10, 100, 1e6])
@pytest.mark.parametrize("column", range(4))
def test_one_typing_slip(likelihood, slip, column):
    penguins = datasets.penguins().complete()
    names = [name for name in penguins if penguins[name].dtype.kind == "f"][:4]
    X, y = penguins[names], penguins["species"]
    slipped = X.copy()
    slipped[np.argmax(y == "Gentoo"), column] *= slip
    others = y != "Gentoo"
    clean = fit(X, y, likelihood).score(X[others], y[others])
    assert fit(slipped, y, likelihood).score(X[others], y[others]) >= clean - 0.01


@pytest.mark.parametrize("likelihood", [bl.Gaussian("diagonal"), *CORRELATED[:-1]], ids=str)
@pytest.mark.parametrize("zero", [0, 0.1 + 0.2 - 0.3])
def test_constant_in_one_class(likelihood, zero):
    X = [[1, 0], [2, zero], [3, 0], [11, 0], [12, 0], [13, 5]]
    assert fit(X, list("aaabbb"), likelihood).predict_proba([[2, 0.01]])[0, 0] > 0.99


@pytest.mark.parametrize("times", [1, 2, 5])
def test_a_feature_that_a_class_has_hardly_seen(informative, times):
    X, y = informative
    never = np.where(np.outer(y, [1, 0, 0]), np.nan, X)
    hardly = never.copy()
    hardly[np.flatnonzero(y)[:times]] = X[np.flatnonzero(y)[:times]]
    losses = [log_loss(fit(table, y, bl.Gaussian("diagonal")), X, y) for table in (hardly, never)]
    assert losses[0] == pytest.approx(losses[1])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("step", [0.5, 1, 2])
@pytest.mark.parametrize("components", [2, 4, 8])
def test_no_component_collapses(components, step, seed):
    X, y = load_iris(return_X_y=True)
    X, test = np.round(X / step) * step, np.random.default_rng(seed).random(150) < 0.3
    clf = fit(X[~test], y[~test], bl.GaussianMixture(components))
    assert log_loss(clf, X[test], y[test]) < 1


def test_distant_clusters_do_not_blur_a_mixture(rng):
    y = np.arange(400) % 2
    X = rng.normal(rng.choice([-1000, 1000], 400) + 6 * y)[:, None]
    assert log_loss(fit(X, y, bl.GaussianMixture()), X, y) < 0.02


@pytest.mark.parametrize(
    "levels, query",
    [
        (["1", "2"], 1),
        (["1", "2"], 1.0),
        ([1, 2], "1"),
        (["TRUE", "FALSE"], True),
        ([True, False], "TRUE"),
        (["yes", "no"], True),
        ([1, "many"], "1"),
    ],
)
def test_a_level_of_another_type(levels, query):
    clf = fit([[level] for level in levels], [0, 1], bl.Categorical())
    with pytest.raises(ValueError, match=f"Column 0 of X has {query!r}, .* another type"):
        clf.predict([[query]])


def test_a_batch_with_levels_of_another_type():
    clf = fit([["1"], ["2"]], [0, 1], bl.Categorical())
    with pytest.raises(ValueError, match="another type, such as '2'"):
        clf.partial_fit([[2]], [1])
    assert clf.likelihood_.levels_ == [["1", "2"]]


def test_the_gaps_in_the_books_own_tables():
    penguins = datasets.penguins()
    clf = fit(penguins[["sex"]], penguins["species"], bl.Categorical())
    assert clf.likelihood_.levels_ == [["female", "male"]]
    with pytest.raises(ValueError, match="y has no label"):
        fit(penguins[["species"]], penguins["sex"], bl.Categorical())


def test_a_table_contains_its_columns():
    penguins = datasets.penguins()
    assert "species" in penguins
    assert "Gentoo" not in penguins
    assert list(penguins) == list(penguins.columns)


@pytest.mark.parametrize("weights", [[1, 1, 2, 1], [0.5, 1, 2, 3], [0, 1, 1, 0], [0, 0.5, 1, 2]])
def test_weights_by_position(weights):
    X, y = [[1], [2], [7], [9]], [0, 0, 1, 1]
    with pytest.raises(ValueError, match="sample_weight="):
        bl.BayesClassifier().partial_fit(X, y, weights)
    assert bl.BayesClassifier().partial_fit(X, y, [0, 1, 2]).classes_.tolist() == [0, 1]


@pytest.mark.parametrize("make", [bl.BayesClassifier, bl.LogisticRegression])
def test_metadata_routing(measurements, rng, make):
    (X, y), weights = measurements, rng.uniform(0, 2, 300)
    expected = make_pipeline(StandardScaler(), make()).fit(X, y).score(X, y)
    with sklearn.config_context(enable_metadata_routing=True):
        assert make_pipeline(StandardScaler(), make()).fit(X, y).score(X, y) == expected
        model = make().set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        split = [(np.arange(300), np.arange(300))]
        found = cross_validate(model, X, y, cv=split, params={"sample_weight": weights})
    assert found["test_score"] == [make().fit(X, y, weights).score(X, y, weights)]
