import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayeslib as bl

GUIDE = Path(__file__).parents[3] / "docs" / "library.md"


def test_the_guides_new_likelihood_learns_in_batches():
    [example] = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    clf = names["clf"].partial_fit([[3], [4]], ["quiet", "mild"], sample_weight=[2, 1])
    assert_allclose(clf.likelihood_.rates_, [[8], [5], [2]])
    assert clf.sample(5, random_state=0)[0].shape == (5, 1)


def test_a_subclass_may_replace_the_diagonal_variances():
    class UnitVariance(bl.Gaussian):  # "Your own data" smooths its variances in this way
        def estimate(self, statistics):
            super().estimate(statistics)
            self.variances_ = np.ones_like(self.variances_)

    clf = bl.BayesClassifier(UnitVariance("diagonal")).fit([[-5], [5], [2], [4]], [0, 0, 1, 1])
    assert clf.log_likelihood([[1]])[0] == pytest.approx(stats.norm.logpdf(1, [0, 3]))
