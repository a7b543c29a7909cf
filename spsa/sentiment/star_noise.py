"""How noisy each star level is, and what the sentences of the reviews then say about their words.

A five-star review holds neutral and even negative sentences. EM finds how many, starting from each
sentence's rough polarity, and so gives every sentence a soft label of its own.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from spsa.core.shards import FIXED_POINT, Shards
from spsa.sentiment.rating_check import ScoredText
from spsa.sentiment.term_sums import as_trait, excess, totals_by_term
from spsa.sentiment.terms import within_languages

_MOST_LEVELS = 21  # Ratings with more distinct values are rounded to tenths of the scale.
_POLARITIES = np.linspace(-4, 4, 129)  # EM runs on a histogram, so the reviews are read only once.
_EM_STEPS = 20
# The spreads that the three traits have in ordinary reviews, which the head's weights expect.
_USUAL_SPREADS = (0.035, 0.04, 0.015)
_SMOOTHING = 20  # A term's trait is half trusted once the term has been seen this often.
# A sentence's first class scores: its rough polarity times the slopes, plus a lean to neutral.
_SLOPES, _LEAN = np.array([-2.6, 0, 2.6]), np.array([0, 1.0, 0])


class StarNoise(NamedTuple):
    levels: np.ndarray  # (L,) ratings from 0 to 1
    shares: np.ndarray  # (L, 3) P(a sentence's class | its review's rating)
    traits: np.ndarray  # (terms, 3) how neutral, late in the review and terse their sentences are


def learn_star_noise(shards: Shards, term_languages: np.ndarray) -> StarNoise:
    n_terms = len(term_languages)
    levels = np.unique(np.concatenate(shards.collect(_distinct_ratings)))
    if not 0 < len(levels) <= _MOST_LEVELS:
        levels = np.linspace(0, 1, 11)
    histogram = shards.sum(_histogram, levels).reshape(len(levels), -1, 1)

    scores = np.outer(_POLARITIES, _SLOPES) + _LEAN
    by_text = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    soft_labels = np.broadcast_to(by_text, (len(levels), *by_text.shape))
    for _ in range(_EM_STEPS):
        counts = (histogram * soft_labels).sum(axis=1) + 1
        soft_labels = by_text * (counts / counts.sum(axis=0))[:, None]
        soft_labels = soft_labels / soft_labels.sum(axis=2, keepdims=True)

    neutral = soft_labels[..., 1].reshape(-1)
    seen, *sums = shards.sum(_sentence_totals, levels, neutral, n_terms).T / FIXED_POINT
    traits = np.column_stack(
        [
            within_languages(partial(_trait, usual=usual), term_languages, total, seen)
            for total, usual in zip(sums, _USUAL_SPREADS, strict=True)
        ]
    )
    used = histogram.any(axis=(1, 2))
    return StarNoise(levels[used], (counts / counts.sum(axis=1, keepdims=True))[used], traits)


def _trait(total: np.ndarray, seen: np.ndarray, usual: float) -> np.ndarray:
    return as_trait(excess(total, seen, _SMOOTHING), seen, usual)


def _distinct_ratings(shard: ScoredText) -> np.ndarray:
    positions = shard.rated.positions
    return np.unique(positions[np.isfinite(positions)].round(9))[: _MOST_LEVELS + 1]


def _cells(shard: ScoredText, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's cell in the histogram, and whether its review is rated."""
    positions = shard.rated.positions
    level = shard.by_sentence(np.searchsorted((levels[1:] + levels[:-1]) / 2, positions))
    polarity = (shard.listed + shard.learned) / np.sqrt(np.diff(shard.text.sentence_offsets) + 2)
    step = _POLARITIES[1] - _POLARITIES[0]
    column = np.rint((polarity - _POLARITIES[0]) / step).clip(0, len(_POLARITIES) - 1).astype(int)
    return level * len(_POLARITIES) + column, shard.by_sentence(np.isfinite(positions))


def _histogram(shard: ScoredText, levels: np.ndarray) -> np.ndarray:
    cells, rated = _cells(shard, levels)
    return np.bincount(cells[rated], minlength=len(levels) * len(_POLARITIES))


def _sentence_totals(
    shard: ScoredText, levels: np.ndarray, neutral: np.ndarray, n_terms: int
) -> np.ndarray:
    cells, rated = _cells(shard, levels)
    text = shard.text
    place = np.arange(len(cells)) - shard.by_sentence(text.document_offsets[:-1])
    late = (place + 0.5) / shard.by_sentence(np.diff(text.document_offsets))
    terse = 1 / np.sqrt(np.diff(text.sentence_offsets) + 2)
    values = (rated, rated * neutral[cells], rated * late, rated * terse)
    return totals_by_term(text.terms, text.sentence_offsets, n_terms, *values)
