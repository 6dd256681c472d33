"""Conjugate priors: beliefs whose posterior is of the same family as the prior."""

from bayeslib.conjugate.beta import Beta as Beta
from bayeslib.conjugate.dirichlet import Dirichlet as Dirichlet
from bayeslib.conjugate.gamma import NormalPrecision as NormalPrecision
from bayeslib.conjugate.gamma import PoissonRate as PoissonRate
from bayeslib.conjugate.normal import NormalMean as NormalMean
from bayeslib.conjugate.wishart import NormalInverseWishart as NormalInverseWishart
