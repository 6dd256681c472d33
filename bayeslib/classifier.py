"""Bayes' rule for classification: a class prior, a likelihood for each class, and a loss."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayeslib._support.by_class import ByClass, as_class_prior, as_loss, require_probabilities
from bayeslib._support.estimator import Classifier, normalise_rows
from bayeslib._support.features import as_table
from bayeslib._support.labels import as_weights, require_classes, rows_by_class, sort_labels
from bayeslib._support.types import Array, ArrayLike, Cells, Seed, TableLike
from bayeslib._support.validation import MOST, single
from bayeslib.bayes_rule import normalise
from bayeslib.likelihoods import Likelihood, PooledT


@dataclass(eq=False)
class BayesClassifier(Classifier):
    r"""Classify by Bayes' rule, with any model of the features within a class.

    .. math:: p(c \mid x) = \frac{p(c)\, p(x \mid c)}{\sum_{c'} p(c')\, p(x \mid c')}

    ``X`` has a row for each case and a column for each feature: an array, a list of rows, a
    DataFrame or, for counts, a sparse matrix. NaN, ``None`` and ``pd.NA`` mean missing, and
    prediction marginalises them. Labels are whole numbers or strings.

    Parameters
    ----------
    likelihood : Likelihood, optional
        The model of :math:`p(x \mid c)`; ``PooledT()`` if left out.
    class_prior : array or dict, optional
        :math:`p(c)`, in the order of ``classes_`` or keyed by label; the training shares if left
        out. It is read at prediction, so it can be changed without fitting again. A dict may
        name classes not yet seen; the others then share their probability in proportion.
    loss : array or dict, optional
        ``loss[true][decided]``, ordered or keyed in the same way. With a loss, :meth:`predict`
        minimises the expected loss.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. Everything that has an entry for each class follows this order.
    class_counts_ : ndarray
        The number of training rows in each class, or their total weight.
    likelihood_ : Likelihood
        A fitted copy of ``likelihood``, which holds the means, covariances or posteriors.

    Examples
    --------
    >>> import bayeslib as bl
    >>> X, y = [[1], [2], [3], [7], [8], [9]], ["well"] * 3 + ["ill"] * 3
    >>> clf = bl.BayesClassifier(bl.Gaussian("diagonal")).fit(X, y)
    >>> print(clf.classes_, clf.predict_proba([[4.9]]).round(3), clf.predict([[4.9]]))
    ['ill' 'well'] [[0.289 0.711]] ['well']

    If missing an illness costs ten times as much as a false alarm, the decision changes:

    >>> clf.loss = {"ill": {"ill": 0, "well": 10}, "well": {"ill": 1, "well": 0}}
    >>> print(clf.predict([[4.9]]))
    ['ill']
    """

    likelihood: Likelihood | None = None
    class_prior: ByClass | None = None
    loss: ByClass | None = None

    def predict_proba(self, X: TableLike) -> Array:
        r"""Return :math:`p(c \mid x)`: a row for each row of ``X``, a column for each class.

        It is :math:`p(c)\, p(x \mid c)` divided by its sum over ``classes_``.
        """
        log_joint = self._log_scores(X)
        return normalise_rows(log_joint)  # bayes_rule.normalise, a block of rows at a time

    def _log_scores(self, X: TableLike) -> Array:
        """Return log p(c) + log p(x | c), the logarithm of the numerator of Bayes' rule."""
        log_joint = self.log_likelihood(X)
        with np.errstate(divide="ignore"):  # a prior of 0 rules a class out
            log_joint += np.log(self.class_prior_)
        return log_joint

    def log_likelihood(self, X: TableLike) -> Array:
        r"""Return :math:`\log p(x \mid c)`, rows by classes, without the class prior."""
        X = self._like_training(X)
        return self.likelihood_.log_likelihood(X)  # calls log_density, as in gaussian.py

    def log_evidence(self, X: TableLike) -> Array:
        r"""Return :math:`\log p(x) = \log \sum_c p(c)\, p(x \mid c)` for each row.

        Values far below those of held-out training data warn that a row resembles no class,
        however confident :meth:`predict_proba` may be.
        """
        return normalise(self._log_scores(X))[1]

    def expected_loss(self, X: TableLike) -> Array:
        """Return the expected loss of each decision, rows by classes; by default an error is 1."""
        posterior = self.predict_proba(X)
        if self.loss is None:
            return 1 - posterior
        return posterior @ as_loss(self.loss, self.classes_)

    def predict(self, X: TableLike) -> np.ndarray:
        """Return the class of least expected loss; without a loss, the most probable class."""
        if self.loss is None:
            return super().predict(X)
        best = self.expected_loss(X).argmin(axis=1)
        return self.classes_[best]

    def fit(self, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from scratch. A row of weight 3 counts as three copies of that row."""
        likelihood = PooledT() if self.likelihood is None else self.likelihood
        if not isinstance(likelihood, Likelihood):
            raise ValueError(f"likelihood must be one such as Gaussian(), not {likelihood!r}.")
        X = as_table(X)
        self._learn(likelihood.unfitted(), {}, X, y, sample_weight)
        self._remember_columns(X)
        return self

    def partial_fit(
        self,
        X: TableLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from more rows, with the same result as one fit to all rows so far.

        New classes may appear at any time, so scikit-learn's ``classes`` is not needed; if given,
        it is only checked, and should be sorted. Give weights by name. A batch that raises an
        error leaves the classifier as it was.
        """
        if classes is not None:
            require_classes(classes, y)
        if not hasattr(self, "classes_"):
            return self.fit(X, y, sample_weight)
        counts = dict(zip(self.classes_.tolist(), self.class_counts_, strict=True))
        self._learn(self.likelihood_, counts, self._like_training(X), y, sample_weight)
        return self

    def _learn(
        self, likelihood: Likelihood, counts: dict, X: Cells, y: ArrayLike, w: ArrayLike | None
    ) -> None:
        """Add the rows of each class to its count, and to the likelihood's statistics."""
        if self.class_prior is not None:
            require_probabilities(self.class_prior)
        weights = as_weights(w, X.shape[0])
        groups = rows_by_class(y, weights)
        for label, rows in groups.items():
            counts[label] = counts.get(label, 0) + weights[rows].sum()
        labels = sort_labels(counts)
        single("The total of sample_weight", sum(counts.values()), "positive", MOST)
        self.likelihood_: Likelihood = likelihood.update(X, groups, weights)
        self.classes_ = np.array(labels)
        self.class_counts_ = np.array([counts[label] for label in labels])

    @property
    def class_prior_(self) -> Array:
        """The class prior in use, in the order of ``classes_``."""
        self._require_fitted()
        prior = self.class_counts_
        if self.class_prior is not None:
            prior = as_class_prior(self.class_prior, self.classes_)
        return prior / prior.sum()

    def sample(self, size: int = 1, random_state: Seed = None) -> tuple[np.ndarray, np.ndarray]:
        """Generate ``(X, y)``: draw classes from the prior, then features from the likelihood."""
        prior = self.class_prior_
        size = int(single("size", size, "a whole number, 0 or more"))
        rng = np.random.default_rng(random_state)
        counts = rng.multinomial(size, prior)
        X = np.concatenate([self.likelihood_.sample(c, n, rng) for c, n in enumerate(counts)])
        shuffled = rng.permutation(size)
        return X[shuffled], np.repeat(self.classes_, counts)[shuffled]
