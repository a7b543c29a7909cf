"""Word weights learned from liked and disliked parts, which are free labels in the export's domain.

A logistic regression tells liked sentences from disliked ones, starting from what the word lists
and the ratings already say. It has no neutral examples, so it leaves the neutral score alone.
"""

import numpy as np

from spsa.core.shards import FIXED_POINT, Shards, fixed
from spsa.sentiment.rating_check import ScoredText
from spsa.sentiment.term_sums import totals_by_run, totals_by_term

_PRECISION = 0.2  # of the Gaussian prior that keeps a rare word's weight near zero
_MOST_STEPS = 25


def learn_side_weights(shards: Shards, n_terms: int) -> np.ndarray:
    """(terms,) what each term adds to the log odds of liked against disliked."""
    disliked, liked, sightings = shards.sum(_side_counts, n_terms)
    if not (disliked and liked):
        return np.zeros(n_terms)
    from scipy.optimize import minimize

    # Both sides count the same, or every common word would lean to the wordier one.
    balance = (disliked + liked) / 2 * np.array([1 / disliked, 0, 1 / liked])
    # In units of the curvature, so that common and rare words converge together.
    units = (0.02 * sightings / FIXED_POINT + _PRECISION) ** -0.5

    def loss_and_gradient(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * units
        loss, gradient = shards.sum(_misfit, weights, balance)
        pull = _PRECISION * weights
        return loss / FIXED_POINT + pull @ weights / 2, (gradient / FIXED_POINT + pull) * units

    start, options = np.zeros(n_terms), {"maxfun": _MOST_STEPS, "ftol": 1e-4}
    return (
        units * minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
    )


def _side_counts(shard: ScoredText, n_terms: int) -> tuple[int, int, np.ndarray]:
    sides, text = shard.rated.sides, shard.text
    sightings = totals_by_term(text.terms, text.sentence_offsets, n_terms, sides != 0)[:, 0]
    return int((sides < 0).sum()), int((sides > 0).sum()), sightings


def _misfit(shard: ScoredText, weights: np.ndarray, balance: np.ndarray) -> tuple[int, np.ndarray]:
    """The log loss and its gradient, in fixed point."""
    sides, text = shard.rated.sides, shard.text
    scale = 1 / np.sqrt(np.diff(text.sentence_offsets) + 3)
    (total,) = totals_by_run(text.terms, text.sentence_offsets, weights)
    margin = sides * scale * (total + shard.listed + shard.learned)
    losses, counted = np.logaddexp(0, -margin), balance[sides + 1]
    slopes = counted * sides * scale * np.expm1(-losses)
    gradient = totals_by_term(text.terms, text.sentence_offsets, len(weights), slopes)[:, 0]
    return fixed(counted * losses).sum(), gradient
