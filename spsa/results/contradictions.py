"""Reviews whose words say the opposite of their rating."""

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.index import NO_EVIDENCE, Index
from spsa.results.shares import votes_of

# A review contradicts its stars only if the model is this sure of the opposite.
_LEAST_PROBABILITY = 0.7


def sentence_shares(index: Index) -> np.ndarray:
    """(R, 3) how each review's sentences divide; zeros if none has evidence."""
    sentences = index.sentences
    return votes_of(sentences.reviews, sentences.labels, len(index.reviews))[:, :NO_EVIDENCE]


def find_contradictions(index: Index, rating_classes: np.ndarray) -> np.ndarray:
    """(R,) whether both the review as a whole and most of its sentences oppose its rating."""
    shares, found = sentence_shares(index), np.zeros(len(index.reviews), bool)
    for stars, text in [(NEGATIVE, POSITIVE), (POSITIVE, NEGATIVE)]:
        found |= (
            (rating_classes == stars)
            & (index.reviews.probabilities[:, text] >= _LEAST_PROBABILITY)
            & (shares[:, text] > shares[:, stars])
        )
    return found
