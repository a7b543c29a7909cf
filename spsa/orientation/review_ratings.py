"""What the reviews' own ratings add to the default method: a side for each text, and seeds."""

import numpy as np

from spsa.orientation.evidence import WordEvidence, quantile_ranks
from spsa.orientation.word_sets import WordSets

_FEWEST_RATINGS = 30
# Words learned from half of the ratings must predict the other half by this many standard errors.
_STANDARD_ERRORS = 3
_SEEDS = 10  # for each side


def rated_positivity(sets: WordSets, review_ratings: np.ndarray | None) -> np.ndarray | None:
    """(T,) from 0 to 1 by each text's rating, or NaN. None unless ratings follow the words."""
    if review_ratings is None:
        return None
    ratings = review_ratings[sets.documents]
    rated = np.isfinite(ratings)
    if rated.sum() < _FEWEST_RATINGS or not np.ptp(ratings[rated]):
        return None
    positivity = np.full(len(ratings), np.nan)
    ranks = quantile_ranks(ratings[rated])
    positivity[rated] = (ranks - ranks.min()) / np.ptp(ranks)
    # Pieces of one review must fall on the same side, or they would predict each other.
    held_out = rated & (np.random.default_rng(0).random(len(review_ratings)) < 0.5)[sets.documents]
    guesses = sets.mean(sets.log_odds(_filled(np.where(held_out, np.nan, positivity))))[held_out]
    if not (len(guesses) and np.ptp(guesses) and np.ptp(positivity[held_out])):
        return None
    correlation = np.corrcoef(guesses, positivity[held_out])[0, 1]
    return positivity if correlation > _STANDARD_ERRORS / len(guesses) ** 0.5 else None


def seeds_from_ratings(evidence: WordEvidence, positivity: np.ndarray) -> np.ndarray:
    """(V,) 1 or -1 for the words that go most with high or low ratings, and NaN for the rest."""
    log_odds = evidence.sets.log_odds(_filled(positivity))[: evidence.n_words]
    low, high = evidence.strongest(log_odds * evidence.evenness**4, _SEEDS)
    seeds = np.full(evidence.n_words, np.nan)
    seeds[low], seeds[high] = -1, 1
    return seeds


def _filled(positivity: np.ndarray) -> np.ndarray:
    """A text without a rating leans neither way."""
    known = positivity[np.isfinite(positivity)]
    return np.nan_to_num(positivity, nan=known.mean() if len(known) else 0.5)
