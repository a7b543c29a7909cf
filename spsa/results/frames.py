"""The index as the tables that users get: sentences.csv and reviews.csv."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from spsa.core.classes import CLASSES
from spsa.core.memory import release_memory
from spsa.results.columns import Category
from spsa.results.contradictions import sentence_shares
from spsa.results.index import FILE, GROUP, ID, LABELS, LANGUAGE, OWN_COLUMNS, Index, ReviewRows

# Tables are written in batches, so that only a batch's texts are held a second time.
_BATCH_SENTENCES, _BATCH_REVIEWS = 50_000, 5_000
# A kept column of one of these names gets "input_" in front, as it does in `spsa predict`.
TAKEN_NAMES = frozenset(
    [
        *(*OWN_COLUMNS, *CLASSES, *(f"share_{name}" for name in CLASSES)),
        *("row", "sentence", "sentences", "text", "label", "date", "column", "topic", "problem"),
        *("contradicts_rating", "duplicate_of", "duplicate_of_file"),
    ]
)


def sentence_batches(index: Index) -> Iterator[pl.DataFrame]:
    """A row for each sentence of each distinct review."""
    sentences = index.sentences
    for rows in row_batches(len(sentences), _BATCH_SENTENCES):
        reviews = sentences.reviews[rows]
        own = {
            "sentence": rows - sentences.by_review[reviews] + 1,
            "text": pl.Series(index.sentence_texts(rows), dtype=pl.String),
            "label": label_names(sentences.labels[rows]),
            **_by_class("{}", sentences.probabilities[rows]),
        }
        column = cells_of(sentences.source_columns, sentences.source_columns.codes[rows])
        yield with_source(index, reviews, own, column=column)


def review_batches(index: Index) -> Iterator[pl.DataFrame]:
    """A row for each row of the source that has text, repeats included, in the source's order."""
    table = index.reviews
    shares = sentence_shares(index.sentences)
    shares[~shares.any(axis=1)] = np.nan
    n_sentences = np.diff(index.sentences.by_review)
    in_order = np.argsort(table.positions)
    for batch in row_batches(len(in_order), _BATCH_REVIEWS):
        rows = in_order[batch]
        reviews = table.row_reviews[rows]
        own = {
            "label": label_names(table.labels[reviews]),
            **_by_class("{}", table.probabilities[reviews]),
            "sentences": n_sentences[reviews],
            **_by_class("share_{}", shares[reviews]),
            "contradicts_rating": table.contradictions[reviews],
        }
        distinct = np.flatnonzero(rows == reviews)
        later = {
            "text": pl.Series(table.texts.take(reviews), dtype=pl.String),
            LANGUAGE: _column(table, LANGUAGE, rows),
            "duplicate_of": pl.Series(table.source_rows[reviews]).scatter(distinct, None),
        }
        if _has_several_files(table):
            later["duplicate_of_file"] = _column(
                table, FILE, np.where(rows == reviews, -1, reviews)
            )
        yield with_source(index, rows, own, **later)


def with_source(
    index: Index, rows: np.ndarray, own: dict[str, Any], **later: pl.Series
) -> pl.DataFrame:
    """A table's `own` columns among those that say which rows of the source it is about."""
    table = index.reviews
    source = {
        "rating": pl.Series(table.row_ratings[rows], nan_to_null=True),
        "date": table.row_dates[rows],
        GROUP: _column(table, GROUP, rows),
    }
    if _has_several_files(table):
        source[FILE] = _column(table, FILE, rows)
    kept = [ID] * (len(table.columns[ID].values) > 1) + list(table.columns)[len(OWN_COLUMNS) :]
    extras = {name: _column(table, name, rows) for name in kept}
    return pl.DataFrame({"row": table.source_rows[rows]} | own | source | later | extras)


def row_batches(n_rows: int, size: int) -> Iterator[np.ndarray]:
    """At least one, so that an empty table still has its header."""
    for at in range(0, max(1, n_rows), size):
        yield np.arange(at, min(at + size, n_rows))
        release_memory(freed=False)


def cells_of(category: Category, codes: np.ndarray) -> pl.Series:
    """The values with these codes; a blank is null."""
    distinct, places = np.unique(codes, return_inverse=True)
    values = [category.values[code] or None for code in distinct.tolist()]
    return pl.Series(values, dtype=pl.String).gather(places)


def label_names(codes: np.ndarray) -> pl.Series:
    return pl.Series(LABELS).gather(codes)


def _column(table: ReviewRows, name: str, rows: np.ndarray) -> pl.Series:
    """The cells of these rows, with a null for row -1."""
    category = table.columns[name]
    return cells_of(category, np.where(rows < 0, 0, category.codes[rows]))


def _has_several_files(table: ReviewRows) -> bool:
    return len(table.columns[FILE].values) > 2  # The first value is the blank.


def _by_class(name: str, values: np.ndarray) -> dict[str, pl.Series]:
    rounded = values.astype(np.float64).round(4)
    return {
        name.format(label): pl.Series(rounded[:, at], nan_to_null=True)
        for at, label in enumerate(CLASSES)
    }
