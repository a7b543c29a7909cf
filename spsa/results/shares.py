"""Shares of negative, neutral and positive, with each review counting once.

A review's vote is four numbers that add up to one: a part for each class, or all of it for no
evidence. The votes of many reviews are added up to give their shares.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spsa.core.ragged import is_first, without_repeats
from spsa.results.index import LABELS, NO_EVIDENCE, Index

Z_95 = 1.959964
_Z_SQUARED = Z_95**2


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
        negative, neutral, positive, unread = votes.tolist()
        n = round(negative + neutral + positive)
        if n == 0 or n < round(unread):
            return cls(n, None, None, None)
        return cls(n, wilson(negative, n), wilson(neutral, n), wilson(positive, n))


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
    clauses = without_repeats(index.clauses_at(positions))
    reviews = index.clause_reviews.take(clauses)
    first = is_first(reviews)
    voters = first.astype(np.int64)
    voters[:1] = 0
    reviews = reviews.compress(first).astype(np.int64)
    votes = votes_of(voters.cumsum(out=voters), index.clauses.labels.take(clauses), len(reviews))
    return Mentions(clauses, reviews, votes)


def votes_of(voters: np.ndarray, labels: np.ndarray, n_voters: int) -> np.ndarray:
    """(n_voters, 4) each voter's vote, divided as those of its labels are that have evidence."""
    # A label's counts lie side by side, since NumPy is slow along short rows.
    cells = np.multiply(labels, n_voters, dtype=np.int64)
    cells += voters
    votes = np.bincount(cells, minlength=len(LABELS) * n_voters).astype(np.float64)
    votes = votes.reshape(len(LABELS), n_voters)
    judged = votes[:NO_EVIDENCE].sum(axis=0)
    votes[NO_EVIDENCE] = judged == 0
    votes[:NO_EVIDENCE] /= np.maximum(judged, 1, out=judged)
    return votes.T


def sum_by(keys: np.ndarray, values: np.ndarray, n_keys: int) -> np.ndarray:
    """(n_keys, columns) the rows of `values` added up by key. A key of -1 counts nowhere."""
    bins = np.add(keys, 1, dtype=np.int64)
    return np.column_stack([np.bincount(bins, column, n_keys + 1)[1:] for column in values.T])


def wilson(count: float, n: int) -> Share:
    """Wilson's interval. Votes between 0 and 1 vary less than whole ones, so it errs wide."""
    share = count / n if count < n else 1.0
    centre = (count + _Z_SQUARED / 2) / (n + _Z_SQUARED)
    reach = Z_95 * (n * share * (1 - share) + _Z_SQUARED / 4) ** 0.5 / (n + _Z_SQUARED)
    # Rounding would leave the ends beside 0 and 1, and not on them.
    return Share(share, centre - reach if count > 0 else 0.0, centre + reach if count < n else 1.0)


def difference(before: Share, after: Share) -> Share:
    """The change in a share, with Newcombe's interval."""
    change = after.share - before.share
    down = float(np.hypot(after.share - after.low, before.high - before.share))
    up = float(np.hypot(after.high - after.share, before.share - before.low))
    return Share(change, change - down, change + up)
