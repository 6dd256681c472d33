"""The distribution of greatest entropy that agrees with a few stated facts.

To read it, start with ``newton``, the one solver. ``finite`` applies it to a set of values, and
``search`` to the nodes of a quadrature rule.
"""

from collections.abc import Iterable, Mapping

from numpy.typing import ArrayLike

from bayeslib.max_entropy.constraints import Constraints, Function
from bayeslib.max_entropy.constraints import NoMaxentError as NoMaxentError
from bayeslib.max_entropy.distributions import MaxentDensity, MaxentMasses
from bayeslib.max_entropy.finite import solve_finite
from bayeslib.max_entropy.search import solve_density


def maxent(
    *,
    values: ArrayLike | None = None,
    bounds: tuple[float, float] | None = None,
    mean: float | None = None,
    var: float | None = None,
    quantiles: Mapping[float, float] | None = None,
    expectations: Iterable[tuple[Function, float]] = (),
) -> MaxentMasses | MaxentDensity:
    r"""Find the distribution of greatest entropy with the given averages.

    Each constraint fixes an average, :math:`\mathbb{E}[f_j(x)] = F_j`, and the answer has the form

    .. math:: p(x) = \frac{1}{Z(\eta)} \exp\Big(\sum_j \eta_j f_j(x)\Big).

    The result's ``multipliers`` are the :math:`\eta_j`, in the order of the arguments below.

    Parameters
    ----------
    values : array_like, optional
        The distinct numbers that :math:`x` can take. Give this or ``bounds``.
    bounds : (float, float), optional
        The range of a continuous :math:`x`. Either end may be infinite.
    mean : float, optional
        The mean :math:`\mu`, for which :math:`f(x) = x`.
    var : float, optional
        The variance, for which :math:`f(x) = (x - \mu)^2`. It needs ``mean``.
    quantiles : dict, optional
        ``{p: q}`` says that :math:`P(x \le q) = p`, for which :math:`f(x) = [x \le q]`.
    expectations : list of (function, float), optional
        Any other pairs :math:`(f, F)`. Each function maps an array to an array. It is known only
        where it is evaluated, so give the probability of a narrow interval as two quantiles.

    Returns
    -------
    MaxentMasses or MaxentDensity
        The first for ``values``, with a ``pmf``; the second for ``bounds``, with a ``pdf``.

    Raises
    ------
    NoMaxentError
        If the constraints are impossible, or if no distribution that meets them is the best.
    ValueError
        If an argument is malformed, or if floating point cannot resolve the answer.

    Examples
    --------
    >>> import numpy as np
    >>> die = maxent(values=range(1, 7), mean=4.5)
    >>> die.pmf([1, 6]).round(4), die.multipliers.round(4)
    (array([0.0544, 0.3475]), array([0.371]))
    >>> wait = maxent(bounds=(0, np.inf), mean=2)  # comes out as the exponential
    >>> print(f"{wait.pdf(0):.4f} {wait.var():.4f}")
    0.5000 4.0000
    """
    constraints = Constraints(mean, var, {} if quantiles is None else quantiles, expectations)
    if values is not None and bounds is None:
        return solve_finite(values, constraints)
    if bounds is not None and values is None:
        return solve_density(bounds, constraints)
    raise ValueError("Give either values (a finite set) or bounds (a range), and not both.")
