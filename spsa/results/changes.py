"""Which problems are rising or falling. The report's changes.js is its twin.

A sudden change shows best against the month before, and a slow one over a year, so several
stretches are compared, and the test allows for all of them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from spsa.results.findings import Finding
from spsa.results.periods import period_numbers, period_starts
from spsa.results.significance import exceeds_chance

STRETCH_LENGTHS = (1, 3, 6, 12)  # in periods
FEWEST_REVIEWS_A_SIDE = 20
# Smaller groups are pooled, or an export of many tiny ones would leave nothing to compare.
SMALLEST_STRATUM = 20


class Stretches(NamedTuple):
    """The days from `start` up to `split`, against those from `split` up to `end`."""

    start: np.datetime64
    split: np.datetime64
    end: np.datetime64

    def sides(self, dates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        after = dates >= self.split
        return (dates >= self.start) & ~after, after & (dates < self.end)


def stretches_to_compare(
    dates: np.ndarray, unit: str, split: np.datetime64 | None
) -> list[Stretches]:
    """Either side of `split`, or else the latest periods against as many before them."""
    dates = dates[~np.isnat(dates)]
    if not len(dates):
        return []
    first, end = dates.min(), dates.max() + 1
    if split is not None:
        candidates = [Stretches(first, split, end)]
    else:
        following = period_numbers(dates.max(), unit) + 1
        edges = (period_starts(following - np.array([2, 1]) * n, unit) for n in STRETCH_LENGTHS)
        candidates = [Stretches(max(start, first), middle, end) for start, middle in edges]
    return [
        one
        for one in candidates
        if min(side.sum() for side in one.sides(dates)) >= FEWEST_REVIEWS_A_SIDE
    ]


def find_changes(
    problems: Sequence[Finding],
    dates: np.ndarray,
    groups: np.ndarray,
    compared: Sequence[Stretches],
) -> list[dict[str, Any]]:
    """The largest first. `dates` and `groups` are by review, with NaT for those to leave out.

    A problem is compared within each group, so that it does not seem to rise when a hotel that
    always had it only gets more reviews. It is listed with the stretches that show it best.
    """
    n_tests = 2 * len(problems) * len(compared)
    best: dict[str, tuple[float, dict[str, Any]]] = {}
    for stretches in compared:
        before, after = stretches.sides(dates)
        sizes = np.bincount(groups, before | after)
        strata = np.where(sizes[groups] >= SMALLEST_STRATUM, groups, 0)
        later_share = np.bincount(strata, after) / np.bincount(strata, before | after).clip(1)
        n_before, n_after = int(before.sum()), int(after.sum())
        for problem in problems:
            reviews = problem.reviews[before[problem.reviews] | after[problem.reviews]]
            total, later = len(reviews), int(after[reviews].sum())
            expected = float(later_share[strata[reviews]].sum())
            rate_before, rate_after = (total - later) / n_before, later / n_after
            rising = rate_after > rate_before
            count, mean = (later, expected) if rising else (total - later, total - expected)
            if rate_after == rate_before or not exceeds_chance(count, mean, total, n_tests):
                continue
            clearness = (count - mean) / (mean * (1 - mean / total)) ** 0.5
            if clearness > best.get(problem.name, (0.0,))[0]:
                change = {
                    "name": problem.name,
                    "direction": "rising" if rising else "falling",
                    "rate_before": rate_before,
                    "rate_after": rate_after,
                    "reviews_before": total - later,
                    "reviews_after": later,
                }
                best[problem.name] = clearness, change | describe_stretches(stretches)
    changes = [best[problem.name][1] for problem in problems if problem.name in best]
    return sorted(changes, key=lambda one: -abs(one["rate_after"] - one["rate_before"]))


def describe_stretches(stretches: Stretches) -> dict[str, str]:
    """The first day of the earlier stretch, and the first and last of the later one."""
    start, split, end = stretches
    return {"since": str(start), "split": str(split), "until": str(end - 1)}
