"""Per-term statistics: summing them over a shard, and turning sums into scores."""

import numpy as np

from spsa.core.shards import fixed
from spsa_kernels.sentiment.terms import add_to_terms, sum_by_run

# How much of a class's count speaks for the positive side. Middling reviews lean negative.
POSITIVE_PART = np.array([0.0, 0.3, 1.0])
_SMOOTHING = 6.0  # Each term is taken to have been seen this often more, in text of every kind.


def totals_by_term(
    terms: np.ndarray, offsets: np.ndarray, n_terms: int, *per_run: np.ndarray
) -> np.ndarray:
    """(terms, 4) in fixed point: up to four values of each run, added once per token in it."""
    sums = np.zeros((n_terms, 4), np.int64)
    add_to_terms(terms, offsets, fixed(_four_columns(per_run, np.float64)), sums)
    return sums


def totals_by_run(
    terms: np.ndarray, offsets: np.ndarray, *per_term: np.ndarray
) -> list[np.ndarray]:
    """Up to four values of each term, added up over each run."""
    sums = sum_by_run(terms, offsets, _four_columns(per_term, np.float32))
    return [column.astype(np.float64) for column in sums.T[: len(per_term)]]


def log_odds(positive: np.ndarray, total: np.ndarray) -> np.ndarray:
    """How much more each term leans positive than text at large, shrunk for rare terms."""
    if not total.any():
        return np.zeros(len(total))
    share = np.clip(positive.sum() / total.sum(), 1e-3, 1 - 1e-3)
    return np.log((positive / share + _SMOOTHING) / ((total - positive) / (1 - share) + _SMOOTHING))


def excess(sums: np.ndarray, counts: np.ndarray, smoothing: float) -> np.ndarray:
    """How far each term's mean lies above the overall mean, shrunk for rare terms."""
    return (sums - counts * sums.sum() / max(counts.sum(), 1)) / (counts + smoothing)


def as_polarity(scores: np.ndarray, counts: np.ndarray, usual_spread: float) -> np.ndarray:
    """Scores in the head's units. Skewed ratings shift and flatten them, which is undone."""
    # Half of the mean is a bias of the logarithm; the other half is that such text is positive.
    scores = np.where(counts > 0, scores - (counts * scores).sum() / max(2 * counts.sum(), 1), 0)
    return scores / (3 * np.clip(_spread(scores, counts), usual_spread / 3, usual_spread))


def as_trait(scores: np.ndarray, counts: np.ndarray, usual_spread: float) -> np.ndarray:
    """Scores in the head's units. Formulaic text inflates them, and that is taken back."""
    return scores / (3 * max(_spread(scores, counts), usual_spread))


def _spread(scores: np.ndarray, counts: np.ndarray) -> float:
    return np.sqrt((counts * scores**2).sum() / max(counts.sum(), 1))


def _four_columns(columns: tuple[np.ndarray, ...], dtype: type) -> np.ndarray:
    table: np.ndarray = np.zeros((len(columns[0]), 4), dtype)
    for place, column in enumerate(columns):
        table[:, place] = column
    return table
