"""Whether the ratings mean anything, and how much they teach in each language.

Ratings are compared with two rough polarities of the text: one from the word lists, and one from
word scores learned on the other half of the reviews, so that no review vouches for itself. Reviews
are compared only with others in the same language.
"""

import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spsa.core.errors import FitWarning
from spsa.core.shards import FIXED_POINT, Shards, fixed
from spsa.sentiment.priors import graded_shares
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.reading import ReadText
from spsa.sentiment.term_sums import (
    POSITIVE_PART,
    as_polarity,
    log_odds,
    totals_by_run,
    totals_by_term,
)
from spsa.sentiment.terms import TermText, within_languages
from spsa.sentiment.text_reader import TextReader
from spsa.text.detection import language_codes

# A correlation under this is no bearing at all, however many reviews show it.
_WEAKEST_CORRELATION = 0.1
# Sound ratings with the usual variance (on a scale of 0 to 1) correlate with the text at about 0.6.
# Ratings are called meaningless only if they are surely under this, scaled down for less variance.
_SOUND_CORRELATION, _USUAL_VARIANCE = 0.45, 0.08
# Word scores learned from this many reviews correlate half as well as those from very many.
_HALF_TAUGHT = 300
# Trust in the learned scores rises from 0 to 1 as their correlation, less luck, covers this range.
_NO_TRUST, _FULL_TRUST = 0.1, 0.65
# Ratings made from the lists teach less than they seem to, as the lists' own words predict them.
_TRUST_IN_LISTED_RATINGS = 0.6
# A review's rating from the lists is this offset plus this slope times its polarity.
_LISTED_OFFSET, _LISTED_SLOPE = 0.4, 0.35
# What learned scores count in a sentence's rough polarity: beside a pack, and without one.
_WEIGHT_BESIDE_LISTS, _WEIGHT_ALONE = 0.8, 2.0
_HALF_SPREAD = 0.28  # the usual spread of word scores learned from half of the reviews


@dataclass
class ScoredText:
    """A shard with two rough polarities for each sentence, neither taken from its own rating."""

    rated: RatedText
    text: TermText
    languages: np.ndarray  # (D,)
    listed: np.ndarray  # (S,) the sum of the word lists' scores
    learned: np.ndarray  # (S,) the sum of scores learned from the other half of the reviews

    def by_sentence(self, per_review: np.ndarray) -> np.ndarray:
        return np.repeat(per_review, np.diff(self.text.document_offsets))


class Agreement(NamedTuple):
    """How the ratings of `n` reviews vary, and their correlations with the two polarities."""

    n: int
    variance: float
    listed: float
    learned: float

    @classmethod
    def of(cls, moments: np.ndarray) -> "Agreement":
        """From some languages' `_moments`. Each language is measured against its own means."""
        counts, sums = moments[:, 0, 0], moments[:, 0, 1:]
        products = moments[:, 1:, 1:].sum(axis=0) - sums.T @ (sums / counts.clip(1)[:, None])
        covariance = products / max(counts.sum(), 1)
        spreads = np.sqrt(covariance.diagonal().clip(1e-4))
        listed, learned = covariance[0, 1:] / (spreads[0] * spreads[1:])
        return cls(round(counts.sum()), covariance[0, 0] / _STRETCH**2, listed, learned)

    @property
    def error(self) -> float:
        """The standard error of either correlation."""
        return 1 / np.sqrt(max(self.n, 1))

    @property
    def varied(self) -> bool:
        return self.variance > 2e-6

    @property
    def backwards(self) -> bool:
        """Whether low ratings go with praise, by more than chance could explain."""
        return self.varied and self.listed < -max(3 * self.error, _WEAKEST_CORRELATION)

    def is_meaningless(self, covered: bool) -> bool:
        """Whether the text shows far less bearing on the ratings than sound ones would have."""
        shows = self.learned > 4 * self.error or self.listed > 3 * self.error
        if shows and max(self.learned, self.listed) > _WEAKEST_CORRELATION:
            return False
        sound = _SOUND_CORRELATION * min(self.variance / _USUAL_VARIANCE, 1)
        if covered:
            return self.listed + 2 * self.error < sound
        return self.learned + 2 * self.error < sound * self.n / (self.n + _HALF_TAUGHT)

    @property
    def trust(self) -> float:
        shown = (self.learned - self.error - _NO_TRUST) / (_FULL_TRUST - _NO_TRUST)
        return float(np.clip(shown, 0, 1)) * self.varied


