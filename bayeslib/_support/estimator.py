"""The conventions that let scikit-learn's tools drive our models, without depending on it."""

from copy import deepcopy
from dataclasses import dataclass, fields
from functools import partialmethod
from typing import Any, Self

import numpy as np

from bayeslib._support.blocks import blocks
from bayeslib._support.features import as_table, is_frame, name_rows
from bayeslib._support.labels import as_weights, rows_by_class
from bayeslib._support.types import Array, ArrayLike, Cells, TableLike
from bayeslib.bayes_rule import normalise


class NotFittedError(ValueError, AttributeError):
    """A model was used before ``fit`` was called."""


@dataclass(eq=False)
class Settings:
    """A dataclass whose fields a search such as ``GridSearchCV`` can read and set."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name; those of a part are named like ``likelihood__alpha``."""
        params = {field.name: getattr(self, field.name) for field in fields(self) if field.init}
        for name, part in list(params.items()):
            if deep and isinstance(part, Settings):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings, named as in :meth:`get_params`."""
        for key in sorted(params):  # a part comes before its own settings
            if key not in (known := self.get_params()):
                raise ValueError(f"{self!r} has no setting {key!r}; it has {list(known)}.")
            part, _, name = key.rpartition("__")
            setattr(known[part] if part else self, name, params[key])
        return self


class Classifier(Settings):
    """What follows once a model can give each class a log score."""

    classes_: np.ndarray
    n_features_in_: int

    def _log_scores(self, X: TableLike) -> Array:
        """Return log p(c | x), give or take a constant in each row."""
        raise NotImplementedError

    def predict_proba(self, X: TableLike) -> Array:
        """Return p(c | x): a row for each row of ``X``, a column for each of ``classes_``."""
        return normalise_rows(self._log_scores(X))

    def predict_log_proba(self, X: TableLike) -> Array:
        """Return log p(c | x), which stays accurate where the probability rounds to 0."""
        return normalise_rows(self._log_scores(X), log=True)

    def predict(self, X: TableLike) -> np.ndarray:
        """Return the most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the accuracy: the share of rows for which :meth:`predict` gives ``y``."""
        decided = self.predict(X)
        weights = as_weights(sample_weight, len(decided))
        groups = rows_by_class(y, weights)
        if isinstance(next(iter(groups)), str) != isinstance(decided[0], str):
            raise ValueError(f"y has labels {list(groups)}, but the classes are {self.classes_}.")
        right = sum(weights[rows] @ (decided[rows] == label) for label, rows in groups.items())
        return float(right / weights.sum())

    def _remember_columns(self, X: Cells) -> None:
        self.n_features_in_ = X.shape[1]
        vars(self).pop("feature_names_in_", None)
        if is_frame(X):
            self.feature_names_in_ = np.array(X.columns, dtype=object)

    def _require_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted: call fit(X, y) first.")

    def _like_training(self, X: TableLike) -> Cells:
        """Check that ``X`` has the columns seen in training, and return it as a table."""
        self._require_fitted()
        X = as_table(X)
        if is_frame(X) and hasattr(self, "feature_names_in_"):
            now, before = list(X.columns), list(self.feature_names_in_)
            if now != before:
                new, lost = [c for c in now if c not in before], [c for c in before if c not in now]
                change = f"new {new}, missing {lost}" if new or lost else "their order has changed"
                raise ValueError(
                    f"The columns of X are not those seen in fit: {change}. "
                    "Pass X[model.feature_names_in_], after renaming any that need it."
                )
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input, as in fit."
            )
        return X

    def _request(self, method: str, *, sample_weight: bool | str | None) -> Self:
        """Say whether scikit-learn's metadata routing should pass weights to this method."""
        self._metadata_request = request = self.get_metadata_routing()  # the name that clone copies
        getattr(request, method).add_request(param="sample_weight", alias=sample_weight)
        return self

    set_fit_request = partialmethod(_request, "fit")
    set_partial_fit_request = partialmethod(_request, "partial_fit")
    set_score_request = partialmethod(_request, "score")

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn which methods take weights, and whether they have asked for them."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.partial_fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        return deepcopy(getattr(self, "_metadata_request", request))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags  # only it calls this

        takes = getattr(getattr(self, "likelihood", None), "input_tags", ())
        inputs = InputTags(**dict.fromkeys(takes, True))
        kind = ClassifierTags(poor_score=inputs.positive_only)  # unless X holds counts
        return Tags("classifier", TargetTags(required=True), None, kind, input_tags=inputs)


def normalise_rows(scores: Array, *, log: bool = False) -> Array:
    """Apply :func:`~bayeslib.bayes_rule.normalise` to a long table in place, a block at a time."""
    _refuse_wild_rows(scores)
    for rows in blocks(scores):
        scores[rows], _ = normalise(scores[rows], log=log)
    return scores


def _refuse_wild_rows(scores: Array) -> None:
    """Refuse rows that no class can explain, or whose best two scores differ only by rounding."""
    if scores.min() > -1e14:
        return
    best = scores.max(axis=1, keepdims=True)
    if (impossible := np.flatnonzero(best == -np.inf)).size:
        raise ValueError(
            f"Every class gives probability 0 to {name_rows(impossible)} of X. Look for a wild "
            "value there; with counts or levels, use alpha > 0 to allow for the unseen."
        )
    tied = (best < -1e14) & (best - scores < -1e-14 * best)
    if (undecided := np.flatnonzero(tied.sum(axis=1) > 1)).size:
        raise ValueError(
            f"Rounding error would decide {name_rows(undecided)} of X, so far from every class. "
            "Look for a wild value there; if it is a code for 'missing', write NaN instead."
        )
