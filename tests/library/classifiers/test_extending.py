import re
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import bayeslib as bl

GUIDE = Path(__file__).parents[3] / "docs" / "library.md"


def test_the_guides_new_likelihood_learns_in_batches():
    [example] = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    clf = names["clf"].partial_fit([[3], [4]], ["quiet", "mild"], sample_weight=[2, 1])
    assert_allclose(clf.likelihood_.rates_, [[8], [5], [2]])
    assert clf.sample(5, random_state=0)[0].shape == (5, 1)


@pytest.mark.parametrize("kind", [getattr(bl, n) for n in bl.__all__ if hasattr(bl.likelihoods, n)])
def test_every_likelihood_works_through_the_four_methods(kind):
    base = bl.likelihoods.Likelihood
    for name in ("summarise", "estimate", "log_density", "sample"):
        assert getattr(kind, name) is not getattr(base, name)
    assert (kind.update, kind.log_likelihood) == (base.update, base.log_likelihood)
