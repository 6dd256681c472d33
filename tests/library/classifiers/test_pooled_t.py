"""PooledT's formulas and shortcuts, against slower ways to the same numbers."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, special, stats
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

import bayeslib as bl
from bayeslib.conjugate.moments import Moments
from bayeslib.likelihoods.strength import SURPRISE, Pool

T = np.eye(4) + 0.5
STRENGTHS = np.array([1, 7, 300])


def fit(X, y, strength=None, max_df=None, narrow=None):
    return bl.BayesClassifier(bl.PooledT(strength, max_df, narrow)).fit(X, y)


def prior(s, kappa=0):
    return bl.NormalInverseWishart(np.zeros(4), kappa, 4 + 1 + s, s * T)


def with_df(t, df):
    """The t with the same mean and covariance, and these degrees of freedom."""
    return stats.multivariate_t(t.loc, t.shape * t.df / (t.df - 2) * (df - 2) / df, df)


def test_the_stated_formula(measurements):
    X, y = (part[:40] for part in measurements)
    clf = fit(X, y, 2.5)
    scatters = [np.cov(X[y == c].T, bias=True) * np.sum(y == c) for c in range(3)]
    within, shrinkage = sum(scatters) / len(y), clf.likelihood_.shrinkage_
    pooled = (1 - shrinkage) * within + shrinkage * np.diag(within.diagonal())
    assert_allclose(clf.likelihood_.pooled_, pooled)
    for c, log_likelihood in enumerate(clf.log_likelihood(X).T):
        n = np.sum(y == c)
        shape = (2.5 * pooled + scatters[c]) / (n + 4.5) * (1 + 1 / n)
        t = stats.multivariate_t(X[y == c].mean(axis=0), shape, n + 4.5)
        assert_allclose(log_likelihood, t.logpdf(X))
        assert_allclose(log_likelihood, clf.likelihood_.posteriors[c].predictive().logpdf(X))


def test_the_evidence_is_that_of_the_contrasts_between_rows(measurements):
    X, y = (part[:30] for part in measurements)
    classes = [X[y == c] for c in range(3)]
    contrasts = [linalg.helmert(len(rows)) @ rows for rows in classes]  # N - 1 rows, of mean 0
    slowly = [sum(prior(s, kappa=1e9).log_evidence(z) for z in contrasts) for s in STRENGTHS]
    evidence = Pool([Moments.of(rows) for rows in classes], T, 0).log_evidence(STRENGTHS)
    assert_allclose(evidence - (30 - 3) * 4 / 2 * np.log(np.pi), slowly)


@pytest.mark.parametrize("max_df", [np.inf, 16])
def test_leaving_a_row_out_equals_fitting_without_it(measurements, max_df):
    X, y = (part[:30] for part in measurements)

    def losses(s, i):
        rest = [prior(s).update(X[(y == c) & (np.arange(30) != i)]).predictive() for c in range(3)]
        scores = [with_df(t, min(t.df, max_df)).logpdf(X[i]) for t in rest]
        log_joint = scores + np.log(np.bincount(y) / 30)
        surprise = -special.log_softmax(log_joint)[y[i]]
        return surprise, min(surprise, SURPRISE), -log_joint[y[i]] - np.log(linalg.det(T)) / 2

    samples = [(X[y == c], np.ones(np.sum(y == c))) for c in range(3)]
    pool = Pool([Moments.of(rows) for rows, _ in samples], T, 0)
    slowly = np.mean([[losses(s, i) for s in STRENGTHS] for i in range(30)], axis=0)
    assert_allclose(pool.leave_one_out(STRENGTHS, max_df, samples), slowly.T, atol=1e-8)


def test_a_cap_keeps_each_mean_and_covariance(measurements):
    X, y = measurements
    capped = fit(X, y, 3, max_df=8)
    for c, posterior in capped.likelihood_.posteriors.items():
        assert_allclose(
            capped.log_likelihood(X)[:, c], with_df(posterior.predictive(), 8).logpdf(X)
        )
    (heavy, labels), (plain, same) = (m.sample(10**5, 0) for m in (capped, fit(X, y, 3)))
    assert_allclose(heavy[labels == 0].var(axis=0), plain[same == 0].var(axis=0), rtol=0.05)
    assert stats.kurtosis(heavy[labels == 0, 0]) > 1 > stats.kurtosis(plain[same == 0, 0])


@pytest.mark.parametrize("df, expected", [(1e6, [np.inf, 64]), (3, [4])])
def test_the_tails_follow_the_rows(rng, df, expected):
    y = np.arange(3000) % 2
    X = stats.multivariate_t(np.zeros(5), df=df).rvs(3000, rng) + y[:, None]
    assert fit(X, y).likelihood_.max_df_ in expected
    assert fit(X, y, max_df=np.inf).likelihood_.df_.min() > 1500


@pytest.mark.parametrize("max_df", [0, 2, -np.inf, np.nan, "4", [4, 16]])
def test_a_cap_that_makes_no_sense(measurements, max_df):
    with pytest.raises(ValueError, match="max_df must be"):
        fit(*measurements, max_df=max_df)


@pytest.mark.parametrize("strength, covariance", [(1e-6, "full"), (1e9, "shared")])
def test_the_two_ends_are_qda_and_lda(measurements, strength, covariance):
    X, y = (np.repeat(part, 100, axis=0) for part in measurements)
    gaussian = bl.BayesClassifier(bl.Gaussian(covariance)).fit(X, y)
    assert_allclose(fit(X, y, strength).predict_proba(X), gaussian.predict_proba(X), atol=0.005)


@pytest.mark.parametrize("wide", [1, 1000])
def test_the_chosen_settings_give_the_same_model(measurements, wide):
    X, y = measurements
    X[y == 2, 0] *= wide
    chosen = fit(X, y)
    assert chosen.likelihood_.strength_ >= chosen.likelihood_.evidence_strength_ - 1e-6
    found = chosen.likelihood_
    given = fit(X, y, found.strength_, found.max_df_, found.narrow_)
    assert_allclose(given.predict_proba(X), chosen.predict_proba(X))


def test_narrowing_can_be_left_to_the_evidence_or_given(measurements):
    X, y = measurements
    X[y == 2, 0] *= 1000
    weak, strong = (fit(X, y, s).likelihood_ for s in (1, 1e6))
    assert weak.narrow_ and not strong.narrow_
    assert weak.pooled_[0, 0] < strong.pooled_[0, 0] / 1000
    assert_allclose(fit(X, y, 1e6, narrow=True).likelihood_.pooled_, weak.pooled_)
    assert_allclose(fit(X, y, narrow=False).likelihood_.pooled_, strong.pooled_)
    with pytest.raises(ValueError, match="narrow must be True, False or None"):
        fit(X, y, narrow="no")


def test_a_long_stream_takes_constant_memory_and_equals_one_fit(rng):
    y = rng.integers(2, size=60_000)
    X = rng.standard_t(3, (len(y), 2)) + y[:, None]
    clf, sizes = bl.BayesClassifier(), []
    for rows in np.array_split(np.arange(len(y)), 23):
        sizes.append(len(pickle.dumps(clf.partial_fit(X[rows], y[rows]))))
    assert max(sizes) < 110_000  # 2,048 rows of each class, with their weights
    assert_allclose(clf.predict_proba(X[:99]), fit(X, y).predict_proba(X[:99]))


def test_a_given_strength_keeps_no_rows(measurements):
    X, y = measurements
    assert X[7, 1].tobytes() in pickle.dumps(fit(X, y))
    assert X[7, 1].tobytes() not in pickle.dumps(fit(X, y, 3))


def test_pictures_whose_edges_are_nearly_always_blank():
    X, y = datasets.load_digits(return_X_y=True)
    lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    ours, theirs = (cross_val_score(m, X, y, cv=2).mean() for m in (bl.BayesClassifier(), lda))
    assert ours > theirs
