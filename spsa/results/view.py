"""Every figure of the overview, for all reviews or for those that a filter leaves.

summary.json holds this for all reviews, `spsa search` without a query prints it for any filter,
and the report's view.js is its twin.
"""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spsa.core.phrasing import counted
from spsa.core.ragged import is_first
from spsa.results.changes import describe_stretches, find_changes, stretches_to_compare
from spsa.results.filters import Selection
from spsa.results.findings import PROBLEM, STRENGTH, Finding, findings_of
from spsa.results.groups import GroupRates, rates_by_group
from spsa.results.index import GROUP, LABELS, Index
from spsa.results.periods import Periods
from spsa.results.shares import Shares, sum_by

MOST_GROUPS = 500


@dataclass(eq=False)
class View:
    index: Index
    chosen: Selection
    periods: Periods
    change_unit: str  # the unit of the stretches that are compared
    split: np.datetime64 | None = None

    def describe(self) -> dict[str, Any]:
        undated = self.chosen.reviews & (self.review_periods < 0)
        by_period = sum_by(self.review_periods, self._tallies, len(self.periods.names))
        return {
            "overall": _overall(self._tallies.sum(axis=0)),
            "problems": self._ranked(self.problems),
            "strengths": self._ranked(findings_of(self.index, STRENGTH)),
            **self._changes(),
            "period": self.periods.unit or None,
            "trend": dict(zip(self.periods.names, map(_tally, by_period), strict=True)),
            "undated": _tally(self._tallies[undated].sum(axis=0)),
            **self._groups(),
        }

    @cached_property
    def problems(self) -> list[Finding]:
        return findings_of(self.index, PROBLEM)

    @cached_property
    def group_rates(self) -> GroupRates:
        return rates_by_group(self.index, self.chosen, [one.reviews for one in self.problems])

    @cached_property
    def period_sizes(self) -> np.ndarray:
        """The number of reviews in view in each period."""
        return self._count_by_period(self.review_periods)

    @cached_property
    def group_sizes(self) -> np.ndarray:
        return np.bincount(self._memberships[1])

    def sum_by_group(self, reviews: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The `values` of some reviews in view, added up for each group that they stand in."""
        own, (others, other_groups) = self._groups_of_reviews
        n_groups = len(self.index.reviews.columns[GROUP].values)
        sums = sum_by(own.take(reviews), values, n_groups)
        if len(others) and len(reviews):
            places = reviews.searchsorted(others).clip(max=len(reviews) - 1)
            sums += sum_by(
                np.where(reviews[places] == others, other_groups, -1), values[places], n_groups
            )
        return sums

    @cached_property
    def _memberships(self) -> tuple[np.ndarray, np.ndarray]:
        return self.index.reviews.memberships(GROUP, self.chosen.rows)

    @cached_property
    def _groups_of_reviews(self) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
        """Each review's first group, or -1; then the pairs of a review and a further group."""
        holders, groups = self._memberships
        first, own = is_first(holders), np.full(len(self.index.reviews), -1)
        own[holders[first]] = groups[first]
        return own, (holders[~first], groups[~first])

    def _count_by_period(self, periods: np.ndarray) -> np.ndarray:
        return np.bincount(periods + 1, minlength=len(self.periods.edges[:-1]) + 1)[1:]

    def compare_ratings(self, reviews: np.ndarray) -> dict[str, Any]:
        """How many of these reviews are in view, and how they and all the others are rated."""
        own = self._tallies[reviews, -2:].sum(axis=0)
        return {
            "reviews": int(self.chosen.reviews[reviews].sum()),
            "mean_rating": _mean(*own),
            "others_rating": _mean(*(self._all_ratings - own)),
        }

    @cached_property
    def _tallies(self) -> np.ndarray:
        """For each review its vote, its rating and whether it has one; zeros if not in view."""
        reviews = self.index.reviews
        votes, rated = np.eye(len(LABELS))[reviews.labels], ~np.isnan(reviews.ratings)
        tallies = np.column_stack([votes, np.nan_to_num(reviews.ratings), rated])
        return tallies * self.chosen.reviews[:, None]

    @cached_property
    def _all_ratings(self) -> np.ndarray:
        return self._tallies[:, -2:].sum(axis=0)

    @cached_property
    def review_periods(self) -> np.ndarray:
        """-1 for a review that is not in view, or has no date or a stray one."""
        return np.where(self.chosen.reviews, self.periods.of(self.index.reviews.dates), -1)

    def _ranked(self, findings: list[Finding]) -> list[dict[str, Any]]:
        n_reviews, sizes = int(self.chosen.reviews.sum()), self.period_sizes.tolist()
        listed = []
        for finding in findings:
            figures = self.compare_ratings(finding.reviews)
            if figures["reviews"]:
                counts = self._count_by_period(self.review_periods[finding.reviews]).tolist()
                trend = {
                    name: {"reviews": count, "share": count / size if size else None}
                    for name, count, size in zip(self.periods.names, counts, sizes, strict=True)
                }
                share = figures["reviews"] / n_reviews
                names = {"name": finding.name, "topic": finding.topic}
                listed.append(names | figures | {"share": share, "trend": trend})
        return sorted(listed, key=lambda one: -one["reviews"])

    def _changes(self) -> dict[str, Any]:
        reviews = self.index.reviews
        dates = np.where(self.review_periods >= 0, reviews.dates, np.datetime64("NaT"))
        compared = stretches_to_compare(dates, self.change_unit, self.split)
        groups = reviews.columns[GROUP].codes[: len(reviews)]
        return {
            "changes": find_changes(self.problems, dates, groups, compared),
            "compared": list(map(describe_stretches, compared)),
        }

    def _groups(self) -> dict[str, Any]:
        every = np.arange(len(self.index.reviews))
        sums = self.sum_by_group(every, self._tallies)
        rates, names = self.group_rates, self.index.reviews.columns[GROUP].values
        n_groups = int(np.count_nonzero(rates.sizes[1:]))
        largest = 1 + np.argsort(-rates.sizes[1:], kind="stable")[: min(n_groups, MOST_GROUPS)]

        def stand_out(group: int, problem: int) -> dict[str, Any]:
            return {
                "problem": self.problems[problem].name,
                "reviews": int(rates.counts[group, problem]),
                "rate": float(rates.rates[group, problem]),
                "others_rate": float(rates.others_rates[group, problem]),
            }

        return {
            "n_groups": n_groups,
            "groups": {
                names[group]: _tally(sums[group])
                | {"stands_out": [stand_out(group, one) for one in rates.stand_outs(group)]}
                for group in largest
            },
            "ungrouped": _tally(sums[0]),
        }


def _overall(sums: np.ndarray) -> dict[str, Any]:
    overall = _tally(sums)
    shares = overall["shares"]
    if shares["negative"] is not None:
        return overall | {"withheld": None}
    unread = overall["reviews"] - shares["reviews"]
    reason = (
        f"{unread:,} of {counted(overall['reviews'], 'review')} could not be read, because the"
        " model knows none of their words, so no shares are given. It would help to add ratings,"
        " labelled sentences (spsa label) or a word list in their language (--word-list), or to"
        " name the language if spsa has a pack for it (--language). Without a pack, --encoder reads"
        " some fifty languages."
    )
    return overall | {"shares": None, "withheld": reason if unread else "No review is in view."}


def _tally(sums: np.ndarray) -> dict[str, Any]:
    votes = sums[: len(LABELS)]
    return {
        "reviews": round(votes.sum()),
        "mean_rating": _mean(*sums[len(LABELS) :]),
        "shares": asdict(Shares.of(votes)),
    }


def _mean(total: float, n: float) -> float | None:
    return float(total / n) if n else None
