"""The findings as tables: mentions.csv, groups.csv and the sheets of results.xlsx."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from spsa.core.classes import CLASSES, NEGATIVE, POSITIVE
from spsa.core.forking import check_polars_usable
from spsa.results.findings import PROBLEM, STRENGTH, TOPIC, findings_of
from spsa.results.frames import cells_of, label_names, row_batches, with_source
from spsa.results.index import GROUP, Index
from spsa.results.view import View

_BATCH_MENTIONS = 50_000
_RATINGS = {"mean_rating": pl.Float64, "others_rating": pl.Float64}
_SHARES = dict.fromkeys(CLASSES, pl.Float64)


class Opinions(NamedTuple):
    """A row for each opinion, in the reviews' order."""

    clauses: np.ndarray
    subjects: np.ndarray  # rows of `about`
    about: pl.DataFrame  # a label, or null for the clause's own; a topic; and a problem


def opinions(index: Index) -> Opinions:
    """A clause has a row for each problem or strength that it states, and for each other topic
    that it praises or complains of. A clause that does so of nothing known has one row.
    """
    check_polars_usable()
    polar = np.isin(index.clauses.labels, (NEGATIVE, POSITIVE))
    # A request is a problem, however politely it is worded.
    stated = {PROBLEM: NEGATIVE, STRENGTH: POSITIVE}
    found: dict[tuple, np.ndarray] = {
        (stated[one.kind], one.topic, one.name): one.clauses for one in findings_of(index, *stated)
    }
    for topic in findings_of(index, TOPIC):
        left = polar.copy()
        for (_, name, _), clauses in found.items():
            if name == topic.name:
                left[clauses] = False
        found[None, topic.name, None] = topic.clauses[left[topic.clauses]]
    unnamed = polar & index.clauses.says_something
    for clauses in found.values():
        unnamed[clauses] = False
    found[None, None, None] = np.flatnonzero(unnamed)
    subjects = sorted(found, key=lambda subject: (subject[1] or "", subject[2] or ""))
    keys = np.concatenate([found[one] * len(subjects) + at for at, one in enumerate(subjects)])
    keys.sort()
    schema = {"label": pl.UInt8, "topic": pl.String, "problem": pl.String}
    return Opinions(*np.divmod(keys, len(subjects)), pl.DataFrame(subjects, schema, orient="row"))


def mention_batches(index: Index, found: Opinions) -> Iterator[pl.DataFrame]:
    for rows in row_batches(len(found.clauses), _BATCH_MENTIONS):
        clauses, about = found.clauses[rows], found.about[found.subjects[rows]]
        reviews = index.clause_reviews[clauses]
        labels = about["label"].fill_null(pl.Series(index.clauses.labels[clauses]))
        own = {
            "sentence": index.clause_sentences[clauses] - index.sentences.by_review[reviews] + 1,
            "text": pl.Series(index.clause_texts(clauses), dtype=pl.String),
            "label": label_names(labels.to_numpy()),
            "topic": about["topic"],
            "problem": about["problem"],
        }
        yield with_source(index, reviews, own)


def group_frame(view: View) -> pl.DataFrame:
    """A row for each group and problem."""
    check_polars_usable()
    rates = view.group_rates
    groups, problems = np.nonzero(np.broadcast_to(rates.sizes[:, None], rates.counts.shape))
    cells = groups[groups > 0], problems[groups > 0]
    column = view.index.reviews.columns[GROUP]
    return pl.DataFrame(
        {
            "group": cells_of(column, cells[0]),
            "problem": pl.Series([one.name for one in view.problems], dtype=pl.String).gather(
                cells[1]
            ),
            "reviews": rates.counts[cells],
            "rate": rates.rates[cells].round(6),
            "others_rate": pl.Series(rates.others_rates[cells].round(6), nan_to_null=True),
            "stands_out": rates.stands_out[cells],
            "group_reviews": rates.sizes[cells[0]],
        }
    )


def problem_frame(summary: dict[str, Any], key: str = "problems") -> pl.DataFrame:
    """A row for each of the summary's problems, or strengths, with its best quote."""
    check_polars_usable()
    schema = {"name": pl.String, "topic": pl.String, "reviews": pl.Int64, "share": pl.Float64}
    rows = [one | {"quote": one["quotes"][0]["text"]} for one in summary[key]]
    return _frame(rows, schema | _RATINGS | {"quote": pl.String})


def workbook_sheets(summary: dict[str, Any], groups: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Each sheet has one kind of row, and one value in each cell."""
    text, count, number = pl.String, pl.Int64, pl.Float64
    tallies = [
        ("all", None, summary["overall"]),
        *((summary["period"], name, tally) for name, tally in summary["trend"].items()),
        *(("group", name, tally) for name, tally in summary["groups"].items()),
    ]
    for scope, key, column in [
        ("no date", "undated", "period"),
        ("no group", "ungrouped", "groups"),
    ]:
        if summary[column] and summary[key]["reviews"]:
            tallies.append((scope, None, summary[key]))
    overview = [
        tally
        | {
            name: (share := (tally["shares"] or {}).get(name)) and share["share"]
            for name in CLASSES
        }
        | {
            "scope": scope,
            "name": name,
            "reviews_read": tally["shares"] and tally["shares"]["reviews"],
        }
        for scope, name, tally in tallies
    ]
    trends = [
        {"problem": problem["name"], "period": period, **figures}
        for problem in summary["problems"]
        for period, figures in problem["trend"].items()
    ]
    counts = {"reviews": count, "reviews_read": count}
    rates = {"rate_before": number, "rate_after": number}
    sizes = {"reviews_before": count, "reviews_after": count}
    days = dict.fromkeys(("since", "split", "until"), text)
    changes = _frame(summary["changes"], {"name": text, "direction": text} | rates | sizes | days)
    return {
        "overview": _frame(
            overview, {"scope": text, "name": text} | counts | {"mean_rating": number} | _SHARES
        ),
        "problems": problem_frame(summary),
        "strengths": problem_frame(summary, "strengths"),
        "changes": changes.with_columns(pl.col(*days).str.to_date("%Y-%m-%d")),
        "trend": _frame(
            trends, {"problem": text, "period": text, "reviews": count, "share": number}
        ),
        "groups": groups.filter(pl.col("group").is_in(list(summary["groups"]))),
    }


def _frame(rows: list[dict[str, Any]], schema: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema)
