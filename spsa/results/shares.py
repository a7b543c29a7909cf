"""Shares of negative, neutral and positive, with each review counting once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spsa.results.index import NO_EVIDENCE, Index, owners

Z_95 = 1.959964


@dataclass(frozen=True)
class Share:
    """An estimate with its 95% interval."""

    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Shares:
    """How `reviews` reviews divide. The three are None where there is no review."""

    reviews: int
    negative: Share | None
    neutral: Share | None
    positive: Share | None

    @classmethod
    def of(cls, votes: np.ndarray) -> "Shares":
        """From the reviews' summed votes, (3,)."""
        n = round(float(votes.sum()))
        return cls(n, *(wilson(float(vote), n) if n else None for vote in votes))


class Mentions(NamedTuple):
    """The reviews that mention something, and what they say of it."""

    clauses: np.ndarray  # in order, each once
    reviews: np.ndarray  # (M,) in order, each once
    votes: np.ndarray  # (M, 3): a review's clauses averaged; zeros if none has evidence


def mentions_at(index: Index, positions: np.ndarray) -> Mentions:
    """The mentions at these token positions, which are in order."""
    clauses = owners(index.clause_offsets, positions)
    clauses = clauses[is_first(clauses)]
    reviews = owners(index.review_clauses, clauses)
    first = is_first(reviews)
    votes = verdict_shares(first.cumsum() - 1, index.verdicts[clauses], int(first.sum()))
    return Mentions(clauses, reviews[first], votes)


def verdict_shares(rows: np.ndarray, verdicts: np.ndarray, n_rows: int) -> np.ndarray:
    """(n_rows, 3) how each row's verdicts divide, leaving out those without evidence."""
    counts = np.bincount(4 * rows + verdicts, minlength=4 * n_rows).reshape(-1, 4)[:, :NO_EVIDENCE]
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def sum_by(keys: np.ndarray, values: np.ndarray, n_keys: int) -> np.ndarray:
    """(n_keys, columns) the rows of `values` added up by key. A key of -1 counts nowhere."""
    return np.column_stack([np.bincount(keys + 1, column, n_keys + 1)[1:] for column in values.T])


def is_first(ordered: np.ndarray) -> np.ndarray:
    return np.diff(ordered, prepend=-1) != 0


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
