"""Ready hypothesis spaces for the number game of Tenenbaum (1999).

Powers start at exponent 0, so 1 is a power of every number. The child's and the professor's
priors are invented.

>>> child().update([4, 2, 16, 8]).map(), professor().update([4, 2, 16, 8]).map()
(['even'], ['powers of 2'])
"""

import math

from bayeslib._support.validation import single
from bayeslib.hypotheses import HypothesisSpace

TYPICAL_LENGTH = 10  # of an interval on 1..100

# Weights for the concepts on 1..20: the child's, then the professor's.
_WEIGHTS = {
    "all": (30, 5),
    "small": (40, 5),
    "large": (20, 5),
    "even": (4.9, 15),
    "odd": (4.9, 15),
    "multiples of 3": (0.03, 8),
    "multiples of 4": (0.03, 8),
    "multiples of 5": (0.03, 8),
    "squares": (0.03, 10),
    "primes": (0.03, 10.8),
    "powers of 2": (0.03, 10),
    "twice an odd": (0.02, 0.2),
}


def rules(largest: int = 100) -> dict[str, list[int]]:
    """Return the members, from 1 to ``largest``, of 33 arithmetical concepts.

    They are the even, odd, square, cube and prime numbers, the multiples of 3 to 12, the powers of
    2 to 10, and the numbers that end in each of 1 to 9. A concept with no member is left out.

    Examples
    --------
    >>> rules()["powers of 3"]
    [1, 3, 9, 27, 81]
    """
    numbers = range(1, int(single("largest", largest, "a positive whole number")) + 1)
    exponents = range(len(numbers).bit_length())
    candidates = {
        "even": numbers[1::2],
        "odd": numbers[::2],
        "squares": [n**2 for n in numbers],
        "cubes": [n**3 for n in numbers],
        "primes": [n for n in numbers[1:] if all(n % k for k in range(2, math.isqrt(n) + 1))],
        **{f"multiples of {k}": numbers[k - 1 :: k] for k in range(3, 13)},
        **{f"powers of {k}": [k**e for e in exponents] for k in range(2, 11)},
        **{f"ends in {k}": numbers[k - 1 :: 10] for k in range(1, 10)},
    }
    members = {name: [n for n in h if n <= largest] for name, h in candidates.items()}
    return {name: h for name, h in members.items() if h}


def concepts() -> dict[str, list[int]]:
    """Return the members of the twelve concepts on 1..20 that `child` and `professor` weigh.

    Examples
    --------
    >>> concepts()["twice an odd"]
    [2, 6, 10, 14, 18]
    """
    known = {
        **rules(20),
        "all": range(1, 21),
        "small": range(1, 10),
        "large": range(11, 21),
        "twice an odd": range(2, 21, 4),
    }
    return {name: list(known[name]) for name in _WEIGHTS}


def child() -> HypothesisSpace:
    """Return a prior over `concepts` that expects small, large or any numbers, and little else."""
    prior = {name: weight for name, (weight, _) in _WEIGHTS.items()}
    return HypothesisSpace(concepts(), range(1, 21), prior)


def professor() -> HypothesisSpace:
    """Return a prior over `concepts` that expects a familiar piece of arithmetic."""
    prior = {name: weight for name, (_, weight) in _WEIGHTS.items()}
    return HypothesisSpace(concepts(), range(1, 21), prior)


def rules_and_intervals(rule_share: float = 2 / 3) -> HypothesisSpace:
    r"""Return a prior over the 33 `rules` and the 5,050 intervals within 1..100.

    The rules divide ``rule_share`` of the prior equally. The intervals, named like
    ``"16 to 23"``, divide the rest so as to favour a length near 10:

    .. math::

        p(h) \propto |h|\, e^{-|h| / 10}

    Examples
    --------
    >>> space = rules_and_intervals()
    >>> space.update([16, 8, 2, 64]).map(), space.update([16, 23, 19, 20]).map()
    (['powers of 2'], ['16 to 23'])
    """
    rule_share = single("rule_share", rule_share, "from 0 to 1")
    numbers, arithmetic = range(1, 101), rules()
    intervals = {f"{a} to {b}": range(a, b + 1) for a in numbers for b in range(a, 101)}
    weights = {name: len(h) * math.exp(-len(h) / TYPICAL_LENGTH) for name, h in intervals.items()}
    scale = (1 - rule_share) / sum(weights.values())
    prior = dict.fromkeys(arithmetic, rule_share / len(arithmetic))
    prior |= {name: scale * weight for name, weight in weights.items()}
    return HypothesisSpace({**arithmetic, **intervals}, numbers, prior)
