"""A first look at the reviews: what language they are in, and whether their ratings mean anything.

Word scores from each half of the reviews are tried on the other half, so no review vouches for
itself.
"""

import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spsa.core.errors import FitWarning
from spsa.core.shards import FIXED_POINT, Shards, fixed
from spsa.sentiment.listed_words import ListedWords
from spsa.sentiment.priors import graded_shares
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.term_sums import (
    POSITIVE_PART,
    as_polarity,
    log_odds,
    totals_by_run,
    totals_by_term,
)
from spsa.sentiment.terms import TermText
from spsa_kernels.sentiment.layout import COVERED, FOREIGN

_LEAST_ENGLISH_SHARE = 0.08  # of a review's tokens; English reviews have about a quarter
_WEAKEST_CORRELATION = 0.1
_SOUND_CORRELATION = 0.45  # between word lists and real ratings it is about 0.6
_FEWEST_REVIEWS_TO_JUDGE, _FEWEST_FOREIGN_REVIEWS_TO_JUDGE = 20, 200


@dataclass
class ScoredText:
    """A shard with two rough polarities for each sentence, neither taken from its own rating."""

    rated: RatedText
    text: TermText
    foreign: np.ndarray  # (D,) bool: the built-in lists do not cover the review
    listed: np.ndarray  # (S,) the sum of the word lists' scores
    learned: np.ndarray  # (S,) the sum of scores learned from the other half of the reviews

    def by_review(self, per_sentence: np.ndarray) -> np.ndarray:
        return np.bincount(self.rated.corpus.sentence_documents, per_sentence, len(self.foreign))

    def by_sentence(self, per_review: np.ndarray) -> np.ndarray:
        return np.repeat(per_review, np.diff(self.text.document_offsets))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.text.document_token_offsets)


class Agreement(NamedTuple):
    """Correlations of the ratings with the two polarities, over `n` rated reviews."""

    n: int
    varied: bool
    listed: float
    learned: float

    @property
    def backwards(self) -> bool:
        """Whether low ratings go with praise, by more than chance could explain."""
        return self.varied and self.listed < -max(3 / np.sqrt(self.n), _WEAKEST_CORRELATION)


class RatingCheck(NamedTuple):
    shards: Shards  # of ScoredText, whose ratings are the ones to learn from
    foreignness: np.ndarray  # (V,) from -1 for a word of English reviews only to 1 for none
    trust: float  # from 0 to 1: how far learned word scores can be relied on
    ratings: str  # "given", "reversed", "listed" (made from the word lists) or "useless"


def check_ratings(rated_terms: Shards, listed_words: ListedWords, has_reviews: bool) -> RatingCheck:
    """Check shards of (`RatedText`, `TermText`), and put right the ratings that would mislead."""
    n_terms = 2 * len(listed_words.word_scores)
    shards = rated_terms.map(
        _apply_lists, np.repeat(listed_words.english, 2), listed_words.term_scores()
    )
    sightings, foreign = shards.sum(_language_counts, n_terms).reshape(-1, 2, 2).sum(axis=1).T
    foreignness = (2 * foreign - sightings) / (sightings + FIXED_POINT)
    covered = 2 * foreign.sum() < sightings.sum()
    if not has_reviews:
        return RatingCheck(shards, foreignness, 0.0, "useless")

    shards, agreement = _cross_score(shards, n_terms)
    ratings = _judge(agreement, covered, covered or listed_words.own)
    if ratings in ("reversed", "listed"):
        shards = shards.map(_reverse_ratings if ratings == "reversed" else _rate_by_lists)
        shards, agreement = _cross_score(shards, n_terms)
    luck = 1 / np.sqrt(max(agreement.n, 1))
    trust = float(np.clip((agreement.learned - luck - 0.1) / 0.55, 0, 1))
    # Ratings made from the lists teach less than they seem to: the lists' own words predict them.
    discount = {"listed": 0.6, "useless": 0}.get(ratings, 1)
    return RatingCheck(shards, foreignness, trust * discount, ratings)


def agreement_with_lists(rated_terms: Shards, listed_words: ListedWords) -> Agreement:
    english = np.repeat(listed_words.english, 2)
    return _agreement(rated_terms.map(_apply_lists, english, listed_words.term_scores()))


def _judge(agreement: Agreement, covered: bool, has_lists: bool) -> str:
    n, varied, listed, learned = agreement
    fallback = "listed" if has_lists else "useless"
    instead = " The word lists stand in for them." if has_lists else ""
    if not varied:
        if n > 1:
            _warn(f"All {n:,} ratings are the same, so they carry no signal.{instead}")
        return fallback
    error = 1 / np.sqrt(n)
    if covered and agreement.backwards:
        _warn(
            "The ratings run against the text: reviews with lower ratings sound more pleased"
            f" (correlation {listed:.2f}). They were read in reverse, with the lowest as the best."
        )
        return "reversed"
    shown = max(learned - 4 * error, (listed - 3 * error) * covered) > 0
    enough = (
        listed + 2 * error < _SOUND_CORRELATION and n >= _FEWEST_REVIEWS_TO_JUDGE
        if covered
        else n >= _FEWEST_FOREIGN_REVIEWS_TO_JUDGE
    )
    if enough and not (shown and max(learned, listed * covered) > _WEAKEST_CORRELATION):
        _warn(
            "The ratings carry no signal: they have no bearing on what the reviews say. Check that"
            f" each rating belongs to its text.{instead}"
        )
        return fallback
    return "given"


