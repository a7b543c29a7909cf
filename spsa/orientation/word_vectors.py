"""Word vectors, whatever made them, and the sequence of words that a trainer reads."""

from typing import NamedTuple

import numpy as np

from spsa.core.vectors import unit_rows
from spsa.orientation.words import CommonWords
from spsa.text.corpus import Corpus
from spsa.text.vocabulary import Vocabulary


class WordVectors(NamedTuple):
    """One vector for each token of a vocabulary."""

    vocabulary: Vocabulary
    vectors: np.ndarray  # (V, dimensions) float32


class WordSequence(NamedTuple):
    """A corpus without its punctuation and rare words."""

    words: CommonWords
    rows: np.ndarray  # (N,) int32
    offsets: np.ndarray  # (D + 1,) int64, one run per document


def word_sequence(corpus: Corpus, words: CommonWords) -> WordSequence:
    rows = words.row_of[corpus.tokens]
    offsets = corpus.document_token_offsets
    offsets = offsets - np.searchsorted(np.flatnonzero(rows < 0), offsets)
    return WordSequence(words, rows[rows >= 0], offsets)


def principal_axes(vectors: np.ndarray) -> np.ndarray:
    """(K, 2) the PCA of the K x K matrix of cosine distances between vectors.

    With unit vectors U = QR that matrix is 1 - U R'Q', so the PCA of U R' gives the same
    coordinates without building it.
    """
    unit = unit_rows(vectors.astype(np.float64))
    centred = (unit - unit.mean(axis=0)) @ np.asarray(np.linalg.qr(unit, mode="r")).T
    left, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    axes = (left * lengths)[:, :2]
    return np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))
