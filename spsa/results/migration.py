"""Reading an analysis folder of format 1 as today's tables. The folder itself is not changed."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from spsa.languages.pack import load_pack, pack_codes
from spsa.results.columns import Category, Texts
from spsa.results.index import (
    FILE,
    GROUP,
    ID,
    LANGUAGE,
    NO_EVIDENCE,
    Clauses,
    Index,
    ReviewRows,
    Sentences,
    Tokens,
)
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
    reviews = ReviewRows(
        texts=Texts(old("text"), old("text_offsets")),
        # The scores of whole reviews went into reviews.csv alone.
        probabilities=np.full((n_reviews, 3), np.nan, np.float32),
        labels=np.full(n_reviews, NO_EVIDENCE, np.uint8),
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
        },
    )
    sentences = Sentences(
        old("review_offsets"),
        old("sentence_spans"),
        old("probabilities"),
        old("evidence"),
        _constant(None, n_sentences),
    )
    clauses = Clauses(old("sentence_offsets"), old("verdicts"), old("quotability"))
    words, stems, endings, contractions = json.loads(old("word_text").tobytes())
    forms = WordForms(words, stems, endings, contractions, hyphenated={})
    tokens = Tokens(old("clause_offsets"), old("tokens"), old("token_spans"), forms)
    _check_offsets(
        (reviews.texts.offsets, len(reviews.texts.data)),
        (sentences.by_review, len(sentences)),
        (clauses.by_sentence, len(clauses)),
        (tokens.by_clause, len(tokens)),
    )
    return Index(reviews, sentences, clauses, tokens), summary


def _constant(value: str | None, n_rows: int) -> Category:
    return Category.of([value]).take(np.zeros(n_rows, np.int32))


def _check_offsets(*pairs: tuple[np.ndarray, int]) -> None:
    for offsets, n_members in pairs:
        if offsets[0] or offsets[-1] != n_members or (np.diff(offsets) < 0).any():
            raise ValueError("offsets are out of order")
