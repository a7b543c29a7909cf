"""The search index inside the page, made to fit a number of bytes.

What gives way, in order: the quotes become a sample; then the indexed reviews become a sample too,
and each word's totals over all reviews are added.
"""

from typing import Any, NamedTuple

import numpy as np

from spsa.core.ragged import members
from spsa.report.packing import Packed, by_context, pack_lines, pack_numbers, size_of
from spsa.report.quoting import pack_quotes
from spsa.results.index import FILE, GROUP, Index
from spsa.results.scoring import Scoring
from spsa_kernels.results.totals import term_totals

# First guesses at the packed size; the real size decides.
_FEWEST_BYTES_PER_TOKEN, _USUAL_BYTES_PER_TOKEN = 1.0, 1.3
_FULL_INDEX_SHARE, _SAMPLED_INDEX_SHARE = 0.95, 0.8
_BUDGET_BYTES_PER_COUNTED_WORD = 100
_VOTE_UNITS = 100
_LONGEST_NAME = 200


class Payload(NamedTuple):
    columns: dict[str, Packed]
    facts: dict[str, Any]


def build_payload(index: Index, scoring: Scoring, budget: int) -> Payload:
    reviews = np.arange(len(index.reviews))
    payload = None
    if len(index.tokens) * _FEWEST_BYTES_PER_TOKEN < budget:
        payload = _pack_index(index, reviews)
    if payload is None or size_of(payload.columns) > _FULL_INDEX_SHARE * budget:
        reviews, payload = _pack_sample(index, int(_SAMPLED_INDEX_SHARE * budget))
    sentences = members(index.sentences.by_review, reviews)
    left = budget - size_of(payload.columns)
    quotes, n_quoted = pack_quotes(index, scoring, sentences, left)
    facts = {"indexedReviews": len(reviews), "quotedSentences": n_quoted, **payload.facts}
    return Payload(payload.columns | quotes, facts)


def _pack_sample(index: Index, budget: int) -> tuple[np.ndarray, Payload]:
    terms = index.tokens.forms.terms
    totals = np.zeros((len(terms), 4))
    term_totals(
        index.tokens.words,
        terms,
        index.tokens.by_clause,
        index.clauses_by_review,
        index.clauses.labels,
        totals,
    )
    counted = np.argsort(-totals[terms, 3], kind="stable")
    counted = counted[: budget // _BUDGET_BYTES_PER_COUNTED_WORD]
    shuffled = np.random.default_rng(0).permutation(len(index.reviews))
    share = min(0.95, budget / (len(index.tokens) * _USUAL_BYTES_PER_TOKEN))
    while True:
        reviews = np.sort(shuffled[: int(share * len(shuffled))])
        payload = _pack_index(index, reviews, counted, totals)
        if size_of(payload.columns) <= budget or not len(reviews):
            break
        share *= 0.95 * budget / size_of(payload.columns)
    payload.facts["voteUnits"] = _VOTE_UNITS
    return reviews, payload


def _pack_index(
    index: Index,
    reviews: np.ndarray,
    counted_words: np.ndarray | None = None,
    totals: np.ndarray | None = None,
) -> Payload:
    sentences = members(index.sentences.by_review, reviews)
    clauses = members(index.clauses.by_sentence, sentences)
    tokens = index.tokens.words
    if len(reviews) < len(index.reviews):
        tokens = tokens[members(index.tokens.by_clause, clauses)]

    # The page numbers words by frequency, so that most tokens take one byte.
    forms = index.tokens.forms
    counts = np.bincount(tokens, minlength=len(forms.words))
    if counted_words is not None:
        counts[counted_words] += 1
    words = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    ranks = np.zeros(len(counts), np.uint32)
    ranks[words] = np.arange(len(words))
    tokens = ranks[tokens]
    spelled = ((forms.words[word], forms.stems[word]) for word in words.tolist())

    dates = index.reviews.dates[reviews]
    days = dates.astype(np.int64)
    day_zero = int(days[~np.isnat(dates)].min(initial=0)) - 1
    # A review that is repeated under other groups is listed again for each of them.
    table = index.reviews
    repeats = len(table) + np.flatnonzero(np.isin(table.repeated, reviews))
    rows = np.append(reviews, repeats)
    group_column = table.columns[GROUP]
    groups, review_groups = np.unique(np.append(0, group_column.codes[rows]), return_inverse=True)
    ratings, review_ratings = np.unique(index.reviews.ratings[reviews], return_inverse=True)
    columns = {
        "words": pack_lines([f"{word} {stem}" if stem != word else word for word, stem in spelled]),
        "tokens": pack_numbers(by_context(tokens)),
        "clauseLengths": pack_numbers(np.diff(index.tokens.by_clause)[clauses]),
        "labels": pack_numbers(index.clauses.labels[clauses]),
        "sentenceLengths": pack_numbers(np.diff(index.clauses.by_sentence)[sentences]),
        "reviewLengths": pack_numbers(np.diff(index.sentences.by_review)[reviews]),
        "days": pack_numbers(np.where(np.isnat(dates), 0, days - day_zero)),
        "groups": pack_numbers(review_groups[1:]),
        "groupNames": pack_lines([group_column.values[group][:_LONGEST_NAME] for group in groups]),
        "ratings": pack_numbers(review_ratings),
        "ratingNames": pack_lines(["" if np.isnan(value) else f"{value:g}" for value in ratings]),
        "rowSteps": pack_numbers(_zigzag(np.diff(table.source_rows[rows], prepend=0))),
        "files": pack_numbers(table.columns[FILE].codes[rows] - 1),
        "repeated": pack_numbers(np.searchsorted(reviews, table.row_reviews[repeats])),
    }
    if totals is not None:
        scaled = totals[forms.terms[words]] * [_VOTE_UNITS, _VOTE_UNITS, _VOTE_UNITS, 1]
        columns["totals"] = pack_numbers(scaled.round().ravel())
    return Payload(columns, {"lastToken": int(tokens[-1:].sum()), "dayZero": day_zero})


def _zigzag(steps: np.ndarray) -> np.ndarray:
    return np.where(steps < 0, -2 * steps - 1, 2 * steps)
