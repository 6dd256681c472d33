"""Checks on a sequence of readings, and on the chain of states behind it."""

import numpy as np

from bayeslib._support.types import Array, ArrayLike
from bayeslib._support.validation import as_floats, as_probabilities
from bayeslib.bayes_rule import LOWEST


def refuse_impossible(log_weights: Array) -> None:
    """Refuse log weights, states by steps, that leave no state possible at some step."""
    if (impossible := log_weights.max(axis=0) == -np.inf).any():
        raise ValueError(
            f"Row {impossible.argmax()} (counting from 0) is impossible: every state that can be "
            "reached by then has likelihood 0. Check the reading, or replace zeros in transition, "
            "initial or the likelihood with small probabilities."
        )


def read_chain(
    log_likelihood: ArrayLike, transition: ArrayLike, initial: ArrayLike
) -> tuple[Array, Array, Array]:
    """Check the arguments; return the log likelihoods as states by steps, A and log initial."""
    table = as_floats("log_likelihood", log_likelihood)
    if table.ndim != 2 or not table.size:
        raise ValueError(f"log_likelihood must be steps by states; got shape {table.shape}.")
    if not (allowed := table < np.inf).all():
        raise ValueError(
            f"log_likelihood must be finite or -inf; got {table[~allowed][0]} in row "
            f"{np.argwhere(~allowed)[0, 0]}. For a step with no reading, use a row of zeros."
        )
    log_lik = table.T.copy()
    log_lik -= log_lik.max(axis=0, initial=LOWEST)  # so that a large offset costs no precision
    K, why = len(log_lik), "since log_likelihood has a column for each state"
    A = as_probabilities("transition (from one state, to all)", transition, (K, K), why)
    return log_lik, A, np.log(as_probabilities("initial", initial, (K,), why))
