"""Scoring the reviews, their sentences and their clauses, and laying them out as an index."""

import numpy as np
import polars as pl

from spsa.core.classes import Scores
from spsa.core.ragged import members
from spsa.results.columns import Category, Texts
from spsa.results.index import (
    FILE,
    GROUP,
    ID,
    LANGUAGE,
    Clauses,
    Index,
    ReviewRows,
    Sentences,
    Tokens,
    label_codes,
)
from spsa.results.scoring import Scoring
from spsa.results.stemming import learn_word_forms
from spsa.tables.reviews import ReviewTable
from spsa.text.clauses import is_connective, split_clauses
from spsa.text.corpus import Corpus

# A sentence of this many tokens makes a good quote; shorter and longer ones count for less.
_READABLE_TOKENS = (7, 30)


def build_index(table: ReviewTable, parts: pl.DataFrame, scoring: Scoring) -> Index:
    """`parts` and `scoring` are those of `table.distinct()`."""
    corpus = scoring.corpus
    scores = scoring.score_sentences()
    sentences = Sentences(
        corpus.document_offsets,
        corpus.sentence_spans,
        scores.probabilities.astype(np.float32, copy=False),
        scores.evidence,
        _source_columns(parts, corpus),
    )
    tokens_by_clause, clauses_by_sentence = split_clauses(corpus)
    clauses = _score_clauses(scoring, scores, tokens_by_clause, clauses_by_sentence)
    spans = corpus.token_spans.astype(np.min_scalar_type(max(map(len, scoring.texts))))
    forms = learn_word_forms(table.frame["text"], corpus, scoring.languages)
    tokens = Tokens(tokens_by_clause, corpus.tokens, spans, forms)
    return Index(_review_rows(table, scoring, scoring.score_reviews()), sentences, clauses, tokens)


def _review_rows(table: ReviewTable, scoring: Scoring, scores: Scores) -> ReviewRows:
    is_repeat = table.frame["original"].is_not_null().to_numpy()
    positions = np.argsort(is_repeat, kind="stable")
    repeated = (np.cumsum(~is_repeat) - 1)[table.frame["original"].drop_nulls().to_numpy()]
    frame = table.frame.drop("text")[positions]
    columns = {name: Category.of(frame[name].to_list()) for name in (FILE, ID, GROUP)}
    columns[LANGUAGE] = Category.of(
        np.append(scoring.languages, scoring.languages[repeated]).tolist()
    )
    for cells in table.extras:
        columns[cells.name] = Category.of(cells.gather(positions).to_list())
    return ReviewRows(
        texts=Texts.of(scoring.texts),
        probabilities=scores.probabilities.astype(np.float32),
        labels=label_codes(*scores),
        repeated=repeated,
        positions=positions,
        source_rows=frame["row"].to_numpy(),
        row_ratings=frame["rating"].to_numpy(),
        row_dates=frame["date"].to_numpy(),
        columns=columns,
    )


def _source_columns(parts: pl.DataFrame, corpus: Corpus) -> Category:
    starts = parts["review"].to_numpy().astype(np.int64) << 32 | parts["start"].to_numpy()
    sentences = corpus.sentence_documents << 32 | corpus.sentence_spans[:, 0]
    holders = np.searchsorted(starts, sentences, side="right") - 1
    return Category.of(parts["column"].to_list()).take(holders)


def _score_clauses(
    scoring: Scoring, of_sentences: Scores, offsets: np.ndarray, by_sentence: np.ndarray
) -> Clauses:
    """A sentence of one clause, and a clause that is only "but", take the sentence's label."""
    sizes = np.diff(by_sentence)
    labels = np.repeat(label_codes(*of_sentences), sizes)
    confidence = np.repeat(of_sentences.probabilities.max(axis=1), sizes)
    rows = members(by_sentence, np.flatnonzero(sizes > 1))
    rows = rows[~is_connective(scoring.corpus, offsets, rows)]
    own = scoring.score_runs(offsets, rows)
    labels[rows], confidence[rows] = label_codes(*own), own.probabilities.max(axis=1)

    lengths = np.diff(scoring.corpus.sentence_offsets)
    shortest, longest = _READABLE_TOKENS
    readable = np.minimum(lengths / shortest, longest / lengths).clip(max=1)
    quotability = (255 * confidence * np.repeat(readable, sizes)).astype(np.uint8)
    return Clauses(by_sentence, labels, quotability)
