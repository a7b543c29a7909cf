"""Scoring the reviews, their sentences and their clauses, and laying them out as an index."""

import numpy as np
import polars as pl

from spsa.core.classes import Scores
from spsa.core.ragged import owners
from spsa.results.columns import Category, Texts
from spsa.results.contradictions import find_contradictions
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
from spsa.results.postings import Postings
from spsa.results.scoring import Scoring
from spsa.results.stemming import learn_word_forms
from spsa.sentiment.sides import with_side_prior
from spsa.sentiment.targets import score_clauses
from spsa.tables.reviews import ReviewTable
from spsa.text.clauses import ClauseCuts, split_clauses
from spsa.text.corpus import Corpus

# A sentence of this many tokens makes a good quote; shorter and longer ones count for less.
_READABLE_TOKENS = (7, 30)


def build_index(
    table: ReviewTable, parts: pl.DataFrame, scoring: Scoring, rating_classes: np.ndarray
) -> Index:
    """All but `table` are about the reviews of `table.distinct()`."""
    corpus = scoring.corpus
    sentence_parts = _sentence_parts(parts, corpus)
    sides = parts["side"].to_numpy()[sentence_parts]
    by_wording = scoring.score_sentences()
    scores = with_side_prior(by_wording, sides) if sides.any() else by_wording
    sentences = Sentences(
        corpus.document_offsets,
        corpus.sentence_spans,
        scores.probabilities.astype(np.float32, copy=False),
        scores.evidence,
        Category.of(parts["column"].to_list()).take(sentence_parts),
    )
    cuts = split_clauses(corpus, scoring.listed)
    clauses = _score_clauses(scoring, scores, sides, cuts)
    spans = corpus.token_spans.astype(np.min_scalar_type(max(map(len, scoring.texts))))
    forms = learn_word_forms(table.frame["text"], corpus, scoring.languages)
    tokens = Tokens(
        cuts.offsets, corpus.tokens, spans, forms, Postings.of(corpus.tokens, forms.terms)
    )
    overall = scoring.score_reviews()
    if sides.any():
        overall = _with_columns_said(overall, sides, corpus)
    contradictions = find_contradictions(overall.probabilities, sentences, rating_classes)
    return Index(_review_rows(table, scoring, overall, contradictions), sentences, clauses, tokens)


def _with_columns_said(overall: Scores, sides: np.ndarray, corpus: Corpus) -> Scores:
    """Whole reviews take the prior of a liked or disliked column, if they fill only that one.

    Where both are filled, the wording decides which outweighs the other. A review in which the
    model knows no word at all goes with the longer of the two.
    """
    reviews, lengths = corpus.sentence_documents, np.diff(corpus.sentence_offsets)
    liked, disliked = (
        np.bincount(reviews, lengths * (sides == side), corpus.n_documents) for side in (1, -1)
    )
    one_sided = (liked == 0) | (disliked == 0) | ~overall.evidence
    return with_side_prior(overall, np.sign(liked - disliked) * one_sided)


def _review_rows(
    table: ReviewTable, scoring: Scoring, scores: Scores, contradictions: np.ndarray
) -> ReviewRows:
    is_repeat = table.frame["original"].is_not_null().to_numpy()
    positions = np.argsort(is_repeat, kind="stable")
    repeated = (np.cumsum(~is_repeat) - 1)[table.frame["original"].drop_nulls().to_numpy()]
    frame = table.frame.drop("text")[positions]
    columns = {name: Category.of(frame[name].to_list()) for name in (FILE, ID, GROUP)}
    columns[LANGUAGE] = Category.of(
        np.append(scoring.languages, scoring.languages[repeated]).tolist()
    )
    columns[RATING] = rating_column(frame["rating"].to_numpy())
    for cells in table.extras:
        columns[cells.name] = Category.of(cells.gather(positions).to_list())
    return ReviewRows(
        texts=Texts.of(scoring.texts),
        probabilities=scores.probabilities.astype(np.float32),
        labels=label_codes(*scores),
        contradictions=contradictions,
        repeated=repeated,
        positions=positions,
        source_rows=frame["row"].to_numpy(),
        row_ratings=frame["rating"].to_numpy(),
        row_dates=frame["date"].to_numpy(),
        columns=columns,
    )


def _sentence_parts(parts: pl.DataFrame, corpus: Corpus) -> np.ndarray:
    """(S,) the part, or cell of the export, that each sentence came from."""
    starts = parts["review"].to_numpy().astype(np.int64) << 32 | parts["start"].to_numpy()
    return owners(starts, corpus.sentence_documents << 32 | corpus.sentence_spans[:, 0])


def _score_clauses(
    scoring: Scoring, of_sentences: Scores, sides: np.ndarray, cuts: ClauseCuts
) -> Clauses:
    sizes = np.diff(cuts.by_sentence)

    def score_rows(rows: np.ndarray) -> Scores:
        own = scoring.score_runs(cuts.offsets, rows)
        return with_side_prior(own, np.repeat(sides, sizes)[rows]) if sides.any() else own

    scores = score_clauses(cuts, of_sentences, score_rows)
    confidence = scores.probabilities.max(axis=1)
    lengths = np.diff(scoring.corpus.sentence_offsets)
    shortest, longest = _READABLE_TOKENS
    readable = np.minimum(lengths / shortest, longest / lengths).clip(max=1)
    quotability = (255 * confidence * np.repeat(readable, sizes)).astype(np.uint8)
    return Clauses(cuts.by_sentence, label_codes(*scores), quotability, cuts.says_something)
