"""What an export says besides its words: liked and disliked columns, and its scale's direction."""

import numpy as np

from spsa.core.classes import Scores
from spsa.sentiment.rated_text import local_shards
from spsa.sentiment.rating_check import run_backwards
from spsa.sentiment.reading import read_shards
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.word_lists import WordLists

# How likely a negative, a neutral and a positive passage is to stand in a disliked column, in no
# such column, and in a liked one. Wording must give odds of 25 to 1 to overrule its column.
_SIDE_LIKELIHOODS = np.array([[1.0, 0.1, 0.04], [1.0, 1.0, 1.0], [0.04, 0.1, 1.0]])
# This many reviews show the direction of a scale beyond doubt, in a few hundredths of a second.
_REVIEWS_TO_SHOW_DIRECTION = 2000


def with_side_prior(scores: Scores, sides: np.ndarray) -> Scores:
    """Any scorer's results, given each passage's side: -1 disliked, 1 liked, or 0 for neither.

    The side is evidence in itself, so "Parking" under "disliked" is negative.
    """
    sides = np.asarray(sides, np.int64)
    wording = np.where(scores.evidence[:, None], scores.probabilities, 1.0)
    joint = wording * _SIDE_LIKELIHOODS[sides + 1]
    joint /= joint.sum(axis=1, keepdims=True)
    sided = sides != 0
    return Scores(np.where(sided[:, None], joint, scores.probabilities), scores.evidence | sided)


def ratings_run_backwards(reviews: Reviews, language: str | None = None) -> bool:
    """Whether the lowest rating means the best, by the rule that a fit applies."""
    positions = reviews.positions()
    rated = np.flatnonzero(np.isfinite(positions))
    if not len(rated):
        return False
    rows = rated[:: -(-len(rated) // _REVIEWS_TO_SHOW_DIRECTION)]
    sample = Reviews([reviews.texts[row] for row in rows], positions[rows], scale=(0, 1))
    shards = local_shards([sample.rated_text(Settings(n_jobs=1))], 1)
    return run_backwards(read_shards(shards, WordLists(True, True), language)[0])
