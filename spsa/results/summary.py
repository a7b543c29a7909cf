"""What summary.json holds and the report opens with: the view of all reviews, with quotes."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import owners
from spsa.languages.pack import load_pack, pack_codes
from spsa.results.findings import PROBLEM, STRENGTH, findings_of
from spsa.results.groups import rates_by_group
from spsa.results.index import GROUP, LABELS, LANGUAGE, Index
from spsa.results.quotes import best_clauses, quote
from spsa.results.shares import Shares
from spsa.results.topics.measuring import Topic, ranked
from spsa.results.view import View
from spsa.tables.reviews import ReviewTable

# From topics and a label to the words that reviews use for each.
Describe = Callable[[list[Topic], int], list[list[str]]]

TOPICS_LISTED = 15
_TOPICS_COMPARED = 60  # between groups
_QUOTES_PER_PROBLEM = 3
_QUOTES_WEIGHED = 50
_COST_OF_A_QUOTE_IN_USE = 100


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


def describe_findings(view: View, topics: list[Topic], describe: Describe) -> dict[str, Any]:
    index, figures = view.index, view.describe()
    _add_quotes(index, figures["problems"] + figures["strengths"])
    _add_group_complaints(view, topics, figures["groups"])
    dates = index.reviews.dates[~np.isnat(index.reviews.dates)]
    sentences = np.bincount(index.sentences.labels, minlength=len(LABELS))
    crowding = np.zeros(len(index.clauses), np.int32)
    for topic in topics:
        crowding[topic.mentions.clauses] += 1
    languages = _languages(index)
    main = next(iter(languages))
    return {
        "language": load_pack(main).name.lower() if main in pack_codes() else None,
        "languages": languages,
        "overall": figures["overall"],
        "sentences": dict(zip(LABELS, sentences.tolist(), strict=True)),
        "contradictions": int(index.reviews.contradictions.sum()),
        "dates": [str(dates.min()), str(dates.max())] if len(dates) else None,
        "own_topics": [_own_topic(topic) for topic in topics if topic.added_words is not None],
        "complaints": _listed_topics(view, topics, NEGATIVE, crowding, describe),
        "praise": _listed_topics(view, topics, POSITIVE, crowding, describe),
        **figures,
    }


def _own_topic(topic: Topic) -> dict[str, Any]:
    return {
        "topic": topic.name,
        "query": topic.query,
        "added_words": topic.added_words,
        "mentions": len(topic.mentions.reviews),
        "complaints": len(topic.mentions.reviews_saying(NEGATIVE)),
        "praise": len(topic.mentions.reviews_saying(POSITIVE)),
    }


def _languages(index: Index) -> dict[str, int]:
    """Reviews by language, commonest first. "und" is ISO 639-2's code for one that is not known."""
    column = index.reviews.columns[LANGUAGE]
    counts = np.bincount(column.codes[: len(index.reviews)])
    order = np.argsort(-counts, kind="stable")
    return {column.values[code] or "und": int(counts[code]) for code in order if counts[code]}


def _add_quotes(index: Index, listed: list[dict[str, Any]]) -> None:
    findings = {one.name: one for one in findings_of(index, PROBLEM, STRENGTH)}
    for entry in listed:
        finding = findings[entry["name"]]
        clauses = best_clauses(index, finding.clauses, _QUOTES_PER_PROBLEM)
        entry["quotes"] = [asdict(quote(index, clause, finding.matches)) for clause in clauses]


def _add_group_complaints(view: View, topics: list[Topic], groups: dict[str, Any]) -> None:
    """Give each group the query of the topic that it draws complaints of most beyond its share."""
    compared = ranked(topics, NEGATIVE, _TOPICS_COMPARED)
    complaints = [topic.mentions.reviews_saying(NEGATIVE) for topic in compared]
    rates = rates_by_group(view.index, view.chosen, complaints)
    for group, name in enumerate(view.index.reviews.columns[GROUP].names):
        if name in groups:
            queries = (compared[topic].query for topic in rates.stand_outs(group))
            groups[name]["complaint"] = next(queries, None)


def _listed_topics(
    view: View, topics: list[Topic], label: int, crowding: np.ndarray, describe: Describe
) -> list[dict[str, Any]]:
    index = view.index
    rated = ~np.isnan(index.reviews.ratings)
    listed = []
    leading = ranked(topics, label, TOPICS_LISTED)
    for topic, words in zip(leading, describe(leading, label), strict=True):
        quoted = None
        if topic.votes_for(label):  # One of the user's own topics may have drawn none.
            clause = _telling_clause(index, topic, label, crowding)
            crowding[clause] += _COST_OF_A_QUOTE_IN_USE
            quoted = asdict(quote(index, clause, topic.matches))
        effect = topic.effects[label] if topic.effects and topic.weight(label) > 0 else None
        rated_votes = float(topic.mentions.votes[rated[topic.mentions.reviews], label].sum())
        listed.append(
            {
                "topic": topic.name,
                "query": topic.query,
                "mentions": len(topic.mentions.reviews),
                **view.compare_ratings(topic.mentions.reviews_saying(label)),
                "shares": asdict(Shares.of(topic.mentions.votes.sum(axis=0))),
                "effect_per_review": effect,
                "effect_on_mean": effect and effect * rated_votes / int(rated.sum()),
                "words": words,
                "quote": quoted,
                "added_words": topic.added_words,
            }
        )
    return listed


def _telling_clause(index: Index, topic: Topic, label: int, crowding: np.ndarray) -> int:
    """Of the most quotable clauses, a short one that names the topic early and few others."""
    clauses = topic.mentions.clauses[index.clauses.labels[topic.mentions.clauses] == label]
    clauses = np.array(best_clauses(index, clauses, _QUOTES_WEIGHED))
    openings = index.tokens.by_clause[clauses]
    lead_in = topic.matches.starts[np.searchsorted(topic.matches.starts, openings)] - openings
    # Each of these costs one: another topic, 4 words of lead-in, 12 of length, another clause.
    cost = crowding[clauses] + lead_in / 4 - index.clauses.quotability[clauses] / 16
    cost += (index.tokens.by_clause[clauses + 1] - openings) / 12
    by_sentence = index.clauses.by_sentence
    sentences = owners(by_sentence, clauses)
    cost += by_sentence[sentences + 1] - by_sentence[sentences]
    return int(clauses[cost.argmin()])


def _tidy(number: float) -> float:
    return int(number) if float(number).is_integer() else float(number)
