"""Per-term statistics: summing them over a shard, and turning sums into scores."""

import numpy as np

from spsa.shards import fixed
from spsa_kernels.sentiment.terms import add_to_terms, sum_by_run

# How much of a class's count speaks for the positive side. Middling reviews lean negative.
POSITIVE_PART = np.array([0.0, 0.3, 1.0])
_SMOOTHING = 6.0


def totals_by_term(
    terms: np.ndarray, offsets: np.ndarray, n_terms: int, *per_run: np.ndarray
) -> np.ndarray:
    """(terms, 4) in fixed point: up to four values of each run, added once per token in it."""
    sums = np.zeros((n_terms, 4), np.int64)
    add_to_terms(terms, offsets, fixed(_four_columns(per_run, np.float64)), sums)
    return sums


def totals_by_run(terms: np.ndarray, offsets: np.ndarray, *per_term: np.ndarray) -> np.ndarray:
    """(values, runs): up to four values of each term, added up over each run."""
    sums = sum_by_run(terms, offsets, _four_columns(per_term, np.float32))
    return sums.T[: len(per_term)].astype(np.float64)


def log_odds(positive: np.ndarray, total: np.ndarray) -> np.ndarray:
    """How much more each term leans positive than text at large, shrunk for rare terms."""
    if not total.any():
        return np.zeros(len(total))
    share = positive.sum() / total.sum()
    return np.log((positive / share + _SMOOTHING) / ((total - positive) / (1 - share) + _SMOOTHING))


def excess(sums: np.ndarray, counts: np.ndarray, smoothing: float) -> np.ndarray:
    """How far each term's mean lies above the overall mean, shrunk for rare terms."""
    return (sums - counts * sums.sum() / max(counts.sum(), 1)) / (counts + smoothing)


def standardised(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Scores at a spread of a third per token, so that one head serves every domain."""
    spread = np.sqrt((counts * scores**2).sum() / max(counts.sum(), 1))
    return scores / (3 * spread) if spread > 1e-4 else np.zeros(len(scores))


def _four_columns(columns: tuple[np.ndarray, ...], dtype: type) -> np.ndarray:
    table: np.ndarray = np.zeros((len(columns[0]), 4), dtype)
    for place, column in enumerate(columns):
        table[:, place] = column
    return table
