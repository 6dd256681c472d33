"""The default likelihood: Student-t classes around a covariance learnt from all of them."""

from dataclasses import dataclass

import numpy as np

from bayeslib._support.thinning import Sampled
from bayeslib._support.types import Array, Mask
from bayeslib._support.validation import MOST, single
from bayeslib.conjugate.moments import Moments
from bayeslib.likelihoods.pooling import pooled_covariance
from bayeslib.likelihoods.strength import Pool, Samples
from bayeslib.likelihoods.student_t import Predictive

ROWS_TRIED = 4096  # at most this many are left out in turn, to choose the settings
SCORES_TRIED = 100_000  # and fewer if the rows times the classes would exceed this
MAX_DFS = np.array([np.inf, 64, 16, 4])  # from the predictive's own tails to very heavy ones
CLOSE = 2  # total log losses within this many nats are too close to call


@dataclass(eq=False)
class PooledT(Predictive[Sampled]):
    r"""Student-t classes that borrow their covariance from one another, as far as the data allow.

    Each class starts from a :class:`NormalInverseWishart` prior with :math:`\kappa_0 = 0`,
    :math:`\nu_0 = d + 1 + s` and :math:`S_0 = s T`, where :math:`T` is the covariance pooled over
    all classes. After :math:`N_c` rows with mean :math:`\bar x_c` and scatter :math:`S_c`, the
    likelihood :math:`p(x \mid c)` is a multivariate t with :math:`N_c + s + 2` degrees of freedom,
    centre :math:`\bar x_c` and shape matrix

    .. math:: \frac{s T + S_c}{N_c + s + 2} \left(1 + \frac{1}{N_c}\right).

    A small :math:`s` leaves each class its own covariance, as in QDA. A large one gives them all
    :math:`T`, as in LDA.

    With many rows that t is almost a Normal, to which a rare flag or a large amount is many
    standard deviations out, and outweighs every other feature. Fewer degrees of freedom, with the
    same mean and covariance, make such a row less of a surprise.

    Parameters
    ----------
    strength : float, optional
        :math:`s`, how many rows the prior is worth. If left out, it is taken from the evidence,
        and then raised if that lowers the leave-one-out log loss of the labels. For that, the
        model keeps a sample of each class's training rows.
    max_df : float, optional
        The most degrees of freedom that a class may have: more than 2, or ``np.inf``. If this and
        ``strength`` are both left out, leave-one-out chooses among no cap, 64, 16 and 4.
        With ``strength`` given, leaving it out means no cap.
    narrow : bool, optional
        Whether a class far wider than another is narrowed before pooling, as for ``spread_``. If
        left out, leave-one-out decides; or the evidence does, with ``strength`` given.

    Attributes
    ----------
    strength_, max_df_, narrow_
        The settings in use.
    evidence_strength_ : float
        The strength that the evidence alone prefers; only if ``strength`` is left out.
    pooled_ : ndarray
        :math:`T`, over the features in ``used_``.
    shrinkage_ : float
        The share, chosen by the evidence, by which the correlations in :math:`T` were shrunk.
    posteriors, means_, shapes_, df_, spread_, used_
        As in :class:`StudentT`. The posteriors know nothing of ``max_df``.

    Examples
    --------
    Classes of the same shape share much, and classes of different shapes little:

    >>> import bayeslib as bl
    >>> X, y = np.random.default_rng(0).normal(size=(200, 3)), np.arange(200) % 2
    >>> alike = bl.BayesClassifier(bl.PooledT()).fit(X + y[:, None], y)
    >>> unlike = bl.BayesClassifier(bl.PooledT()).fit(X * (1 + 2 * y[:, None]), y)
    >>> print(alike.likelihood_.strength_ > 100, unlike.likelihood_.strength_ < 10)
    True True
    """

    strength: float | None = None
    max_df: float | None = None
    narrow: bool | None = None

    def summarise(self, X: Array, weights: Array) -> Sampled:
        if self.strength is None:
            return Sampled(Moments.of(X, weights), X, weights, seen=len(X))
        return Sampled(Moments.of(X, weights), np.empty(0), np.empty(0), seen=0)

    def estimate(self, statistics: list[Sampled]) -> None:
        classes = [summary.moments for summary in statistics]
        self.means_, capped = self.measure_features(classes)
        pools = _pools(classes, capped, self.spread_, self.used_, self.narrow)
        if self.strength:
            pool, self.strength_ = _most_evident(pools, self.strength), self.strength
            self.max_df_ = self.max_df or np.inf
        else:
            samples = _samples(statistics, self.used_)
            pool, self.strength_ = self._choose_prior(pools, samples)
            self.max_df_ = self.max_df or self._choose_tails(pool, samples)
        self.pooled_, self.shrinkage_, self.narrow_ = pool.T, pool.shrinkage, pool.narrow
        self.predict_from(classes, self.strength_, self.pooled_, self.max_df_)

    def _choose_prior(self, pools: list[Pool], samples: Samples) -> tuple[Pool, float]:
        largest = np.clip(100 * sum(moments.count for moments in pools[0].classes), 100, MOST / 2)
        s = np.geomspace(1, largest, 40)
        evidence = np.max([pool.log_evidence(s) for pool in pools], axis=0)
        self.evidence_strength_ = float(s[evidence.argmax()])

        # The evidence judges p(x | c), and is misled by features far from Normal, such as rare
        # flags. What matters is p(c | x), so try the strengths above its choice on the labels.
        s = np.unique(np.geomspace(self.evidence_strength_, largest, 10).round(6))
        max_df = self.max_df or np.inf
        loss = np.array([pool.leave_one_out(s, max_df, samples).capped for pool in pools])
        k, i = np.unravel_index(loss.argmin(), loss.shape)
        return pools[k], float(s[i])

    def _choose_tails(self, pool: Pool, samples: Samples) -> float:
        """Among the tails that do about best on the labels, take those that best fit the rows.

        A few rows may hold no mistake that heavy tails would soften, and yet show that wild rows
        are to be expected.
        """
        losses = pool.leave_one_out(self.strength_, MAX_DFS, samples)
        rows = sum(weights.sum() for _, weights in samples)
        close = rows * (losses.labels - losses.labels.min()) <= CLOSE
        return float(MAX_DFS[close][losses.joint[close].argmin()])

    def check_settings(self) -> None:
        if self.strength is not None:
            single("strength", self.strength, "positive", MOST)
        if self.max_df not in (None, np.inf) and single("max_df", self.max_df, "finite", MOST) <= 2:
            raise ValueError(f"max_df must be more than 2; got {self.max_df}.")
        if not isinstance(self.narrow, bool | np.bool_ | None):
            raise ValueError(f"narrow must be True, False or None; got {self.narrow!r}.")


def _samples(statistics: list[Sampled], used: Mask) -> Samples:
    """Take the rows to leave out, with their weights: an equal share for each class."""
    classes = len(statistics)
    most = max(min(ROWS_TRIED, SCORES_TRIED // classes) // classes, 8)
    return [(X[:, used], weights) for X, weights in (each.thinned(most) for each in statistics)]


def _pools(
    classes: list[Moments], capped: Array, spread: Array, used: Mask, narrow: bool | None
) -> list[Pool]:
    """Pool the classes with the very wide ones narrowed, or as they are; if undecided, both."""
    classes, capped = [moments.select(used) for moments in classes], capped[:, used]
    plain = np.array([moments.squares() / moments.count for moments in classes]) * (capped > 0)
    undecided = [False] if np.array_equal(plain, capped) else [True, False]
    return [
        Pool(classes, *pooled_covariance(classes, capped if each else plain, spread[used]), each)
        for each in (undecided if narrow is None else [narrow])
    ]


def _most_evident(pools: list[Pool], s: float) -> Pool:
    """Return the pool that the evidence prefers at this strength."""
    if len(pools) == 1:
        return pools[0]
    return max(pools, key=lambda pool: pool.log_evidence(np.array([s]))[0])