class RatingCheck(NamedTuple):
    shards: Shards  # of ScoredText, whose ratings are the ones to learn from
    trusts: np.ndarray  # by language, from 0 to 1: how far learned word scores can be relied on
    taught: np.ndarray  # by language, whether it has ratings that differ
    ratings: str  # "given", "reversed", "listed" (made from the word lists) or "useless"


def run_backwards(read: Shards) -> bool:
    """Whether the lowest rating means the best in these shards of `ReadText`."""
    return Agreement.of(read.sum(_moments) / FIXED_POINT).backwards


def check_ratings(read_terms: Shards, reader: TextReader, has_reviews: bool) -> RatingCheck:
    """Check shards of (`ReadText`, `TermText`), and put right the ratings that would mislead."""
    shards, nothing = read_terms.map(_scored), np.zeros(len(language_codes()))
    if not has_reviews:
        return RatingCheck(shards, nothing, nothing > 0, "useless")
    term_languages, lists = reader.terms.word_languages.repeat(2), reader.lists
    shards, moments = _cross_score(shards, term_languages)
    covers = np.array([lists.covers(code) and code in reader.codes for code in language_codes()])
    covered = 2 * moments[covers, 0, 0].sum() >= moments[:, 0, 0].sum() and covers.any()
    ratings = _judge(moments, bool(covered), bool(covers.any()) or lists.has_own)
    if ratings in ("reversed", "listed"):
        if ratings == "reversed":
            shards = shards.map(_reverse_ratings)
        else:
            shards = shards.map(_rate_by_lists)
        shards, moments = _cross_score(shards, term_languages)
    agreements = [Agreement.of(own[None]) for own in moments]
    taught = np.array([found.varied and ratings != "useless" for found in agreements])
    trusts = taught * [found.trust for found in agreements]
    trusts *= _TRUST_IN_LISTED_RATINGS if ratings == "listed" else 1
    weights = taught * np.where(covers, _WEIGHT_BESIDE_LISTS * trusts, _WEIGHT_ALONE)
    return RatingCheck(shards.map(_weigh_learned, weights), trusts, taught, ratings)


def _judge(moments: np.ndarray, covered: bool, has_lists: bool) -> str:
    agreement = Agreement.of(moments)
    fallback = "listed" if has_lists else "useless"
    instead = " The word lists stand in for them." if has_lists else ""
    if not agreement.varied:
        if agreement.n > 1 and not Agreement.of(moments.sum(axis=0, keepdims=True)).varied:
            _warn(f"All {agreement.n:,} ratings are the same, so they carry no signal.{instead}")
        return fallback
    if agreement.backwards:
        _warn(
            "The ratings run against the text: reviews with lower ratings sound more pleased"
            f" (correlation {agreement.listed:.2f}). They were read in reverse, with the lowest as"
            " the best."
        )
        return "reversed"
    if agreement.is_meaningless(covered):
        _warn(
            "The ratings carry no signal: they have no bearing on what the reviews say. Check that"
            f" each rating belongs to its text.{instead}"
        )
        return fallback
    return "given"


def _warn(message: str) -> None:
    warnings.warn(message, FitWarning, stacklevel=6)


def _scored(pair: tuple[ReadText, TermText]) -> ScoredText:
    read, text = pair
    return ScoredText(read.rated, text, read.languages, read.listed, np.zeros(len(read.listed)))


