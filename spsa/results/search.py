"""What the reviews say about a word or a phrase."""

import datetime
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np

from spsa.core.errors import InputError
from spsa.results.folder import Analysis
from spsa.results.index import VERDICTS, Index, owners
from spsa.results.periods import Periods
from spsa.results.query import Matches, find, parse
from spsa.results.quotes import Quote, best_clauses, quote
from spsa.results.shares import Share, Shares, difference, mentions_at, sum_by

Day = str | datetime.date | None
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
    periods = Periods.covering(index.dates)
    if not periods.unit and (since or until or split):
        raise InputError("These reviews have no dates; analyze them again with --date-column.")
    wanted = _in_groups(index, group) & _in_dates(index, since, until)
    matches = find(index, parse(query, index.forms))
    if not wanted.all():
        kept = wanted[owners(index.clause_offsets[index.review_clauses], matches.starts)]
        matches = Matches(matches.starts[kept], matches.lengths[kept])
    clauses, reviews, votes = mentions_at(index, matches.starts)

    trend = sum_by(periods.of(index.dates[reviews]), votes, len(periods.names))
    searched = periods.of(index.dates[wanted])
    searched = searched[searched >= 0]
    shown = range(searched.min(), searched.max() + 1) if len(searched) else []
    groups = sum_by(index.review_groups[reviews], votes, len(index.group_names))
    sizes = groups.sum(axis=1).round()
    uses = np.bincount(index.tokens[matches.starts])
    forms = np.argsort(-uses, kind="stable")[: min(_MOST_FORMS, np.count_nonzero(uses))]
    return SearchResult(
        query=query,
        forms=[index.forms.words[word] for word in forms],
        reviews_searched=int(wanted.sum()),
        reviews=len(reviews),
        sentences=int(np.count_nonzero(np.bincount(owners(index.sentence_offsets, clauses)))),
        shares=Shares.of(votes.sum(axis=0)),
        period=periods.unit or None,
        trend={name: Shares.of(trend[at]) for at, name in enumerate(periods.names) if at in shown},
        groups={
            index.group_names[at]: Shares.of(groups[at])
            for at in np.argsort(-sizes, kind="stable")
            if at and sizes[at]
        },
        comparison=_compare(index.dates[reviews], votes, _days(split)[0]) if split else None,
        quotes=[
            quote(index, analysis.summary["files"], clause, matches)
            for verdict in range(len(VERDICTS))
            for clause in best_clauses(index, clauses, verdict, quotes)
        ],
    )


def _in_groups(index: Index, group: str | Sequence[str] | None) -> np.ndarray:
    wanted = [group] if isinstance(group, str | int) else group
    if not wanted:
        return np.ones(index.n_reviews, bool)
    names = index.group_names
    if len(names) == 1:
        raise InputError("These reviews have no groups; analyze them again with --group-column.")
    chosen = []
    for name in (str(name).strip() for name in wanted):
        found = [at for at, known in enumerate(names) if known == name] or [
            at for at, known in enumerate(names) if known.casefold() == name.casefold()
        ]
        if not found:
            nearest = ", ".join(map(repr, get_close_matches(name, names[1:], 8, cutoff=0)))
            raise InputError(f"There is no group {name!r}. The nearest: {nearest}.")
        chosen += found
    return np.isin(index.review_groups, chosen)


def _in_dates(index: Index, since: Day, until: Day) -> np.ndarray:
    wanted = np.ones(index.n_reviews, bool)
    if since and until and _days(since)[0] > _days(until)[1]:
        raise InputError(f"The dates are the wrong way round: {since} is after {until}.")
    if since:
        wanted &= index.dates >= _days(since)[0]
    if until:
        wanted &= index.dates <= _days(until)[1]
    return wanted


def _days(day: Day) -> tuple[np.datetime64, np.datetime64]:
    """The first and last day of a year, a month or a day."""
    text = day.isoformat()[:10] if isinstance(day, datetime.date) else str(day).strip()
    try:
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            span = np.datetime64(text)
            following = span + np.ones((), span.dtype.str.replace("M8", "m8"))
            return span.astype("M8[D]"), following.astype("M8[D]") - np.timedelta64(1, "D")
    except ValueError:
        pass
    raise InputError(f"{text!r} is no date; write it as 2024-03-15, 2024-03 or 2024.")


def _compare(dates: np.ndarray, votes: np.ndarray, day: np.datetime64) -> Comparison:
    before, after = (Shares.of(votes[side].sum(axis=0)) for side in (dates < day, dates >= day))
    pairs = [(before.negative, after.negative), (before.positive, after.positive)]
    changes = [difference(old, new) if old and new else None for old, new in pairs]
    return Comparison(str(day), before, after, *changes)
