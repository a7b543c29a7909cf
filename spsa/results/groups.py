"""How often each group draws each problem, beside the other groups. groups.js is its twin."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spsa.results.filters import Selection
from spsa.results.index import GROUP, Index
from spsa.results.significance import FEWEST_REVIEWS, exceeds_chance


class GroupRates(NamedTuple):
    """A row for each value of the group column, the blank first, and a column for each finding."""

    sizes: np.ndarray  # (groups,) reviews
    counts: np.ndarray  # (groups, findings) reviews
    rates: np.ndarray
    others_rates: np.ndarray  # among the reviews outside the group; NaN if there are none
    stands_out: np.ndarray

    def stand_outs(self, group: int) -> list[int]:
        """The findings that stand out in a group, by how far their rate exceeds the others'."""
        found = np.flatnonzero(self.stands_out[group])
        excess = (self.rates - self.others_rates)[group, found]
        return found[np.argsort(-excess, kind="stable")].tolist()


def rates_by_group(index: Index, chosen: Selection, findings: Sequence[np.ndarray]) -> GroupRates:
    """`findings` holds the reviews of each."""
    holders, groups = index.reviews.memberships(GROUP, chosen.rows)
    n_groups, n_reviews = len(index.reviews.columns[GROUP].values), int(chosen.reviews.sum())
    sizes = np.bincount(groups, minlength=n_groups)
    counts, totals = (
        np.zeros((n_groups, len(findings)), np.int64),
        np.zeros(len(findings), np.int64),
    )
    for column, reviews in enumerate(findings):
        has_it = np.zeros(len(index.reviews), bool)
        has_it[reviews] = chosen.reviews[reviews]
        counts[:, column] = np.bincount(groups[has_it[holders]], minlength=n_groups)
        totals[column] = has_it.sum()
    with np.errstate(invalid="ignore"):
        rates = counts / sizes[:, None]
        others_rates = (totals - counts) / (n_reviews - sizes[:, None])
    expected = sizes[:, None] * totals / max(n_reviews, 1)
    n_tests = int((sizes[1:] >= FEWEST_REVIEWS).sum()) * len(findings)
    stands_out = (counts >= FEWEST_REVIEWS) & (counts > expected)
    stands_out[0] = False  # Having no group is no place to fix anything.
    for cell in zip(*np.nonzero(stands_out), strict=True):
        stands_out[cell] = exceeds_chance(counts[cell], expected[cell], totals[cell[1]], n_tests)
    return GroupRates(sizes, counts, rates, others_rates, stands_out)