def _cross_score(shards: Shards, term_languages: np.ndarray) -> tuple[Shards, np.ndarray]:
    """The shards with their learned polarities, and each language's moments."""
    sums = shards.sum(_half_counts, len(term_languages)).T / FIXED_POINT
    scores = [within_languages(_word_scores, term_languages, *sums[half::2]) for half in (0, 1)]
    shards = shards.map(_score_by_other_half, *scores)
    return shards, shards.sum(_moments) / FIXED_POINT


def _word_scores(positive: np.ndarray, total: np.ndarray) -> np.ndarray:
    return as_polarity(log_odds(positive, total), total, _HALF_SPREAD)


def spread_evenly(shard: ScoredText) -> np.ndarray:
    """(D,) a number from 0 to 1 for each review, which does not depend on how shards were cut."""
    # The golden ratio's multiples follow no pattern that a file's order might have.
    return (shard.rated.first_document + np.arange(len(shard.languages))) * 0.618033988749895 % 1


def _in_second_half(shard: ScoredText) -> np.ndarray:
    return spread_evenly(shard) > 0.5


def _half_counts(shard: ScoredText, n_terms: int) -> np.ndarray:
    """(terms, 4) the positive part of each term's count in each half, and then its whole count."""
    rated, second = np.isfinite(shard.rated.positions), _in_second_half(shard)
    positive = (graded_shares(np.nan_to_num(shard.rated.positions)) * POSITIVE_PART).sum(axis=1)
    halves = [rated & ~second, rated & second]
    offsets = shard.text.document_token_offsets
    return totals_by_term(shard.text.terms, offsets, n_terms, *(positive * halves), *halves)


def _score_by_other_half(shard: ScoredText, *scores: np.ndarray) -> ScoredText:
    first, second = totals_by_run(shard.text.terms, shard.text.sentence_offsets, *scores)
    in_second = shard.by_sentence(_in_second_half(shard))
    return replace(shard, learned=np.where(in_second, first, second))


def _weigh_learned(shard: ScoredText, weights: np.ndarray) -> ScoredText:
    return replace(shard, learned=shard.learned * shard.by_sentence(weights[shard.languages]))


def _review_polarity(rated: RatedText, per_sentence: np.ndarray) -> np.ndarray:
    """Evidence grows with the root of a review's length, and a few words prove little."""
    corpus = rated.corpus
    totals = np.bincount(corpus.sentence_documents, per_sentence, corpus.n_documents)
    return totals / np.sqrt(np.diff(corpus.document_token_offsets) + 10)


_STRETCH = 8  # Ratings are stretched so that slight differences survive the fixed point.


def _moments(shard: ScoredText | ReadText) -> np.ndarray:
    """(languages, 4, 4) in fixed point: the sums of products of 1, rating and both polarities."""
    rated = shard.rated
    polarities = shard.listed, getattr(shard, "learned", shard.listed)
    columns = [np.ones(len(shard.languages)), _STRETCH * rated.positions]
    columns += [_review_polarity(rated, values).clip(-2, 2) for values in polarities]
    used = np.isfinite(rated.positions) & (np.diff(rated.corpus.document_offsets) > 0)
    rows, languages = np.column_stack(columns)[used], shard.languages[used]
    products = fixed(rows[:, :, None] * rows[:, None, :])
    return np.array([products[languages == n].sum(axis=0) for n in range(len(language_codes()))])


def _with_ratings(shard: ScoredText, positions: np.ndarray, shares: np.ndarray) -> ScoredText:
    return replace(shard, rated=replace(shard.rated, positions=positions, stated_shares=shares))


def _reverse_ratings(shard: ScoredText) -> ScoredText:
    return _with_ratings(shard, 1 - shard.rated.positions, shard.rated.stated_shares[:, ::-1])


def _rate_by_lists(shard: ScoredText) -> ScoredText:
    polarity = _review_polarity(shard.rated, shard.listed)
    positions = (_LISTED_OFFSET + _LISTED_SLOPE * polarity).clip(0, 1)
    positions[_review_polarity(shard.rated, np.abs(shard.listed)) == 0] = np.nan
    return _with_ratings(shard, positions, np.full((len(positions), 3), np.nan))
