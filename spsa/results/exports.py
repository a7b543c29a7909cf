"""sentences.csv and reviews.csv."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from spsa.results.index import NEGATIVE, POSITIVE, VERDICTS, Index, owners
from spsa.results.indexing import verdicts_of
from spsa.results.shares import verdict_shares
from spsa.tables.output import write_batches
from spsa.tables.reviews import ReviewTable

_BATCH_ROWS = 100_000
_CLASSES = VERDICTS[:3]
# A review contradicts its stars only if the model is this sure of the opposite.
_CONTRADICTION = 0.7


class ReviewScores(NamedTuple):
    probabilities: np.ndarray  # (R, 3)
    verdicts: np.ndarray  # (R,)
    sentence_shares: np.ndarray  # (R, 3)
    contradictions: np.ndarray  # (R,) bool

    @classmethod
    def of(
        cls,
        index: Index,
        probabilities: np.ndarray,
        evidence: np.ndarray,
        rating_classes: np.ndarray,
    ) -> "ReviewScores":
        reviews = np.repeat(np.arange(index.n_reviews), np.diff(index.review_offsets))
        sentence_verdicts = verdicts_of(index.probabilities, index.evidence)
        shares = verdict_shares(reviews, sentence_verdicts, index.n_reviews)
        contradictions = np.zeros(index.n_reviews, bool)
        for stars, text in [(NEGATIVE, POSITIVE), (POSITIVE, NEGATIVE)]:
            contradictions |= (
                (rating_classes == stars)
                & (probabilities[:, text] >= _CONTRADICTION)
                & (shares[:, text] > shares[:, stars])
            )
        return cls(probabilities, verdicts_of(probabilities, evidence), shares, contradictions)


def write_sentences(path: Path, table: ReviewTable, index: Index) -> None:
    sources = _sources(table)

    def batch(start: int) -> pl.DataFrame:
        rows = np.arange(start, min(start + _BATCH_ROWS, len(index.evidence)))
        reviews = owners(index.review_offsets, rows)
        probabilities = index.probabilities[rows]
        own = {
            "sentence": rows - index.review_offsets[reviews] + 1,
            "text": pl.Series(index.sentence_texts.take(rows), dtype=pl.String),
            "label": _labels(verdicts_of(probabilities, index.evidence[rows])),
            **_by_class("{}", probabilities),
        }
        return _after_row(sources[reviews], own)

    write_batches(map(batch, range(0, max(1, len(index.evidence)), _BATCH_ROWS)), path)


def write_reviews(path: Path, table: ReviewTable, index: Index, scores: ReviewScores) -> None:
    shares = scores.sentence_shares
    own = {
        "label": _labels(scores.verdicts),
        **_by_class("{}", scores.probabilities),
        "sentences": np.diff(index.review_offsets),
        **_by_class("share_{}", np.where(shares.any(axis=1, keepdims=True), shares, np.nan)),
        "contradicts_rating": scores.contradictions,
    }
    frame = _after_row(_sources(table), own).with_columns(table.frame["text"])
    write_batches(frame.iter_slices(_BATCH_ROWS // 10), path)


def _sources(table: ReviewTable) -> pl.DataFrame:
    names = ["row", "rating", "date", "group"]
    return table.frame.select(names + (["file"] if table.frame["file"].n_unique() > 1 else []))


def _after_row(sources: pl.DataFrame, columns: dict) -> pl.DataFrame:
    return sources.select("row").hstack(pl.DataFrame(columns)).hstack(sources.drop("row"))


def _labels(verdicts: np.ndarray) -> pl.Series:
    return pl.Series(VERDICTS).gather(verdicts)


def _by_class(name: str, values: np.ndarray) -> dict[str, pl.Series]:
    rounded = values.astype(np.float64).round(4)
    return {
        name.format(label): pl.Series(rounded[:, at], nan_to_null=True)
        for at, label in enumerate(_CLASSES)
    }
