"""Models of the features within a class, p(x | class), for :class:`BayesClassifier`."""

from bayeslib._support.features import as_numbers as as_numbers
from bayeslib.likelihoods.base import Likelihood as Likelihood
from bayeslib.likelihoods.bernoulli import Bernoulli as Bernoulli
from bayeslib.likelihoods.categorical import Categorical as Categorical
from bayeslib.likelihoods.gaussian import Gaussian as Gaussian
from bayeslib.likelihoods.independent import Independent as Independent
from bayeslib.likelihoods.mixture import GaussianMixture as GaussianMixture
from bayeslib.likelihoods.multinomial import Multinomial as Multinomial
from bayeslib.likelihoods.pooled_t import PooledT as PooledT
from bayeslib.likelihoods.student_t import StudentT as StudentT
