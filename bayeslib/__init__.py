"""A classifier is a class prior, a likelihood for each class, and a loss."""

# "X as X" marks a name as public, for type checkers and editors.
import typing

from bayeslib.checks import check as check
from bayeslib.classifier import BayesClassifier as BayesClassifier
from bayeslib.conjugate import Beta as Beta
from bayeslib.conjugate import Dirichlet as Dirichlet
from bayeslib.conjugate import NormalInverseWishart as NormalInverseWishart
from bayeslib.conjugate import NormalMean as NormalMean
from bayeslib.conjugate import NormalPrecision as NormalPrecision
from bayeslib.conjugate import PoissonRate as PoissonRate
from bayeslib.hypotheses import HypothesisSpace as HypothesisSpace
from bayeslib.laplace import BayesianLogisticRegression as BayesianLogisticRegression
from bayeslib.likelihoods import Bernoulli as Bernoulli
from bayeslib.likelihoods import Categorical as Categorical
from bayeslib.likelihoods import Gaussian as Gaussian
from bayeslib.likelihoods import GaussianMixture as GaussianMixture
from bayeslib.likelihoods import Independent as Independent
from bayeslib.likelihoods import Multinomial as Multinomial
from bayeslib.likelihoods import PooledT as PooledT
from bayeslib.likelihoods import StudentT as StudentT
from bayeslib.logistic import LogisticRegression as LogisticRegression
from bayeslib.max_entropy import NoMaxentError as NoMaxentError
from bayeslib.max_entropy import maxent as maxent
from bayeslib.states import filter_states as filter_states
from bayeslib.states import smooth_states as smooth_states

if typing.TYPE_CHECKING:
    from bayeslib.interactive import Choice as Choice
    from bayeslib.interactive import Slider as Slider
    from bayeslib.interactive import explore as explore

# Loaded on first use, so that the statistics import neither matplotlib nor ipywidgets.
_INTERACTIVE = ["Choice", "Slider", "explore"]

__version__ = "2.1.0"
__all__ = [name for name, value in globals().items() if callable(value)] + _INTERACTIVE


def __getattr__(name: str) -> typing.Any:
    if name not in _INTERACTIVE:
        raise AttributeError(f"module 'bayeslib' has no attribute {name!r}")
    from bayeslib import interactive

    return getattr(interactive, name)
