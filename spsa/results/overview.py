"""The findings that need no query: what summary.json holds and the report opens with."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from spsa.results.exports import ReviewScores
from spsa.results.index import NEGATIVE, POSITIVE, VERDICTS, Index, owners
from spsa.results.indexing import verdicts_of
from spsa.results.periods import Periods
from spsa.results.quotes import best_clauses, quote
from spsa.results.shares import Shares, sum_by
from spsa.results.topics import Topic, ranked
from spsa.tables.reviews import ReviewTable

# Topics and a verdict -> the words that reviews use for each.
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
    }


def describe_findings(
    index: Index, files: list[str], scores: ReviewScores, topics: list[Topic], describe: Describe
) -> dict[str, Any]:
    rated = ~np.isnan(index.ratings)
    # By review: its overall verdict as a vote, its rating, whether it has one, and itself.
    tallies = np.column_stack(
        [np.eye(4)[scores.verdicts, :3], np.nan_to_num(index.ratings), rated, np.ones(len(rated))]
    )
    periods = Periods.covering(index.dates)
    by_period = sum_by(periods.of(index.dates), tallies, len(periods.names))
    dates = index.dates[~np.isnat(index.dates)]
    sentences = np.bincount(verdicts_of(index.probabilities, index.evidence), minlength=4)
    crowding = np.zeros(len(index.verdicts), np.int32)
    for topic in topics:
        crowding[topic.mentions.clauses] += 1
    return {
        "overall": _tally(tallies.sum(axis=0)),
        "sentences": dict(zip(VERDICTS, sentences.tolist(), strict=True)),
        "contradictions": int(scores.contradictions.sum()),
        "dates": [str(dates.min()), str(dates.max())] if len(dates) else None,
        "complaints": _listed(index, files, topics, NEGATIVE, crowding, describe),
        "praise": _listed(index, files, topics, POSITIVE, crowding, describe),
        "period": periods.unit or None,
        "trend": dict(zip(periods.names, map(_tally, by_period), strict=True)),
        "n_groups": len(index.group_names) - 1,
        "groups": _groups(index, tallies, topics),
    }


def _tally(sums: np.ndarray) -> dict[str, Any]:
    total, rated, reviews = sums[3:].tolist()
    return {
        "reviews": int(reviews),
        "mean_rating": total / rated if rated else None,
        "shares": asdict(Shares.of(sums[:3])),
    }


def _listed(
    index: Index,
    files: list[str],
    topics: list[Topic],
    verdict: int,
    crowding: np.ndarray,
    describe: Describe,
) -> list[dict[str, Any]]:
    n_rated = max(1, int(np.count_nonzero(~np.isnan(index.ratings))))
    listed = []
    leading = ranked(topics, verdict, TOPICS_LISTED)
    for topic, words in zip(leading, describe(leading, verdict), strict=True):
        clause = _telling_clause(index, topic, verdict, crowding)
        crowding[clause] += _QUOTED_ALREADY
        effect = topic.effects[verdict] if topic.effects and topic.weight(verdict) > 0 else None
        rated = ~np.isnan(index.ratings[topic.mentions.reviews])
        listed.append(
            {
                "topic": topic.thing.name,
                "query": topic.thing.query,
                "mentions": len(topic.mentions.reviews),
                "reviews": round(topic.reviews_saying(verdict)),
                "shares": asdict(Shares.of(topic.mentions.votes.sum(axis=0))),
                "effect_per_review": effect,
                "effect_on_mean": effect
                and effect * float(topic.mentions.votes[rated, verdict].sum()) / n_rated,
                "words": words,
                "quote": asdict(quote(index, files, clause, topic.matches)),
            }
        )
    return listed


def _telling_clause(index: Index, topic: Topic, verdict: int, crowding: np.ndarray) -> int:
    """A short, quotable clause that names it early, names few others, and does not turn."""
    clauses = np.array(best_clauses(index, topic.mentions.clauses, verdict, _QUOTES_WEIGHED))
    openings = index.clause_offsets[clauses]
    lead_in = topic.matches.starts[np.searchsorted(topic.matches.starts, openings)] - openings
    cost = crowding[clauses] + lead_in / 4 - index.quotability[clauses] / 16
    cost += (index.clause_offsets[clauses + 1] - openings) / 12
    sentences = owners(index.sentence_offsets, clauses)
    cost += index.sentence_offsets[sentences + 1] - index.sentence_offsets[sentences]
    return int(clauses[cost.argmin()])


def _groups(index: Index, tallies: np.ndarray, topics: list[Topic]) -> dict[str, Any]:
    """The largest groups, each with the complaint that it draws most beyond its share."""
    names = index.group_names
    sums = sum_by(index.review_groups, tallies, len(names))
    sizes = sums[:, -1]
    stands_out: list[Topic | None] = [None] * len(names)
    highest = np.full(len(names), _STANDS_OUT)
    for topic in ranked(topics, NEGATIVE, 4 * TOPICS_LISTED):
        _, reviews, votes = topic.mentions
        found = np.bincount(index.review_groups[reviews], votes[:, NEGATIVE], len(names))
        portion = sizes / index.n_reviews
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
