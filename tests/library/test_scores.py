"""The shared scores against scikit-learn, their errors, and what their drawings show."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import bayeslib as bl
from bayeslib import plots, score_plots, scores

HALVES = [[0.5, 0.5], [0.5, 0.5]]


@pytest.mark.parametrize("container", [np.array, list, pd.Series, pd.Categorical])
@pytest.mark.parametrize("classes", [[False, True], [-1, 3, 700], ["a", "b", "c", "é"]])
def test_scores_match_scikit_learn(classes, container):
    rng = np.random.default_rng(0)
    p = rng.dirichlet(np.ones(len(classes)), 300)
    y, decided = rng.choice(classes, (2, 300))
    given = container(y.tolist()), container(decided.tolist())
    assert np.array_equal(scores.confusion_matrix(*given), metrics.confusion_matrix(y, decided))
    assert scores.balanced_accuracy(*given) == pytest.approx(
        metrics.balanced_accuracy_score(y, decided)
    )
    assert scores.log_loss(given[0], p, classes) == pytest.approx(metrics.log_loss(y, p))
    assert scores.brier_score(given[0], p, classes) == pytest.approx(metrics.brier_score_loss(y, p))


def test_confusion_matrix_with_many_classes():
    y, decided = np.random.default_rng(0).integers(300, size=(2, 20_000))
    assert np.array_equal(scores.confusion_matrix(y, decided), metrics.confusion_matrix(y, decided))


@pytest.mark.parametrize("bins", [1, 4, 10, 200])
def test_reliability_bins_match_scikit_learn(bins):
    rng = np.random.default_rng(1)
    p = np.append(rng.random(200), [0, 0.5, 1])
    happened = rng.random(203) < p
    stated, observed, cases = scores.reliability_bins(happened, p, bins)
    assert np.allclose((observed, stated), calibration_curve(happened, p, n_bins=bins))
    assert cases.sum() == 203


def test_classes_set_the_order_and_may_be_absent_from_y():
    assert scores.confusion_matrix(["a", "a"], ["a", "b"], ["b", "a"]).tolist() == [[0, 0], [1, 1]]
    assert scores.balanced_accuracy(["a", "a"], ["a", "b"]) == 0.5
    assert scores.log_loss(["a"], [[0.2, 0.8]], ["b", "a"]) == pytest.approx(-np.log(0.8))


def test_log_loss_is_not_clipped():
    assert scores.log_loss([0], [[0, 1]], [0, 1]) == np.inf
    assert scores.log_loss([0], [[-2000, 0]], [0, 1], log=True) == 2000
    assert str(scores.log_loss([1], [[0, 1]], [0, 1])) == "0.0"


@pytest.mark.parametrize(
    ("score", "arguments", "message"),
    [
        (scores.confusion_matrix, ([0, 1], [0]), "one label for each"),
        (scores.confusion_matrix, ([0, 1], HALVES), "as from predict"),
        (scores.confusion_matrix, ([0, 1], ["0", "1"]), "all numbers or all strings"),
        (scores.balanced_accuracy, ([], []), "empty"),
        (scores.balanced_accuracy, (1, 1), "must list a label"),
        (scores.log_loss, ([0, 1], HALVES, None), "classes must name"),
        (scores.reliability_bins, ([0], [0.1], 1e12), "bins must"),
        (scores.balanced_accuracy, ([0, np.nan], [0, 1]), "no label"),
        (scores.log_loss, (["a", "c"], HALVES, ["a", "b"]), "label 'c'"),
        (scores.log_loss, ([0, 1], [0.5, 0.5], [0, 1]), r"shape \(2, 2\)"),
        (scores.log_loss, ([0, 1], np.log(HALVES), [0, 1]), "probabilities must be 0 or more"),
        (scores.brier_score, ([0], [[0.2, 0.2]], [0, 1]), "sum to 1"),
        (scores.reliability_bins, (["ill", "well"], [0.1, 0.2]), "True or False"),
        (scores.reliability_bins, ([0, 1], HALVES), "one probability for each"),
        (scores.reliability_bins, ([0, 1], [0.1, np.nan]), "probability .*got nan"),
        (scores.reliability_bins, ([0], [0.1], 0), "bins must"),
        (scores.reliability_bins, ([0], [0.1], 2.5), "bins must"),
        (scores.reliability_bins, ([0], [0.1], [0.2, 1]), "bins must"),
    ],
)
def test_bad_input_names_the_cause(score, arguments, message):
    with pytest.raises(ValueError, match=message):
        score(*arguments)


def test_drawn_confusion_matrix_has_true_classes_as_rows_and_labels_as_text():
    fig, ax = plots.subplots()
    score_plots.confusion_matrix(ax, ["$_$", "$_$", "b"], ["b", "b", "b"])
    plots.pixels(fig)  # would fail if the label were read as mathematics
    drawn = {text.get_position(): text.get_text() for text in ax.texts}
    assert drawn == {(0, 0): "0", (1, 0): "2", (0, 1): "0", (1, 1): "1"}


def test_reliability_bars_hold_95_per_cent_and_reach_their_points():
    _, ax = plots.subplots()
    score_plots.reliability_diagram(ax, [0, 0, 0, 1, 1, 1, 1], [0.1, 0.1, 0.5, 0.5, 0.5, 1, 1])
    bars = [segment[:, 1] for segment in ax.collections[0].get_segments()]
    for (low, high), (yes, no) in zip(bars, [(0, 2), (2, 1), (2, 0)], strict=True):
        rate = bl.Beta(1 + yes, 1 + no)
        assert rate.cdf(high) - rate.cdf(low) == pytest.approx(0.95)
        assert low <= yes / (yes + no) <= high
