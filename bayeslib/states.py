"""Priors over time: the probability of each hidden state at each step of a sequence."""

import numpy as np

from bayeslib._support import forward
from bayeslib._support.sequences import read_chain, refuse_impossible
from bayeslib._support.types import Array, ArrayLike
from bayeslib.bayes_rule import normalise


@np.errstate(divide="ignore", over="ignore", under="ignore")
def filter_states(log_likelihood: ArrayLike, transition: ArrayLike, initial: ArrayLike) -> Array:
    r"""Return the probability of each state at each step, given the readings so far.

    Each step predicts with the transition matrix :math:`A`, then updates by Bayes' rule:

    .. math::

        & p(y_t = j \mid x_{1:t-1}) \\
        & \quad = \sum_i A_{ij} \, p(y_{t-1} = i \mid x_{1:t-1}) \\
        & p(y_t \mid x_{1:t}) \\
        & \quad \propto p(x_t \mid y_t) \, p(y_t \mid x_{1:t-1})

    Parameters
    ----------
    log_likelihood : array, steps by states
        :math:`\log p(x_t \mid y_t)`, as from ``BayesClassifier.log_likelihood``. Use ``-inf``
        where a state cannot give the reading, and a row of zeros where there is no reading.
    transition : array, states by states
        ``transition[i, j]`` is the probability that the next state is ``j``, given ``i`` now.
    initial : array, one entry for each state
        The prior for the first step.

    Returns
    -------
    array, steps by states
        Each row sums to 1.

    Raises
    ------
    ValueError
        If no sequence of states could have given the readings.

    Examples
    --------
    >>> log_likelihood = np.log([[0.9, 0.2], [0.9, 0.2]])  # two umbrellas; rain or dry
    >>> filter_states(log_likelihood, [[0.7, 0.3], [0.3, 0.7]], [0.5, 0.5]).round(3)
    array([[0.818, 0.182],
           [0.883, 0.117]])
    """
    log_lik, A, log_initial = read_chain(log_likelihood, transition, initial)
    return _posterior(_log_priors(log_lik, A, log_initial) + log_lik)


@np.errstate(divide="ignore", over="ignore", under="ignore")
def smooth_states(log_likelihood: ArrayLike, transition: ArrayLike, initial: ArrayLike) -> Array:
    r"""Return the probability of each state at each step, given the whole sequence.

    This uses later readings, so it is not available in real time. The arguments, the result and
    the errors are as for :func:`filter_states`. With :math:`\beta_T = 1` at the last step,

    .. math::

        & p(y_t \mid x_{1:T}) \propto p(y_t \mid x_{1:t}) \, \beta_t(y_t) \\
        & \beta_{t-1}(i) = \sum_j A_{ij} \, p(x_t \mid y_t = j) \, \beta_t(j)

    Examples
    --------
    >>> log_likelihood = np.log([[0.9, 0.2], [0.9, 0.2]])  # two umbrellas; rain or dry
    >>> smooth_states(log_likelihood, [[0.7, 0.3], [0.3, 0.7]], [0.5, 0.5]).round(3)
    array([[0.883, 0.117],
           [0.883, 0.117]])
    """
    log_lik, A, log_initial = read_chain(log_likelihood, transition, initial)
    log_filtered = _log_priors(log_lik, A, log_initial) + log_lik
    refuse_impossible(log_filtered)
    # Beta obeys the filter's own recursion, with time reversed and A transposed.
    log_beta = _log_priors(log_lik[:, ::-1], A.T, np.zeros(len(A)))[:, ::-1]
    return _posterior(log_filtered + log_beta)


def _log_priors(log_lik: Array, A: Array, log_initial: Array) -> Array:
    """Return log p(state | earlier readings), states by steps, give or take a constant a step."""
    stretches, start = forward.cut(log_lik, A, log_initial)  # to filter many of them side by side
    log_prior = np.empty_like(stretches)
    log_prior[0] = start
    for t in range(len(stretches) - 1):
        log_posterior = log_prior[t] + stretches[t]  # update: prior × likelihood
        log_prior[t + 1], _ = forward.predict(log_posterior, A)  # predict: Aᵀ @ posterior
    return forward.join(log_prior, log_lik.shape[1])


def _posterior(log_joint: Array) -> Array:
    """Turn log weights, states by steps, into probabilities, steps by states."""
    refuse_impossible(log_joint)
    return normalise(log_joint.T)[0]
