"""What the reviews say about a word or a phrase."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.core.ragged import is_first, owners
from spsa.results.analysis import Analysis
from spsa.results.filters import Day, day_range, select_reviews
from spsa.results.index import GROUP, LABELS, NO_EVIDENCE
from spsa.results.matching import find_matches
from spsa.results.periods import Periods
from spsa.results.query import parse_query
from spsa.results.quotes import Quote, best_clauses, quote
from spsa.results.shares import Share, Shares, difference, mentions_at, sum_by, sum_by_column

_MOST_FORMS = 12


@dataclass(frozen=True)
class Comparison:
    """Before a date against from that date on. The changes are None if one side is empty."""

    date: str
    before: Shares
    after: Shares
    negative_change: Share | None
    positive_change: Share | None


@dataclass(frozen=True)
class SearchResult:
    query: str
    forms: list[str]  # the words that matches begin with, commonest first
    reviews_searched: int  # after the filters
    reviews: int  # that match; `shares.reviews` leaves out those without evidence
    sentences: int
    shares: Shares
    period: str | None
    trend: dict[str, Shares]
    groups: dict[str, Shares]  # largest first
    comparison: Comparison | None
    quotes: list[Quote]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def search(
    analysis: Analysis | str | os.PathLike[str],
    query: str,
    *,
    group: str | Sequence[str] | None = None,
    since: Day = None,
    until: Day = None,
    split: Day = None,
    quotes: int = 3,
) -> SearchResult:
    """Search the folder that `analyze` wrote.

    `query` is a word or a phrase, found in any of its forms unless it is in double quotes. Commas
    separate alternatives, and `+` joins parts that must share a sentence. `since` and `until` are
    inclusive, `split` compares before and after, and each takes a date, "2024-03-15", "2024-03"
    or "2024". `quotes` is the number of quotes for each class.
    """
    if not isinstance(query, str):
        raise InputError(f"The query must be text, not {type(query).__name__}.")
    if quotes < 0:
        raise InputError(f"The number of quotes cannot be {quotes}.")
    analysis = analysis if isinstance(analysis, Analysis) else Analysis(analysis)
    index = analysis.index
    dates = index.reviews.dates
    periods = Periods.covering(dates)
    if not periods.unit and (since or until or split):
        raise InputError("These reviews have no dates; analyze them again with --date-column.")
    wanted = select_reviews(index.reviews, {GROUP: group}, since, until)

    matches = find_matches(index, parse_query(query, index.tokens.forms))
    if not wanted.reviews.all():
        tokens_by_review = index.tokens.by_clause[index.clauses_by_review]
        matches = matches.where(wanted.reviews[owners(tokens_by_review, matches.starts)])
    clauses, reviews, votes = mentions_at(index, matches.starts)

    trend = sum_by(periods.of(dates[reviews]), votes, len(periods.names))
    searched = periods.of(dates[wanted.reviews])
    searched = searched[searched >= 0]
    shown = range(searched.min(), searched.max() + 1) if len(searched) else []
    groups = sum_by_column(index, GROUP, wanted.rows, reviews, votes)
    sizes = groups[:, :NO_EVIDENCE].sum(axis=1).round()
    uses = np.bincount(index.tokens.words[matches.starts])
    forms = np.argsort(-uses, kind="stable")[: min(_MOST_FORMS, np.count_nonzero(uses))]
    return SearchResult(
        query=query,
        forms=[index.tokens.forms.words[word] for word in forms],
        reviews_searched=int(wanted.reviews.sum()),
        reviews=len(reviews),
        sentences=int(is_first(owners(index.clauses.by_sentence, clauses)).sum()),
        shares=Shares.of(votes.sum(axis=0)),
        period=periods.unit or None,
        trend={name: Shares.of(trend[at]) for at, name in enumerate(periods.names) if at in shown},
        groups={
            index.reviews.columns[GROUP].values[at]: Shares.of(groups[at])
            for at in np.argsort(-sizes, kind="stable")
            if at and sizes[at]
        },
        comparison=_compare(dates[reviews], votes, day_range(split)[0]) if split else None,
        quotes=[
            quote(index, clause, matches, wanted.rows)
            for label in range(len(LABELS))
            for clause in best_clauses(index, clauses, label, quotes)
        ],
    )


def _compare(dates: np.ndarray, votes: np.ndarray, day: np.datetime64) -> Comparison:
    before, after = (Shares.of(votes[side].sum(axis=0)) for side in (dates < day, dates >= day))
    pairs = [(before.negative, after.negative), (before.positive, after.positive)]
    changes = [difference(old, new) if old and new else None for old, new in pairs]
    return Comparison(str(day), before, after, *changes)
