"""What an export says besides its words: liked and disliked columns, and its scale's direction."""

import numpy as np

from spsa.core.classes import Scores
from spsa.sentiment.listed_words import bind_lists
from spsa.sentiment.rated_text import local_shards
from spsa.sentiment.rating_check import agreement_with_lists
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.terms import learn_terms
from spsa.sentiment.word_lists import compile_word_lists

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


def ratings_run_backwards(reviews: Reviews) -> bool:
    """Whether the lowest rating means the best, by the rule that a fit applies."""
    positions = reviews.positions()
    rated = np.flatnonzero(np.isfinite(positions))
    if not len(rated):
        return False
    rows = rated[:: -(-len(rated) // _REVIEWS_TO_SHOW_DIRECTION)]
    sample = Reviews([reviews.texts[row] for row in rows], positions[rows], scale=(0, 1))
    settings, lists = Settings(n_jobs=1, bigrams=False), compile_word_lists(True)
    shards = local_shards([sample.rated_text(settings)], 1)
    terms, texts = learn_terms(shards, lists.entries.vocabulary, settings)
    listed = bind_lists(lists, terms.vocabulary, True)
    return agreement_with_lists(shards.zip(texts), listed).backwards
