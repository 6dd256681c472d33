"""Bad input gets an error that names the cause, and costs nothing."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import bayeslib as bl

X = np.array([[1.0, 0], [2, 1], [3, 1], [7, 0], [8, 2], [9, 1]])
Y = [0, 0, 0, 1, 1, 1]


def spoiled(value):
    table = X.copy()
    table[4, 0] = value
    return table


@pytest.mark.parametrize(
    "table, message",
    [
        (X[:, 0], "Reshape"),
        (X[None], "rows by features"),
        (X[:0], "empty"),
        (X[:, :0], "empty"),
        ([[1, 2]] * 5 + [[1]], "differ in length"),
        (spoiled(np.inf), "inf in row 4, column 0"),
        (spoiled(1e200), "at most (1e50|2e9)"),
        (X * 1j, "Complex"),
    ],
)
def test_bad_tables(model, table, message):
    with pytest.raises(ValueError, match=message):
        model.fit(table, Y)
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y).predict(table)


@pytest.mark.parametrize(
    "y, weights, message",
    [
        (Y[1:], None, "one label for each of X's 6 rows"),
        (None, None, "y is None"),
        ([0, 0, np.nan, 1, 1, 1], None, "no label .* row 2"),
        (["a", "a", np.nan, "b", None, "b"], None, "no label .* rows 2, 4"),
        (pd.array(["a", "a", None, "b", "b", "b"], dtype="string"), None, "no label .* row 2"),
        ([0, 0, 0, "b", "b", "b"], None, "all numbers or all strings"),
        ([0.1, 0.2, 0.3, 0.4, 0.5, 0.6], None, "continuous"),
        (Y, [1, 1], "sample_weight must be of shape"),
        (Y, [1, 1, 1, 1, 1, -2], "sample_weight .* -2"),
        (Y, [1, 1, 1, 1, 1, np.nan], "sample_weight .* nan"),
        (Y, [1, 1, 1, 1, 1, pd.NA], "sample_weight .* nan"),
        (Y, np.ma.array([1] * 6, mask=Y), "sample_weight .* nan"),
        (Y, ["1"] * 6, "sample_weight must be plain numbers"),
        (Y, [0] * 6, "zero"),
        (Y, [1e-320] * 6, "below 1e-50"),
        (Y, [1e9] * 6, "total of sample_weight must be at most 2e9"),
        (pd.Series([(0, 1), (1, 1)] * 3), None, "whole numbers or strings"),
    ],
)
@pytest.mark.parametrize("make", [bl.BayesClassifier, bl.LogisticRegression])
def test_bad_labels_and_weights(make, y, weights, message):
    with pytest.raises(ValueError, match=message):
        make().fit(X, y, weights)


@pytest.mark.parametrize("method", ["predict", "predict_proba", "predict_log_proba"])
def test_predicting_before_fitting(model, method):
    with pytest.raises(ValueError, match="call fit"):
        getattr(model, method)(X)


def test_sampling_before_fitting_or_a_bad_size(generative):
    with pytest.raises(ValueError, match="call fit"):
        generative.sample(3)
    with pytest.raises(ValueError, match="size must be"):
        generative.fit(X, Y).sample(-1)


def test_changed_columns(model):
    frame = pd.DataFrame(X, columns=["length", "legs"])
    model.fit(frame, Y)
    with pytest.raises(ValueError, match="order has changed"):
        model.predict(frame[["legs", "length"]])
    with pytest.raises(ValueError, match=r"new \['Legs'\], missing \['legs'\]"):
        model.predict(frame.rename(columns={"legs": "Legs"}))
    with pytest.raises(ValueError, match="has 1 features, .* expecting 2"):
        model.predict(X[:, :1])
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


def test_text_in_a_numeric_model(continuous):
    with pytest.raises(ValueError, match="column 'sex' is not numeric.*'male'.*Categorical"):
        continuous.fit(pd.DataFrame({"size": X[:, 0], "sex": "male"}), Y)


def test_dates_among_python_objects(continuous):
    with pytest.raises(TypeError, match="column 0 is not numeric"):
        continuous.fit([[np.datetime64(f"202{c}-01-01"), 1.5] for c in Y], Y)


def test_sparse_input_to_a_dense_model(continuous):
    with pytest.raises(ValueError, match="toarray"):
        continuous.fit(sparse.csr_array(X), Y)


@pytest.mark.parametrize("table", [np.array, sparse.csr_array])
@pytest.mark.parametrize("value", [-3, np.nan, np.inf])
def test_impossible_counts(table, value):
    with pytest.raises(ValueError, match=f"{value}.* in row 4, column 0"):
        bl.BayesClassifier(bl.Multinomial()).fit(table(spoiled(value)), Y)


@pytest.mark.parametrize("likelihood", [bl.Gaussian("shared"), bl.StudentT(), bl.GaussianMixture()])
def test_incomplete_rows_are_named(likelihood):
    with pytest.raises(ValueError, match="row 4 .*diagonal"):
        bl.BayesClassifier(likelihood).fit(spoiled(np.nan), Y)


def test_logistic_regression_takes_no_gaps():
    with pytest.raises(ValueError, match="row 4, column 0.*missing"):
        bl.LogisticRegression().fit(X, Y).predict(spoiled(np.nan))


def test_an_error_within_a_part_names_the_part():
    parts = [([1], bl.Categorical()), ([0, 2], bl.Multinomial())]
    with pytest.raises(ValueError, match=r"columns \[0, 2\].* column 1"):
        bl.BayesClassifier(bl.Independent(parts)).fit(np.c_[X, spoiled(-1)], Y)


@pytest.mark.parametrize(
    "likelihood, message",
    [
        (bl.Gaussian, r"such as Gaussian\(\)"),
        (bl.Gaussian("diag"), "'diagonal', not 'diag'"),
        (bl.StudentT(0), "strength"),
        (bl.Bernoulli(-1), "alpha"),
        (bl.Multinomial(np.nan), "alpha"),
        (bl.Categorical("1"), "alpha"),
        (bl.GaussianMixture(0), "components"),
        (bl.GaussianMixture(2.5), "components"),
        (bl.Independent([]), "no columns"),
        (bl.Independent([bl.Gaussian()]), "pairs"),
        (bl.Independent([(["size"], bl.Gaussian())]), "size.* 2 unnamed columns"),
        (bl.Independent([([2], bl.Gaussian())]), "2 unnamed columns"),
        (bl.Independent([([0, 1], bl.Gaussian()), (-1, bl.Bernoulli())]), "column 1 twice"),
    ],
)
def test_bad_likelihoods(likelihood, message):
    with pytest.raises(ValueError, match=message):
        bl.BayesClassifier(likelihood).fit(X, Y)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"class_prior": [0.2, 0.3, 0.5]}, "one entry for each of the classes"),
        ({"class_prior": {0: 0.5, "1": 0.5}}, r"no entry for \[1\]"),
        ({"class_prior": {0: 0, 1: 0, 2: 1}}, "0 for every class"),
        ({"loss": [0, 1]}, "row of loss"),
        ({"loss": [[0, np.inf], [1, 0]]}, "finite"),
        ({"loss": [[0, pd.NA], [1, 0]]}, "finite"),
        ({"loss": [[0, "high"], [1, 0]]}, "loss must be plain numbers; got 'high'"),
    ],
)
def test_priors_and_losses_must_match_the_classes(options, message):
    clf = bl.BayesClassifier(**options).fit(X, Y)
    with pytest.raises(ValueError, match=message):
        clf.predict(X)


def test_scoring_against_labels_of_another_kind():
    with pytest.raises(ValueError, match="but the classes are"):
        bl.BayesClassifier().fit(X, Y).score(X, list("000111"))


@pytest.mark.parametrize("table, y", [(X + [0, np.inf], Y), (X, list("aaabbb")), (X[:, :1], Y)])
def test_a_refused_batch_changes_nothing(streaming, table, y):
    twice = streaming.fit(np.r_[X, X], Y * 2).predict_proba(X)
    before = streaming.fit(X, Y).predict_proba(X)
    with pytest.raises(ValueError):
        streaming.partial_fit(table, y)
    assert_array_equal(streaming.predict_proba(X), before)
    assert streaming.partial_fit(X, Y).predict_proba(X) == pytest.approx(twice)


def test_a_whole_number_too_large_for_a_float(continuous):
    with pytest.raises(ValueError, match="column 0 must be at most 1e50"):
        continuous.fit([[1], [10**400]], [0, 1])


def test_a_weight_below_the_limit_counts_as_0():
    assert bl.BayesClassifier().fit(X, Y, [1] * 3 + [1e-320] * 3).classes_.tolist() == [0]


@pytest.mark.parametrize("y, weights", [([0, 1], [1, 0]), ([1, 2], [2, 1]), ([1, 2], [1.0, 2.0])])
def test_weights_by_position_that_could_pass_for_classes(y, weights):
    with pytest.raises(ValueError, match="sample_weight="):
        bl.BayesClassifier().partial_fit(X[:2], y, weights)


@pytest.mark.parametrize(
    "y, classes",
    [([1, 0], [0, 1]), ([1.0, 0.0], [0.0, 1.0]), ([0, 1], [2, 1, 0]), (["a", "b"], ["b", "a"])],
)
def test_ordinary_lists_of_classes(y, classes):
    assert bl.BayesClassifier().partial_fit(X[:2], y, classes).classes_.tolist() == sorted(y)


def test_batches_past_the_limit():
    clf = bl.BayesClassifier().fit(X, Y, [3e8] * 6)
    with pytest.raises(ValueError, match="total of sample_weight must be at most 2e9"):
        clf.partial_fit(X, Y, sample_weight=[3e8] * 6)
