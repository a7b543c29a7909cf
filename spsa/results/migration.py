"""Reading an analysis folder of format 1 as today's tables. The folder itself is not changed."""

import csv
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.arguments import MAX_TEXT_CHARACTERS
from spsa.core.classes import CLASSES
from spsa.languages.pack import load_pack, pack_codes
from spsa.results.columns import Category, Texts
from spsa.results.index import (
    FILE,
    GROUP,
    ID,
    LANGUAGE,
    RATING,
    Clauses,
    Index,
    ReviewRows,
    Sentences,
    Tokens,
    label_codes,
    rating_column,
)
from spsa.results.output_folder import REVIEWS
from spsa.results.postings import Postings
from spsa.results.shares import sum_by
from spsa.results.storage import map_array
from spsa.results.word_forms import WordForms


def open_format_1(run: Path) -> tuple[Index, dict[str, Any]]:
    """The index and the summary. Format 1 has no checksums, so only its shapes can be checked."""

    def old(name: str) -> np.ndarray:
        return map_array(run / f"{name}.npy")

    summary = json.loads((run / "details.json").read_bytes())
    n_reviews, n_sentences = len(old("ratings")), len(old("evidence"))
    # Format 1 knew one language for the whole export, by its name.
    codes = [code for code in pack_codes() if load_pack(code).name.lower() == summary["language"]]
    probabilities, evidence, contradictions = _review_scores(run.parent.parent / REVIEWS, old)
    reviews = ReviewRows(
        texts=Texts(old("text"), old("text_offsets")),
        probabilities=probabilities,
        labels=label_codes(probabilities, evidence),
        contradictions=contradictions,
        repeated=np.empty(0, np.int64),
        positions=np.arange(n_reviews),
        source_rows=old("source_rows"),
        row_ratings=old("ratings"),
        row_dates=old("dates"),
        columns={
            FILE: Category(old("review_files") + 1, Texts.of(["", *summary["files"]])),
            ID: _constant(None, n_reviews),
            GROUP: Category(old("review_groups"), Texts(old("group_text"), old("group_offsets"))),
            LANGUAGE: _constant(next(iter(codes), None), n_reviews),
            RATING: rating_column(old("ratings")),
        },
    )
    sentences = Sentences(
        old("review_offsets"),
        old("sentence_spans"),
        old("probabilities"),
        old("evidence"),
        _constant(None, n_sentences),
    )
    labels = old("verdicts")
    clauses = Clauses(
        old("sentence_offsets"), labels, old("quotability"), np.ones(len(labels), bool)
    )
    words, stems, endings, contractions = json.loads(old("word_text").tobytes())
    forms = WordForms(words, stems, endings, contractions, hyphenated={})
    ids = old("tokens").astype(np.int32)
    if ids.min(initial=0) < 0 or ids.max(initial=-1) >= len(forms.terms):
        raise ValueError("a token is no word")
    postings = Postings.of(ids, forms.terms)
    tokens = Tokens(old("clause_offsets"), ids, old("token_spans"), forms, postings)
    _check_offsets(
        (reviews.texts.offsets, len(reviews.texts.data)),
        (sentences.by_review, len(sentences)),
        (clauses.by_sentence, len(clauses)),
        (tokens.by_clause, len(tokens)),
    )
    not_sought: dict[str, Any] = {
        "problems": [],
        "strengths": [],
        "changes": [],
        "filters": [],
        "split": None,
    }
    return Index(reviews, sentences, clauses, tokens), summary | not_sought | {
        "change_unit": "month"
    }


def _review_scores(path: Path, old: Callable[[str], np.ndarray]) -> tuple[np.ndarray, ...]:
    """Each review's probabilities, whether it has evidence, and whether it contradicts its rating.

    Format 1 kept these in reviews.csv alone. If the user has since removed or rearranged that
    file, the mean of the review's sentences stands in.
    """
    # Not polars, which takes longer to import than a search takes, and fails after a fork.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_TEXT_CHARACTERS))
    names = ("row", "label", "contradicts_rating", *CLASSES)
    with suppress(OSError, ValueError, KeyError, TypeError, csv.Error):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = np.array([[row[name] for name in names] for row in csv.DictReader(file)], str)
        if len(cells) and cells[:, 0].astype(int).tolist() == old("source_rows").tolist():
            contradictions = np.char.lower(cells[:, 2]) == "true"
            return cells[:, 3:].astype(np.float32), np.isin(cells[:, 1], CLASSES), contradictions
    n_sentences = np.diff(old("review_offsets"))
    reviews = np.where(old("evidence"), np.arange(len(n_sentences)).repeat(n_sentences), -1)
    sums = sum_by(reviews, old("probabilities"), len(n_sentences))
    evidence = sums.sum(axis=1) > 0
    sums[~evidence] = 1
    return sums / sums.sum(axis=1, keepdims=True), evidence, np.zeros(len(sums), bool)


def _constant(value: str | None, n_rows: int) -> Category:
    return Category.of([value]).take(np.zeros(n_rows, np.int32))


def _check_offsets(*pairs: tuple[np.ndarray, int]) -> None:
    for offsets, n_members in pairs:
        if offsets[0] or offsets[-1] != n_members or (np.diff(offsets) < 0).any():
            raise ValueError("offsets are out of order")
