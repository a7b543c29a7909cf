"""The findings that need no query: what summary.json holds and the report opens with."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.phrasing import counted
from spsa.core.ragged import owners
from spsa.results.index import GROUP, LABELS, LANGUAGE, Index
from spsa.results.periods import Periods
from spsa.results.quotes import best_clauses, quote
from spsa.results.shares import Shares, sum_by, sum_by_column
from spsa.results.topics import Topic, ranked
from spsa.tables.reviews import ReviewTable

# Topics and a label -> the words that reviews use for each.
Describe = Callable[[list[Topic], int], list[list[str]]]

TOPICS_LISTED = 15
MOST_GROUPS = 500
# Standard deviations above the other reviews at which a group's complaint stands out.
_STANDS_OUT = 2.0
_QUOTES_WEIGHED = 50
_QUOTED_ALREADY = 100


def describe_input(table: ReviewTable) -> dict[str, Any]:
    columns = table.columns
    return {
        "files": list(dict.fromkeys(table.files)),
        "text_columns": list(columns.text),
        "title_column": columns.title,
        "rating_column": columns.rating,
        "rating_scale": table.scale and [_tidy(end) for end in table.scale],
        "date_column": columns.date,
        "group_column": columns.group,
        "rows_read": table.rows_read,
        "rows_used": len(table),
        "rows_skipped": [skipped._asdict() for skipped in table.skipped],
        "duplicates": table.n_duplicates,
        "reading": table.messages(),
    }


def describe_findings(
    index: Index, contradictions: np.ndarray, topics: list[Topic], describe: Describe
) -> dict[str, Any]:
    reviews = index.reviews
    rated = ~np.isnan(reviews.ratings)
    # For each review: its vote, its rating, and whether it has one.
    votes = np.eye(len(LABELS))[reviews.labels]
    tallies = np.column_stack([votes, np.nan_to_num(reviews.ratings), rated])
    periods = Periods.covering(reviews.dates)
    by_period = sum_by(periods.of(reviews.dates), tallies, len(periods.names))
    dates = reviews.dates[~np.isnat(reviews.dates)]
    sentences = np.bincount(index.sentences.labels, minlength=len(LABELS))
    crowding = np.zeros(len(index.clauses), np.int32)
    for topic in topics:
        crowding[topic.mentions.clauses] += 1
    return {
        "languages": _languages(index),
        "overall": _overall(tallies.sum(axis=0)),
        "sentences": dict(zip(LABELS, sentences.tolist(), strict=True)),
        "contradictions": int(contradictions.sum()),
        "dates": [str(dates.min()), str(dates.max())] if len(dates) else None,
        "complaints": _listed(index, topics, NEGATIVE, crowding, describe),
        "praise": _listed(index, topics, POSITIVE, crowding, describe),
        "period": periods.unit or None,
        "trend": dict(zip(periods.names, map(_tally, by_period), strict=True)),
        "n_groups": len(reviews.columns[GROUP].values) - 1,
        "groups": _groups(index, tallies, topics),
    }


def _languages(index: Index) -> dict[str, int]:
    """Reviews by language, commonest first. "und" is ISO 639-2's code for one that is not known."""
    column = index.reviews.columns[LANGUAGE]
    counts = np.bincount(column.codes[: len(index.reviews)])
    order = np.argsort(-counts, kind="stable")
    return {column.values[code] or "und": int(counts[code]) for code in order if counts[code]}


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
        " name the language if spsa has a pack for it (--language)."
    )
    return overall | {"shares": None, "withheld": reason}


def _tally(sums: np.ndarray) -> dict[str, Any]:
    votes, (total, rated) = sums[: len(LABELS)], sums[len(LABELS) :].tolist()
    return {
        "reviews": round(votes.sum()),
        "mean_rating": total / rated if rated else None,
        "shares": asdict(Shares.of(votes)),
    }


def _listed(
    index: Index,
    topics: list[Topic],
    label: int,
    crowding: np.ndarray,
    describe: Describe,
) -> list[dict[str, Any]]:
    n_rated = max(1, int(np.count_nonzero(~np.isnan(index.reviews.ratings))))
    listed = []
    leading = ranked(topics, label, TOPICS_LISTED)
    for topic, words in zip(leading, describe(leading, label), strict=True):
        clause = _telling_clause(index, topic, label, crowding)
        crowding[clause] += _QUOTED_ALREADY
        effect = topic.effects[label] if topic.effects and topic.weight(label) > 0 else None
        rated = ~np.isnan(index.reviews.ratings[topic.mentions.reviews])
        listed.append(
            {
                "topic": topic.thing.name,
                "query": topic.thing.query,
                "mentions": len(topic.mentions.reviews),
                "reviews": round(topic.reviews_saying(label)),
                "shares": asdict(Shares.of(topic.mentions.votes.sum(axis=0))),
                "effect_per_review": effect,
                "effect_on_mean": effect
                and effect * float(topic.mentions.votes[rated, label].sum()) / n_rated,
                "words": words,
                "quote": asdict(quote(index, clause, topic.matches)),
            }
        )
    return listed


def _telling_clause(index: Index, topic: Topic, label: int, crowding: np.ndarray) -> int:
    """A short, quotable clause that names it early, names few others, and does not turn."""
    clauses = np.array(best_clauses(index, topic.mentions.clauses, label, _QUOTES_WEIGHED))
    openings = index.tokens.by_clause[clauses]
    lead_in = topic.matches.starts[np.searchsorted(topic.matches.starts, openings)] - openings
    cost = crowding[clauses] + lead_in / 4 - index.clauses.quotability[clauses] / 16
    cost += (index.tokens.by_clause[clauses + 1] - openings) / 12
    sentences = owners(index.clauses.by_sentence, clauses)
    cost += index.clauses.by_sentence[sentences + 1] - index.clauses.by_sentence[sentences]
    return int(clauses[cost.argmin()])


def _groups(index: Index, tallies: np.ndarray, topics: list[Topic]) -> dict[str, Any]:
    """The largest groups, each with the complaint that it draws most beyond its share."""
    names = index.reviews.columns[GROUP].names
    every_row = np.ones(len(index.reviews.row_reviews), bool)
    sums = sum_by_column(index, GROUP, every_row, np.arange(len(tallies)), tallies)
    sizes = sums[:, : len(LABELS)].sum(axis=1)
    stands_out: list[Topic | None] = [None] * len(names)
    highest = np.full(len(names), _STANDS_OUT)
    for topic in ranked(topics, NEGATIVE, 4 * TOPICS_LISTED):
        _, reviews, votes = topic.mentions
        found = sum_by_column(index, GROUP, every_row, reviews, votes[:, [NEGATIVE]])[:, 0]
        portion = sizes / sizes.sum()
        expected = portion * found.sum()
        excess = (found - expected) / np.sqrt(expected * (1 - portion) + 1)
        for group in np.flatnonzero(excess > highest):
            stands_out[group], highest[group] = topic, excess[group]
    return {
        names[group]: _tally(sums[group])
        | {"complaint": (own := stands_out[group]) and own.thing.query}
        for group in 1 + np.argsort(-sizes[1:], kind="stable")[:MOST_GROUPS]
    }


def _tidy(number: float) -> float:
    return int(number) if float(number).is_integer() else float(number)