def _warn(message: str) -> None:
    warnings.warn(message, FitWarning, stacklevel=6)


def _apply_lists(
    pair: tuple[RatedText, TermText], english: np.ndarray, scores: np.ndarray
) -> ScoredText:
    rated, text = pair
    marks, covered, foreign = totals_by_run(
        text.terms, text.sentence_offsets, english, scores[:, COVERED], scores[:, FOREIGN]
    )
    shard = ScoredText(rated, text, np.zeros(len(rated.positions), bool), covered, covered)
    shard.foreign = shard.by_review(marks) < _LEAST_ENGLISH_SHARE * shard.lengths
    shard.listed = np.where(shard.by_sentence(shard.foreign), foreign, covered)
    return shard


def _language_counts(shard: ScoredText, n_terms: int) -> np.ndarray:
    text, every = shard.text, np.ones(len(shard.foreign))
    sums = totals_by_term(text.terms, text.document_token_offsets, n_terms, every, shard.foreign)
    return sums[:, :2]


def _cross_score(shards: Shards, n_terms: int) -> tuple[Shards, Agreement]:
    sums = shards.sum(_half_counts, n_terms).T / FIXED_POINT
    scores = [
        as_polarity(log_odds(sums[half], sums[2 + half]), sums[2 + half], 0.28) for half in (0, 1)
    ]
    shards = shards.map(_score_by_other_half, *scores)
    return shards, _agreement(shards)


def _agreement(shards: Shards) -> Agreement:
    moments = shards.sum(_moments) / FIXED_POINT
    n = round(moments[0, 0])
    means = moments[0, 1:] / max(n, 1)
    covariance = moments[1:, 1:] / max(n, 1) - np.outer(means, means)
    spreads = np.sqrt(covariance.diagonal().clip(1e-4))
    listed, learned = covariance[0, 1:] / (spreads[0] * spreads[1:])
    return Agreement(n, covariance[0, 0] > 1e-4, listed, learned)


def _in_second_half(shard: ScoredText) -> np.ndarray:
    # The golden ratio's multiples follow no pattern that a file's order might have.
    return (
        shard.rated.first_document + np.arange(len(shard.foreign))
    ) * 0.618033988749895 % 1 > 0.5


def _half_counts(shard: ScoredText, n_terms: int) -> np.ndarray:
    rated, second = np.isfinite(shard.rated.positions), _in_second_half(shard)
    shares = graded_shares(np.nan_to_num(shard.rated.positions))
    positive = (shares * POSITIVE_PART).sum(axis=1)
    halves = [rated & ~second, rated & second]
    offsets = shard.text.document_token_offsets
    return totals_by_term(shard.text.terms, offsets, n_terms, *(positive * halves), *halves)


def _score_by_other_half(shard: ScoredText, *scores: np.ndarray) -> ScoredText:
    first, second = totals_by_run(shard.text.terms, shard.text.sentence_offsets, *scores)
    return replace(
        shard, learned=np.where(shard.by_sentence(_in_second_half(shard)), first, second)
    )


def _review_polarity(shard: ScoredText, per_sentence: np.ndarray) -> np.ndarray:
    return shard.by_review(per_sentence) / np.sqrt(shard.lengths + 10)


def _moments(shard: ScoredText) -> np.ndarray:
    # Ratings are stretched so that slight differences survive the fixed point.
    columns = [np.ones(len(shard.foreign)), 8 * shard.rated.positions]
    columns += [_review_polarity(shard, p).clip(-2, 2) for p in (shard.listed, shard.learned)]
    rows = np.column_stack(columns)[np.isfinite(shard.rated.positions) & (shard.lengths > 0)]
    return fixed(rows[:, :, None] * rows[:, None, :]).sum(axis=0)


def _with_ratings(shard: ScoredText, positions: np.ndarray, shares: np.ndarray) -> ScoredText:
    return replace(shard, rated=replace(shard.rated, positions=positions, stated_shares=shares))


def _reverse_ratings(shard: ScoredText) -> ScoredText:
    return _with_ratings(shard, 1 - shard.rated.positions, shard.rated.stated_shares[:, ::-1])


def _rate_by_lists(shard: ScoredText) -> ScoredText:
    positions = (0.4 + 0.35 * _review_polarity(shard, shard.listed)).clip(0, 1)
    positions[shard.by_review(np.abs(shard.listed)) == 0] = np.nan
    return _with_ratings(shard, positions, np.full((len(positions), 3), np.nan))
