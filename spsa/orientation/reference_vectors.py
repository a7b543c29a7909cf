"""Kim and Shin's method: a reference vector for each side, which is the mean of its point words.

Point words are the adjectives and adverbs of common phrases (see `phrases.py`).
"""

import numpy as np

from spsa.core.errors import InputError
from spsa.core.vectors import unit_rows
from spsa.orientation.model import OrientationModel
from spsa.orientation.word_vectors import WordVectors, principal_axes


def fit_reference_vectors(
    space: WordVectors,
    counts: np.ndarray,
    points: np.ndarray,
    seeds: np.ndarray,
    ratings: np.ndarray,
) -> OrientationModel:
    """Split the rows `points` by their ratings or, if no word is rated, by their first axis.

    `seeds` and `ratings` give a value for some words of the space and NaN for the others.
    """
    rated = np.isfinite(ratings).any()
    if rated:
        points = points[np.nan_to_num(ratings[points]) != 0]
    if len(points) < 2:
        raise InputError(
            f"Fewer than two point words have a vector{' and a rating' if rated else ''}."
            " Lower `cutoff`, or give more `point_texts`; the built-in tagger reads English."
        )
    vectors = space.vectors[points]
    coordinates = principal_axes(vectors)
    upper = (ratings[points] if rated else coordinates[:, 0]) > 0
    if upper.all() or not upper.any():
        raise InputError("All the point words fall on one side. Lower `cutoff` to get more.")
    references = unit_rows(np.array([vectors[upper].mean(axis=0), vectors[~upper].mean(axis=0)]))
    # The paper's Equation 2 says distance, but only similarity makes positive words positive.
    scores = (unit_rows(space.vectors) @ (references[0] - references[1])).astype(np.float64)
    if not rated and np.nansum(scores * seeds) < 0:
        scores, coordinates = -scores, -coordinates
    return OrientationModel(
        space.vocabulary, np.stack([scores, -scores], 1), counts, points, coordinates
    )
