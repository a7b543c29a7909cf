"""Choosing reviews by their dates and by the values in any of their columns."""

import datetime
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from spsa.core.errors import InputError
from spsa.results.columns import Category
from spsa.results.index import GROUP, ReviewRows

Day = str | datetime.date | None
NO_DATES = "These reviews have no dates; analyze them again with --date-column."
_SUGGESTIONS = 8


class Selection(NamedTuple):
    rows: np.ndarray  # (R + D,) whether each row of the source passes
    reviews: np.ndarray  # (R,) whether any row of each review does


def select_reviews(
    reviews: ReviewRows, values: Mapping[str, Any], since: Day = None, until: Day = None
) -> Selection:
    """The reviews that have one of the given values in each of the given columns.

    `since` and `until` are inclusive, and leave out the reviews that have no date.
    """
    rows = np.ones(len(reviews.row_reviews), bool)
    for name, wanted in values.items():
        column = _column_named(reviews, name)
        wanted = [wanted] if isinstance(wanted, str | int | float) else wanted
        if wanted is not None and len(wanted):
            category = reviews.columns[column]
            rows &= np.isin(category.codes, _codes_of(wanted, category, column))
    if (since or until) and np.isnat(reviews.dates).all():
        raise InputError(NO_DATES)
    if since or until:
        rows &= within_dates(reviews.dates, since, until)[reviews.row_reviews]
    chosen = rows[: len(reviews)].copy()
    chosen[reviews.repeated[rows[len(reviews) :]]] = True
    return Selection(rows, chosen)


def within_dates(dates: np.ndarray, since: Day, until: Day) -> np.ndarray:
    if since and until and day_range(since)[0] > day_range(until)[1]:
        raise InputError(f"The dates are the wrong way round: {since} is after {until}.")
    inside = np.ones(len(dates), bool)
    if since:
        inside &= dates >= day_range(since)[0]
    if until:
        inside &= dates <= day_range(until)[1]
    return inside


def day_range(day: Day) -> tuple[np.datetime64, np.datetime64]:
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


def _column_named(reviews: ReviewRows, name: str) -> str:
    known = {column.casefold(): column for column in reversed(reviews.columns)}
    if name not in reviews.columns and name.strip().casefold() not in known:
        raise InputError(
            f"There is no column {name!r} to filter by, only {', '.join(reviews.columns)}."
            " Add it with `spsa analyze --filter-column`."
        )
    return name if name in reviews.columns else known[name.strip().casefold()]


def _codes_of(wanted: Sequence[Any], category: Category, column: str) -> list[int]:
    names = category.names
    if len(names) == 1 and column == GROUP:
        raise InputError("These reviews have no groups; analyze them again with --group-column.")
    codes = []
    for name in (f"{one:g}" if isinstance(one, float) else str(one).strip() for one in wanted):
        found = [code for code, known in enumerate(names) if known == name] or [
            code for code, known in enumerate(names) if known.casefold() == name.casefold()
        ]
        if not found:
            nearest = ", ".join(map(repr, get_close_matches(name, names[1:], _SUGGESTIONS, 0)))
            raise InputError(f"There is no {column} {name!r}. The nearest: {nearest or 'none'}.")
        codes += found
    return codes
