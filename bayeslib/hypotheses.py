"""Learning a concept from examples, by weighing a finite list of hypotheses."""

import copy
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from bayeslib._support.examples import Domain, as_weights, not_all_refuted, shaped_like
from bayeslib._support.types import Array, Mask, Positions
from bayeslib.bayes_rule import normalise

TIE = 1e-9  # log probabilities this close differ only by rounding
HYPOTHESES_SHOWN = 5


@dataclass(frozen=True, init=False, repr=False, eq=False)
class HypothesisSpace:
    r"""A belief about which of several named sets is the concept behind some examples.

    Under strong sampling each example is drawn uniformly from the concept, with replacement, so

    .. math::

        p(h \mid D) \propto p(h)\, |h|^{-N}

    if :math:`h` holds all :math:`N` examples, and 0 otherwise. Under weak sampling the examples
    are chosen without regard to the concept and turn out to belong, so 1 replaces
    :math:`|h|^{-N}`.

    Parameters
    ----------
    hypotheses : dict
        The members of each hypothesis, by name.
    domain : iterable
        Everything that could be an example: numbers, words or other hashable values.
    prior : dict, optional
        A weight for each name, equal if left out. The weights need not add up to 1.
    sampling : "strong" or "weak"
        How the examples arise.

    Attributes
    ----------
    names, domain : tuple
        The labels of the rows and of the columns of ``contains``.
    contains : array of bool
        Whether each hypothesis holds each value of the domain.
    sizes : array of int
        The number of members of each hypothesis.

    Examples
    --------
    >>> space = HypothesisSpace(
    ...     {"even": range(2, 21, 2), "powers of 2": [1, 2, 4, 8, 16]}, domain=range(1, 21)
    ... )
    >>> posterior = space.update([4, 2, 16, 8])
    >>> posterior
    <HypothesisSpace of 2: 'powers of 2' 0.9412, 'even' 0.05882>
    >>> print(f"{posterior.membership(6):.4f} {posterior.predictive(6):.4f}")
    0.0588 0.0059
    """

    names: tuple[Hashable, ...]
    domain: tuple[Hashable, ...]
    contains: Mask
    sizes: Positions
    sampling: str
    _columns: Domain
    _log_p: Array

    def __init__(
        self,
        hypotheses: Mapping[Any, Iterable[Hashable]],
        domain: Iterable[Hashable],
        prior: Mapping[Any, float] | None = None,
        sampling: Literal["strong", "weak"] = "strong",
    ) -> None:
        if sampling not in ("strong", "weak"):
            raise ValueError(f"sampling must be 'strong' or 'weak'; got {sampling!r}.")
        columns = Domain(domain)
        contains = columns.table(hypotheses)
        names, sizes = tuple(hypotheses), contains.sum(axis=1)
        contains.flags.writeable = sizes.flags.writeable = False
        with np.errstate(divide="ignore"):  # a weight of 0 rules a hypothesis out
            log_prior, _ = normalise(np.log(as_weights(prior, names)), log=True)
        vars(self).update(names=names, domain=tuple(columns.positions), _columns=columns)
        vars(self).update(contains=contains, sizes=sizes, sampling=sampling, _log_p=log_prior)

    @property
    def probabilities(self) -> dict[Any, float]:
        """The probability of each hypothesis, by name; exactly 0 for a refuted one."""
        return dict(zip(self.names, np.exp(self._log_p).tolist(), strict=True))

    @property
    def log_probabilities(self) -> dict[Any, float]:
        """The log probabilities, which tell the very improbable from the refuted (``-inf``)."""
        return dict(zip(self.names, self._log_p.tolist(), strict=True))

    def log_likelihood(self, examples: Any) -> Array:
        r"""Return :math:`\log p(D \mid h)` for each hypothesis, in the order of ``names``."""
        columns = self._columns.of(examples, "examples")
        consistent = self.contains[:, list(set(columns))].all(axis=1)
        if_consistent = -len(columns) * np.log(self.sizes) if self.sampling == "strong" else 0.0
        return np.where(consistent, if_consistent, -np.inf)

    def update(self, examples: Any) -> "HypothesisSpace":
        """Return the posterior after one example or a list of them. Repeats count.

        Raises ``ValueError`` if the examples refute every hypothesis.
        """
        log_posterior, _ = normalise(not_all_refuted(self._log_joint(examples)), log=True)
        posterior = copy.copy(self)
        vars(posterior).update(_log_p=log_posterior)
        return posterior

    def log_evidence(self, examples: Any) -> float:
        r"""Return :math:`\log \sum_h p(h)\, p(D \mid h)`, which is ``-inf`` for impossible data.

        Under strong sampling this is the log probability of drawing the examples in this order.
        Under weak sampling it is the log probability that they all belong to the concept.
        """
        return float(normalise(self._log_joint(examples))[1])

    def map(self) -> list[Any]:
        """Return the name of the most probable hypothesis in a list, with any that tie."""
        return self._best(self._log_p)

    def mle(self, examples: Any) -> list[Any]:
        """Return the names of the hypotheses with the highest likelihood, whatever their prior."""
        return self._best(not_all_refuted(self.log_likelihood(examples)))

    def membership(self, x: Any) -> float | Array:
        r"""Return the probability that ``x``, or each of a list of values, is in the concept.

        .. math::

            P(x \text{ belongs}) = \sum_{h \ni x} p(h)

        These answer separate questions, and do not add up to 1 over the domain.
        """
        p, holds = np.exp(self._log_p), self.contains[:, self._columns.of(x, "x")]
        inside, outside = p @ holds, p @ ~holds
        # Dividing by their own total makes a certain member exactly 1, despite rounding.
        return shaped_like(x, inside / (inside + outside))

    def predictive(self, x: Any) -> float | Array:
        r"""Return the probability that a uniform draw from the concept gives ``x``.

        .. math::

            p(x) = \sum_{h \ni x} \frac{p(h)}{|h|}

        Under strong sampling this is the distribution of the next example.
        """
        p, holds = np.exp(self._log_p), self.contains[:, self._columns.of(x, "x")]
        return shaped_like(x, (p / self.sizes) @ holds)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        leaders = np.argsort(-self._log_p.round(9), kind="stable")[:HYPOTHESES_SHOWN]
        shown = [f"{self.names[row]!r} {np.exp(self._log_p[row]):.4g}" for row in leaders]
        rest = ", ..." if len(self) > HYPOTHESES_SHOWN else ""
        return f"<HypothesisSpace of {len(self):,}: {', '.join(shown)}{rest}>"

    def _log_joint(self, examples: Any) -> Array:
        return self._log_p + self.log_likelihood(examples)

    def _best(self, log_scores: Array) -> list[Any]:
        return [self.names[row] for row in np.flatnonzero(log_scores >= log_scores.max() - TIE)]
