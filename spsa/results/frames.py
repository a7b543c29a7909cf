"""The index as the tables that users get: sentences.csv and reviews.csv."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from spsa.core.classes import CLASSES
from spsa.results.columns import Category
from spsa.results.contradictions import sentence_shares
from spsa.results.index import FILE, GROUP, ID, LABELS, LANGUAGE, Index

# Tables are written in batches, so that only a batch's texts are held a second time.
_BATCH_SENTENCES, _BATCH_REVIEWS = 100_000, 10_000


def sentence_batches(index: Index) -> Iterator[pl.DataFrame]:
    """A row for each sentence of each distinct review."""
    sentences, sources = index.sentences, _sources(index)
    for rows in _batches(len(sentences), _BATCH_SENTENCES):
        reviews = sentences.reviews[rows]
        own = {
            "sentence": rows - sentences.by_review[reviews] + 1,
            "text": pl.Series(index.sentence_texts(rows), dtype=pl.String),
            "label": _labels(sentences.labels[rows]),
            **_by_class("{}", sentences.probabilities[rows]),
        }
        frame = _after_row(sources[reviews], own)
        yield frame.with_columns(column=_cells(sentences.source_columns.take(rows)))


def review_batches(index: Index, contradictions: np.ndarray) -> Iterator[pl.DataFrame]:
    """A row for each row of the source that has text, repeats included, in the source's order."""
    table, sources = index.reviews, _sources(index)
    shares = sentence_shares(index)
    shares[~shares.any(axis=1)] = np.nan
    n_sentences = np.diff(index.sentences.by_review)
    in_order = np.argsort(table.positions)
    for batch in _batches(len(in_order), _BATCH_REVIEWS):
        rows = in_order[batch]
        reviews = table.row_reviews[rows]
        own = {
            "label": _labels(table.labels[reviews]),
            **_by_class("{}", table.probabilities[reviews]),
            "sentences": n_sentences[reviews],
            **_by_class("share_{}", shares[reviews]),
            "contradicts_rating": contradictions[reviews],
        }
        originals = sources[reviews].select(pl.when(pl.Series(rows != reviews)).then(pl.all()))
        frame = _after_row(sources[rows], own).with_columns(
            text=pl.Series([table.texts[review] for review in reviews.tolist()], dtype=pl.String),
            language=_cells(table.columns[LANGUAGE].take(rows)),
            duplicate_of=originals["row"],
        )
        if FILE in sources.columns:
            frame = frame.with_columns(duplicate_of_file=originals[FILE])
        if table.columns[ID].codes.any():
            frame = frame.with_columns(id=_cells(table.columns[ID].take(rows)))
        yield frame


def _batches(n_rows: int, size: int) -> Iterator[np.ndarray]:
    """At least one, so that an empty table still has its header."""
    return (np.arange(at, min(at + size, n_rows)) for at in range(0, max(1, n_rows), size))


def _sources(index: Index) -> pl.DataFrame:
    reviews = index.reviews
    frame = pl.DataFrame(
        {
            "row": reviews.source_rows,
            "rating": pl.Series(reviews.row_ratings, nan_to_null=True),
            "date": reviews.row_dates,
            GROUP: _cells(reviews.columns[GROUP]),
        }
    )
    several_files = len(reviews.columns[FILE].values) > 2
    return frame.with_columns(file=_cells(reviews.columns[FILE])) if several_files else frame


def _cells(category: Category) -> pl.Series:
    return pl.Series([None, *category.names[1:]], dtype=pl.String).gather(category.codes)


def _after_row(sources: pl.DataFrame, columns: dict) -> pl.DataFrame:
    return sources.select("row").hstack(pl.DataFrame(columns)).hstack(sources.drop("row"))


def _labels(codes: np.ndarray) -> pl.Series:
    return pl.Series(LABELS).gather(codes)


def _by_class(name: str, values: np.ndarray) -> dict[str, pl.Series]:
    rounded = values.astype(np.float64).round(4)
    return {
        name.format(label): pl.Series(rounded[:, at], nan_to_null=True)
        for at, label in enumerate(CLASSES)
    }
