"""The findings as tables: mentions.csv, groups.csv and the sheets of results.xlsx."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from spsa.core.classes import CLASSES, NEGATIVE, POSITIVE
from spsa.core.forking import check_polars_usable
from spsa.core.ragged import owners
from spsa.results.findings import PROBLEM, STRENGTH, TOPIC, findings_of
from spsa.results.frames import cells_of, label_names, row_batches, with_source
from spsa.results.index import GROUP, Index
from spsa.results.view import View

_BATCH_MENTIONS = 100_000
_RATINGS = {"mean_rating": pl.Float64, "others_rating": pl.Float64}
_SHARES = dict.fromkeys(CLASSES, pl.Float64)


def opinions(index: Index) -> pl.DataFrame:
    """A row for each opinion: its `clause`, `label`, `topic` and `problem`, in the reviews' order.

    A clause has a row for each problem or strength that it states, and for each other topic
    that it praises or complains of. A clause that does so of nothing known has one row.
    """
    check_polars_usable()
    labels = index.clauses.labels
    polar = (labels == NEGATIVE) | (labels == POSITIVE)
    kinds = PROBLEM, STRENGTH, TOPIC
    findings = findings_of(index, *kinds)
    numbers, clauses = [], []
    for number, finding in enumerate(findings):
        own = finding.mentions.clauses
        clauses.append(own[polar[own]] if finding.kind == TOPIC else own)
        numbers.append(np.full(len(clauses[-1]), number))
    unnamed = polar & index.clauses.says_something
    for own in clauses:
        unnamed[own] = False
    clauses.append(np.flatnonzero(unnamed))
    numbers.append(np.full(len(clauses[-1]), len(findings)))
    # A request is a problem, however politely it is worded.
    stated = {PROBLEM: NEGATIVE, STRENGTH: POSITIVE}
    about = pl.DataFrame(
        [
            (None, one.name, None) if one.kind == TOPIC else (stated[one.kind], one.topic, one.name)
            for one in findings
        ]
        + [(None, None, None)],
        {"label": pl.UInt8, "topic": pl.String, "problem": pl.String},
        orient="row",
    )
    every = np.concatenate(clauses)
    frame = about[np.concatenate(numbers)].with_columns(
        clause=every, label=pl.col("label").fill_null(pl.Series(labels[every]))
    )
    named = frame.filter(pl.col("problem").is_not_null())
    others = frame.filter(pl.col("problem").is_null()).join(named, ["clause", "topic"], "anti")
    return pl.concat([named, others]).sort("clause", "topic", "problem")


def mention_batches(index: Index, found: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """`found` is what `opinions` gives."""
    for rows in row_batches(found.height, _BATCH_MENTIONS):
        batch = found[rows]
        clauses = batch["clause"].to_numpy()
        sentences = owners(index.clauses.by_sentence, clauses)
        reviews = index.sentences.reviews[sentences]
        own = {
            "sentence": sentences - index.sentences.by_review[reviews] + 1,
            "text": pl.Series(index.clause_texts(clauses), dtype=pl.String),
            "label": label_names(batch["label"].to_numpy()),
            "topic": batch["topic"],
            "problem": batch["problem"],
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
