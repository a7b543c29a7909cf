"""What the reviews say about a word or a phrase."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.core.memory import reuse_buffers
from spsa.core.ragged import is_first
from spsa.results.analysis import Analysis
from spsa.results.filters import Day, day_range
from spsa.results.findings import problem_named
from spsa.results.index import GROUP, LABELS, NO_EVIDENCE, Index
from spsa.results.matching import Matches, find_query
from spsa.results.quotes import Quote, best_clauses, quote
from spsa.results.shares import (
    Share,
    Shares,
    difference,
    mentions_at,
    sum_by,
    wilson,
)
from spsa.results.view import View

_MOST_FORMS = 12

reuse_buffers()


@dataclass(frozen=True)
class Comparison:
    """Before a date against from that date on. A figure is None if its side is empty."""

    date: str
    before: Shares
    after: Shares
    negative_change: Share | None
    positive_change: Share | None
    rate_before: Share | None  # the share of that side's reviews that match
    rate_after: Share | None
    rate_change: Share | None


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
    # How often it comes up: the share of the searched reviews that match.
    rate: Share | None
    trend_rates: dict[str, Share | None]
    group_rates: dict[str, Share | None]
    undated: int  # matching reviews that are in no period of the trend
    ungrouped: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def search(
    analysis: Analysis | str | os.PathLike[str],
    query: str | None = None,
    *,
    problem: str | None = None,
    label: str | None = None,
    group: str | Sequence[str] | None = None,
    filters: Mapping[str, Any] | None = None,
    since: Day = None,
    until: Day = None,
    split: Day = None,
    quotes: int = 3,
) -> SearchResult:
    """Search an analysis, or the folder that `analyze` wrote.

    `query` is a word or a phrase, found in any of its forms unless it is in double quotes. Commas
    separate alternatives, and `+` joins parts that must share a sentence. `problem` opens a problem
    or a strength by its name in place of a query. `label` keeps only the clauses of one class.
    `filters` maps columns to the value, or values, that a review must have. `since` and `until` are
    inclusive, `split` compares before and after, and each takes a date, "2024-03-15", "2024-03" or
    "2024". `quotes` is the number of quotes for each class.
    """
    if quotes < 0:
        raise InputError(f"The number of quotes cannot be {quotes}.")
    analysis = analysis if isinstance(analysis, Analysis) else Analysis(analysis)
    index = analysis.index
    view = analysis.view(group=group, filters=filters, since=since, until=until, split=split)
    chosen, periods = view.chosen, view.periods
    matches = _find(index, query, problem, label)
    if not chosen.reviews.all():
        holders = index.clause_reviews.take(index.clauses_at(matches.starts))
        matches = matches.where(chosen.reviews.take(holders))
    clauses, reviews, votes = mentions_at(index, matches.starts)

    period_sizes, group_sizes = view.period_sizes, view.group_sizes
    trend = sum_by(view.review_periods.take(reviews), votes, len(period_sizes))
    filled = np.flatnonzero(period_sizes)
    spanned = range(filled[0], filled[-1] + 1) if len(filled) else range(0)
    shown = {name: at for at, name in enumerate(periods.names) if at in spanned}
    groups = view.sum_by_group(reviews, votes)
    sizes = groups[:, :NO_EVIDENCE].sum(axis=1).round()
    names = index.reviews.columns[GROUP].names
    largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
    listed = {names[at]: at for at in largest if at}
    by_period, by_group = trend.sum(axis=1).tolist(), groups.sum(axis=1).tolist()
    n_searched, labels = int(np.count_nonzero(chosen.reviews)), index.clauses.labels.take(clauses)
    return SearchResult(
        query=query or problem or "",
        forms=[] if problem else _commonest_forms(index, matches),
        reviews_searched=n_searched,
        reviews=len(reviews),
        sentences=int(np.count_nonzero(is_first(index.clause_sentences.take(clauses)))),
        shares=Shares.of(votes.sum(axis=0)),
        period=periods.unit or None,
        trend={name: Shares.of(trend[at]) for name, at in shown.items()},
        groups={name: Shares.of(groups[at]) for name, at in listed.items()},
        comparison=_compare(view, reviews, votes, day_range(split)[0]) if split else None,
        quotes=[
            quote(index, clause, matches, chosen.rows)
            for code in range(len(LABELS))
            for clause in best_clauses(index, clauses.compress(labels == code), quotes)
        ],
        rate=_rate(len(reviews), n_searched),
        trend_rates={name: _rate(by_period[at], period_sizes[at]) for name, at in shown.items()},
        group_rates={name: _rate(by_group[at], group_sizes[at]) for name, at in listed.items()},
        undated=len(reviews) - round(trend.sum()),
        ungrouped=round(groups[0].sum()),
    )


def _find(index: Index, query: str | None, problem: str | None, label: str | None) -> Matches:
    if problem is not None and query is not None:
        raise InputError("Give a query or a problem's name, not both.")
    if problem is not None:
        matches = problem_named(index, problem).matches
    elif isinstance(query, str):
        matches = find_query(index, query)
    else:
        raise InputError(f"The query must be text, not {type(query).__name__}.")
    if label is None:
        return matches
    if label not in LABELS:
        raise InputError(f"The label must be negative, neutral or positive, not {label!r}.")
    labels = index.clauses.labels[index.clauses_at(matches.starts)]
    return matches.where(labels == LABELS.index(label))


def _commonest_forms(index: Index, matches: Matches) -> list[str]:
    words, uses = np.unique(index.tokens.words.take(matches.starts), return_counts=True)
    commonest = words[np.argsort(-uses, kind="stable")[:_MOST_FORMS]]
    return [index.tokens.forms.words[word] for word in commonest.tolist()]


def _rate(n_votes: float, n_searched: int | np.integer) -> Share | None:
    """The share of the searched reviews that cast a vote."""
    return wilson(round(n_votes), int(n_searched)) if n_searched else None


def _compare(view: View, reviews: np.ndarray, votes: np.ndarray, day: np.datetime64) -> Comparison:
    def change(old: Share | None, new: Share | None) -> Share | None:
        return difference(old, new) if old and new else None

    dates, searched_dates = (
        view.index.reviews.dates[one] for one in (reviews, view.chosen.reviews)
    )
    earlier, later = votes[dates < day], votes[dates >= day]
    before, after = Shares.of(earlier.sum(axis=0)), Shares.of(later.sum(axis=0))
    rate_before = _rate(len(earlier), np.count_nonzero(searched_dates < day))
    rate_after = _rate(len(later), np.count_nonzero(searched_dates >= day))
    return Comparison(
        str(day),
        before,
        after,
        change(before.negative, after.negative),
        change(before.positive, after.positive),
        rate_before,
        rate_after,
        change(rate_before, rate_after),
    )
