"""The conjugate prior for a multivariate Normal with unknown mean and covariance."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import gammaln

from bayeslib._support.features import as_numbers, as_table
from bayeslib._support.matrices import is_covariance, whitener
from bayeslib._support.types import Array, ArrayLike, Seed, Size
from bayeslib._support.validation import MOST, as_array, as_size, observations, shaped
from bayeslib.conjugate.belief import Belief
from bayeslib.conjugate.moments import Moments
from bayeslib.conjugate.multivariate_t import MultivariateT


@dataclass(frozen=True, repr=False, eq=False)
class NormalInverseWishart(Belief):
    r"""A belief about the mean :math:`\mu` and covariance :math:`\Sigma` of a Normal.

    .. math::

        \Sigma &\sim \operatorname{InverseWishart}(\nu_0, S_0) \\
        \mu \mid \Sigma &\sim \mathcal{N}(\mu_0, \Sigma / \kappa_0)

    Parameters
    ----------
    loc : array of shape (d,)
        :math:`\mu_0`, the best guess at the mean.
    kappa : float
        :math:`\kappa_0`, the number of rows that the guess is worth. With 0 the prior on the
        mean is flat: it can be updated, but has no predictive, evidence or draws of its own.
    dof : float
        :math:`\nu_0`, the degrees of freedom, above :math:`d - 1`.
    scatter : array of shape (d, d)
        :math:`S_0`, an imagined sum of squared deviations; symmetric and positive definite.

    Examples
    --------
    >>> prior = NormalInverseWishart(loc=[0, 0], kappa=1, dof=4, scatter=np.eye(2))
    >>> posterior = prior.update([[1, 2], [3, 2], [4, 0]])
    >>> print(posterior.loc, posterior.kappa, posterior.dof)
    [2. 1.] 4.0 7.0
    >>> print(posterior.predictive().pdf([2, 1]).round(4))
    0.103
    """

    loc: Array
    kappa: float
    dof: float
    scatter: Array

    def __post_init__(self) -> None:
        self._check("finite", "loc", read=observations)
        self._check("0 or more", "kappa", "dof", most=MOST)
        d = len(self.loc)
        self._check("finite", "scatter", read=shaped, shape=(d, d), why="to suit loc")
        if self.dof <= d - 1:
            raise ValueError(f"dof must be above d - 1 = {d - 1}; got {self.dof:g}.")
        if not is_covariance(self.scatter):
            raise ValueError(f"scatter must be symmetric and positive definite; got {self.scatter}")

    def update(self, X: ArrayLike) -> "NormalInverseWishart":
        r"""Return the posterior after the :math:`N` rows of ``X``, with mean :math:`\bar x`.

        The prior acts as an earlier batch of :math:`\kappa_0` rows. With :math:`S` for the
        scatter of the new rows about their mean,

        .. math::

            \kappa_N &= \kappa_0 + N, \quad \nu_N = \nu_0 + N \\
            \mu_N &= \frac{\kappa_0 \mu_0 + N \bar x}{\kappa_N} \\
            S_N &= S_0 + S \\
            &\quad + \frac{\kappa_0 N}{\kappa_N} (\bar x - \mu_0)(\bar x - \mu_0)^\top
        """
        return self.update_from(self._summarise(X))

    def update_from(self, data: Moments) -> "NormalInverseWishart":
        """Return the posterior, given only the count, mean and scatter of the rows."""
        both = data + Moments(self.kappa, self.loc, self.scatter)
        whitener(both.scatter)  # says so if rounding has lost the prior's share
        N = float(data.count)
        return NormalInverseWishart(both.mean, self.kappa + N, self.dof + N, both.scatter)

    def predictive(self) -> MultivariateT:
        r"""Return the distribution of the next row, a multivariate t.

        It has :math:`\nu_0 - d + 1` degrees of freedom, centre :math:`\mu_0` and shape matrix

        .. math:: \frac{\kappa_0 + 1}{\kappa_0 (\nu_0 - d + 1)} S_0.

        The result has ``loc``, ``shape``, ``df``, ``pdf``, ``logpdf`` and ``rvs``, as in SciPy.
        """
        self._require_proper()
        df = self.dof - len(self.loc) + 1
        return MultivariateT(self.loc, (self.kappa + 1) / (self.kappa * df) * self.scatter, df)

    def log_evidence(self, X: ArrayLike) -> float:
        r"""Return the log density of the rows of ``X``, with mean and covariance integrated out.

        .. math::

            p(D) = {} & \pi^{-N d / 2} \left(\frac{\kappa_0}{\kappa_N}\right)^{d / 2}
            \frac{(\det S_0)^{\nu_0 / 2}}{(\det S_N)^{\nu_N / 2}} \\
            & \times \prod_{j = 0}^{d - 1} \frac{\Gamma((\nu_N - j) / 2)}{\Gamma((\nu_0 - j) / 2)}
        """
        self._require_proper()
        data, d = self._summarise(X), len(self.loc)
        after, N, j = self.update_from(data), data.count, np.arange(d)
        log_dets = [b.dof / 2 * np.linalg.slogdet(b.scatter).logabsdet for b in (self, after)]
        log_gammas = np.sum(gammaln((after.dof - j) / 2) - gammaln((self.dof - j) / 2))
        log_kappas = d / 2 * np.log(self.kappa / after.kappa)
        return -N * d / 2 * np.log(np.pi) + log_kappas + log_dets[0] - log_dets[1] + log_gammas

    def mean(self) -> tuple[Array, Array]:
        r"""Return the expected mean :math:`\mu_0` and covariance :math:`S_0 / (\nu_0 - d - 1)`."""
        self._require_proper()
        if self.dof <= len(self.loc) + 1:
            raise ValueError(f"The covariance has a mean only for dof > d + 1, not {self.dof}.")
        return self.loc, self.scatter / (self.dof - len(self.loc) - 1)

    def rvs(self, size: Size = None, random_state: Seed = None) -> tuple[Array, Array]:
        """Draw ``(mean, covariance)``; with ``size``, arrays of that many of each."""
        self._require_proper()
        rng, d = np.random.default_rng(random_state), len(self.loc)
        shape = as_size(size) or ()
        draws = stats.invwishart.rvs(self.dof, self.scatter, shape, rng)
        covariance = np.reshape(draws, (*shape, d, d))
        try:
            noise = np.linalg.cholesky(covariance) @ rng.standard_normal((*shape, d, 1))
        except np.linalg.LinAlgError as error:
            raise ValueError(f"With dof={self.dof:g} a draw was singular; raise dof.") from error
        return self.loc + noise[..., 0] / np.sqrt(self.kappa), covariance

    def _summarise(self, X: ArrayLike) -> Moments:
        if as_array("X", X).size == 0:
            return Moments(0.0, self.loc, np.zeros_like(self.scatter))
        X = as_numbers(as_table(X), gaps=False)
        if X.shape[1] != len(self.loc):
            raise ValueError(f"X has {X.shape[1]} columns, but loc has {len(self.loc)} entries.")
        return Moments.of(X)

    def _require_proper(self) -> None:
        if self.kappa == 0:
            raise ValueError("With kappa = 0 the prior is improper: update it with data first.")
