"""Scoring the reviews, their sentences and their clauses, and laying them out as an index."""

from typing import NamedTuple, cast

import numpy as np
import polars as pl

from spsa.core.classes import Scores
from spsa.core.memory import release_memory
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
from spsa.text.clauses import ClauseCuts, is_unticked, split_clauses
from spsa.text.corpus import Corpus
from spsa.text.lexicon import Matches
from spsa.text.vocabulary import offsets_of

# A sentence of this many tokens makes a good quote; shorter and longer ones count for less.
_READABLE_TOKENS = (7, 30)


class _Scored(NamedTuple):
    """The results for a block of reviews, or for all of them."""

    review_probabilities: np.ndarray
    review_labels: np.ndarray
    sentence_probabilities: np.ndarray
    sentence_evidence: np.ndarray
    sentence_clauses: np.ndarray  # how many each has
    clause_tokens: np.ndarray
    clause_labels: np.ndarray
    quotability: np.ndarray
    says_something: np.ndarray


def build_index(
    table: ReviewTable, parts: pl.DataFrame, scoring: Scoring, rating_classes: np.ndarray
) -> Index:
    """All but `table` are about the reviews of `table.distinct()`, whose texts are `Texts`."""
    corpus = scoring.corpus
    sentence_parts = _sentence_parts(parts, corpus)
    scored = _score_blocks(scoring, parts["side"].to_numpy()[sentence_parts])
    sentences = Sentences(
        corpus.document_offsets,
        corpus.sentence_spans,
        scored.sentence_probabilities,
        scored.sentence_evidence,
        Category.of(parts["column"].to_list()).take(sentence_parts),
    )
    by_sentence, by_clause = offsets_of(scored.sentence_clauses), offsets_of(scored.clause_tokens)
    clauses = Clauses(by_sentence, scored.clause_labels, scored.quotability, scored.says_something)
    contradictions = find_contradictions(scored.review_probabilities, sentences, rating_classes)
    rows = _review_rows(table, scoring, scored, contradictions)
    release_memory()
    forms = learn_word_forms(scoring.texts, corpus, scoring.languages)
    postings = Postings.of(corpus.tokens, forms.terms)
    tokens = Tokens(by_clause, corpus.tokens, corpus.token_spans, forms, postings)
    return Index(rows, sentences, clauses, tokens)


def _score_blocks(scoring: Scoring, sides: np.ndarray) -> _Scored:
    corpus, blocks = scoring.corpus, []
    for start, stop in scoring.blocks:
        first, last = corpus.document_offsets[[start, stop]]
        listed = scoring.listed_tokens.matches(slice(*corpus.sentence_offsets[[first, last]]))
        blocks.append(_score(scoring.block(start, stop), listed, sides[first:last]))
    release_memory()
    return _Scored(*map(np.concatenate, zip(*blocks, strict=True)))


def _score(scoring: Scoring, listed: Matches, sides: np.ndarray) -> _Scored:
    overall, sentences = scoring.score_reviews(), scoring.score_sentences()
    if sides.any():
        overall = _with_columns_said(overall, sides, scoring.corpus)
        sentences = with_side_prior(sentences, sides)
    cuts = split_clauses(scoring.corpus, listed)
    return _Scored(
        overall.probabilities.astype(np.float32),
        label_codes(*overall),
        sentences.probabilities.astype(np.float32),
        sentences.evidence,
        np.diff(cuts.by_sentence).astype(np.int32),
        np.diff(cuts.offsets).astype(np.int32),
        *_score_clauses(scoring, sentences, sides, cuts),
        cuts.says_something & ~is_unticked(scoring.corpus, cuts),
    )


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
    table: ReviewTable, scoring: Scoring, scored: _Scored, contradictions: np.ndarray
) -> ReviewRows:
    is_repeat = table.frame["original"].is_not_null().to_numpy()
    positions = np.argsort(is_repeat, kind="stable")
    repeated = (np.cumsum(~is_repeat) - 1)[table.frame["original"].drop_nulls().to_numpy()]
    frame = table.frame[positions]
    columns = {name: Category.of(frame[name].to_list()) for name in (FILE, ID, GROUP)}
    columns[LANGUAGE] = Category.of(
        np.append(scoring.languages, scoring.languages[repeated]).tolist()
    )
    columns[RATING] = rating_column(frame["rating"].to_numpy())
    for cells in table.extras:
        columns[cells.name] = Category.of(cells.gather(positions).to_list())
    return ReviewRows(
        texts=cast(Texts, scoring.texts),
        probabilities=scored.review_probabilities,
        labels=scored.review_labels,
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
) -> tuple[np.ndarray, np.ndarray]:
    """Each clause's label and its quotability."""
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
    return label_codes(*scores), quotability
