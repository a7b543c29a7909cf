"""Reviews whose words say the opposite of their rating."""

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.index import NO_EVIDENCE, Sentences
from spsa.results.shares import votes_of

# A review contradicts its stars only if the model is this sure of the opposite.
_LEAST_PROBABILITY = 0.7


def sentence_shares(sentences: Sentences) -> np.ndarray:
    """(R, 3) how each review's sentences divide; zeros if none has evidence."""
    n_reviews = len(sentences.by_review) - 1
    return votes_of(sentences.reviews, sentences.labels, n_reviews)[:, :NO_EVIDENCE]


def find_contradictions(
    probabilities: np.ndarray, sentences: Sentences, rating_classes: np.ndarray
) -> np.ndarray:
    """(R,) whether both the review as a whole and most of its sentences oppose its rating."""
    shares, found = sentence_shares(sentences), np.zeros(len(probabilities), bool)
    for stars, text in [(NEGATIVE, POSITIVE), (POSITIVE, NEGATIVE)]:
        found |= (
            (rating_classes == stars)
            & (probabilities[:, text] >= _LEAST_PROBABILITY)
            & (shares[:, text] > shares[:, stars])
        )
    return found
