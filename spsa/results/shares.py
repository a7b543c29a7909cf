"""Shares of negative, neutral and positive, with each review counting once.

A review's vote is four numbers that add up to one: a part for each class, or all of it for no
evidence. The votes of many reviews are added up to give their shares.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spsa.core.ragged import is_first, owners
from spsa.results.index import LABELS, NO_EVIDENCE, Index

Z_95 = 1.959964


@dataclass(frozen=True)
class Share:
    """An estimate with its 95% interval."""

    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Shares:
    """How the `reviews` that have evidence divide.

    The three are None if those are none, or fewer than half of the reviews in question: the few
    that could be read would then speak for the rest.
    """

    reviews: int
    negative: Share | None
    neutral: Share | None
    positive: Share | None

    @classmethod
    def of(cls, votes: np.ndarray) -> "Shares":
        """From the reviews' summed votes, (4,)."""
        n = round(float(votes[:NO_EVIDENCE].sum()))
        enough = n > 0 and n >= round(float(votes[NO_EVIDENCE]))
        return cls(n, *(wilson(float(vote), n) if enough else None for vote in votes[:NO_EVIDENCE]))


class Mentions(NamedTuple):
    """The reviews that mention something, and what they say of it."""

    clauses: np.ndarray  # in order, each once
    reviews: np.ndarray  # (M,) in order, each once
    votes: np.ndarray  # (M, 4) each review's, from its clauses

    def reviews_saying(self, label: int) -> np.ndarray:
        """The reviews in which any of the clauses has this label."""
        return self.reviews[self.votes[:, label] > 0]


def mentions_at(index: Index, positions: np.ndarray) -> Mentions:
    """The mentions at these token positions, which are in order."""
    clauses = owners(index.tokens.by_clause, positions)
    clauses = clauses[is_first(clauses)]
    reviews = owners(index.clauses_by_review, clauses)
    first = is_first(reviews)
    votes = votes_of(first.cumsum() - 1, index.clauses.labels[clauses], int(first.sum()))
    return Mentions(clauses, reviews[first], votes)


def votes_of(voters: np.ndarray, labels: np.ndarray, n_voters: int) -> np.ndarray:
    """(n_voters, 4) each voter's vote, divided as those of its labels are that have evidence."""
    counts = np.bincount(len(LABELS) * voters + labels, minlength=len(LABELS) * n_voters)
    counts = counts.reshape(-1, len(LABELS))
    counts[:, NO_EVIDENCE] = ~counts[:, :NO_EVIDENCE].any(axis=1)
    return counts / counts.sum(axis=1, keepdims=True)


def sum_by(keys: np.ndarray, values: np.ndarray, n_keys: int) -> np.ndarray:
    """(n_keys, columns) the rows of `values` added up by key. A key of -1 counts nowhere."""
    return np.column_stack([np.bincount(keys + 1, column, n_keys + 1)[1:] for column in values.T])


def sum_by_column(
    index: Index, column: str, rows: np.ndarray, reviews: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """The `values` of some reviews, added up for each value of a column in the marked `rows`."""
    holders, codes = index.reviews.memberships(column, rows)
    places = np.full(len(index.reviews), -1)
    places[reviews] = np.arange(len(reviews))
    places = places[holders]
    n_values = len(index.reviews.columns[column].values)
    return sum_by(codes[places >= 0], values[places[places >= 0]], n_values)


def wilson(count: float, n: int) -> Share:
    """Wilson's interval. Votes between 0 and 1 vary less than whole ones, so it errs wide."""
    share = min(count / n, 1.0)
    centre = (count + Z_95**2 / 2) / (n + Z_95**2)
    reach = Z_95 * (n * share * (1 - share) + Z_95**2 / 4) ** 0.5 / (n + Z_95**2)
    return Share(share, min(share, max(0.0, centre - reach)), max(share, min(1.0, centre + reach)))


def difference(before: Share, after: Share) -> Share:
    """The change in a share, with Newcombe's interval."""
    change = after.share - before.share
    down = float(np.hypot(after.share - after.low, before.high - before.share))
    up = float(np.hypot(after.high - after.share, before.share - before.low))
    return Share(change, change - down, change + up)
