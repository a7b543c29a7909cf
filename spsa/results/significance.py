"""Whether a count is too high to be chance. The report's significance.js is its twin."""

import math

# The chance that a list of changes, or of stand-outs, holds anything that is only luck.
FALSE_ALARM_RATE = 0.05
FEWEST_REVIEWS = 3  # A finding in fewer reviews than this is never called out.
_NEGLIGIBLE = 1e-12


def exceeds_chance(count: int, expected: float, total: int, n_tests: int) -> bool:
    """Whether `count` of `total` reviews is surely more than the `expected` number.

    The test is exact, since the counts are often small, and it allows for `n_tests` of its kind
    by Bonferroni's rule.
    """
    if count < FEWEST_REVIEWS or count <= expected:
        return False
    return binomial_tail(count, total, expected / total) * n_tests < FALSE_ALARM_RATE


def binomial_tail(count: int, total: int, share: float) -> float:
    """The chance of `count` or more successes in `total` tries, for a count above the mean."""
    ways = math.lgamma(total + 1) - math.lgamma(count + 1) - math.lgamma(total - count + 1)
    term = math.exp(ways + count * math.log(share) + (total - count) * math.log1p(-share))
    tail = term
    while count < total and term > _NEGLIGIBLE * tail:
        term *= (total - count) / (count + 1) * share / (1 - share)
        tail, count = tail + term, count + 1
    return tail
