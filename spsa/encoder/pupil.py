"""What the fast model learns from the encoder, where there is too much text to put all to it.

The pupil stands in for the encoder. It remembers the logits of the wordings that the encoder read.
For any other it predicts them, by a ridge regression on the words, the pairs of words and the fast
model's own scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from spsa.core.ragged import members
from spsa.text.corpus import Corpus
from spsa.text.vocabulary import KeyIndex

_PENALTY = 1.0  # of the ridge regression, whose rows of terms have length one
_LEAST_COUNT = 2  # a term seen once would only remember its sentence
_PAIR_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that pairs get keys as distinct as words'
_PIECE = 50_000  # passages whose terms are in memory at once


@dataclass(eq=False)
class Pupil:
    wording_keys: np.ndarray  # (W,) uint64, of the wordings that the encoder read
    wording_logits: np.ndarray  # (W, 3)
    term_keys: np.ndarray  # (T,) uint64
    weights: np.ndarray  # (T + 4, 3): the terms, the fast model's three scores, and a bias

    @classmethod
    def learn(
        cls,
        wordings: Sequence[str],
        corpus: Corpus,
        rows: np.ndarray,
        fast: np.ndarray,
        logits: np.ndarray,
    ) -> "Pupil":
        """From distinct wordings, which are those `rows` of the corpus, and both models' logits."""
        from scipy.sparse.linalg import lsqr

        keys, counts = np.unique(_terms(corpus, rows)[1], return_counts=True)
        index = KeyIndex(keys[counts >= _LEAST_COUNT])
        design = _design(index, corpus, rows, fast)
        weights = np.column_stack(
            [lsqr(design, one, _PENALTY**0.5, atol=1e-5, btol=1e-5)[0] for one in logits.T]
        )
        return cls(_keys(wordings), logits.astype("f4"), index.keys, weights.astype("f4"))

    def logits(
        self, wordings: Sequence[str], corpus: Corpus, rows: np.ndarray, fast: np.ndarray
    ) -> np.ndarray:
        """(n, 3), with NaN for a passage in which the pupil knows no term."""
        known_wordings, known_terms = self._indexes
        logits = np.empty((len(rows), 3))
        for start in range(0, len(rows), _PIECE):
            piece = slice(start, start + _PIECE)
            design = _design(known_terms, corpus, rows[piece], fast[piece])
            has_terms = np.diff(design[:, : len(self.term_keys)].indptr) > 0
            logits[piece] = np.where(has_terms[:, None], design @ self.weights, np.nan)
        places = known_wordings.find(_keys(wordings))
        logits[places >= 0] = self.wording_logits[places[places >= 0]]
        return logits

    @cached_property
    def _indexes(self) -> tuple[KeyIndex, KeyIndex]:
        return KeyIndex(self.wording_keys), KeyIndex(self.term_keys)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def _keys(wordings: Sequence[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(one.encode()) for one in wordings], np.uint64)


def _terms(corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every word and pair of neighbours in these documents, its place in `rows` and its key."""
    offsets = corpus.document_token_offsets
    keys = corpus.vocabulary.keys[corpus.tokens[members(offsets, rows)]]
    places = np.repeat(np.arange(len(rows)), offsets[rows + 1] - offsets[rows])
    inside = places[1:] == places[:-1]
    pairs = (keys[:-1] * _PAIR_MIXER + keys[1:])[inside]
    return np.concatenate([places, places[1:][inside]]), np.concatenate([keys, pairs])


def _design(index: KeyIndex, corpus: Corpus, rows: np.ndarray, fast: np.ndarray) -> Any:
    from scipy import sparse

    places, keys = _terms(corpus, rows)
    columns = index.find(keys)
    values = np.bincount(places)[places] ** -0.5
    known = columns >= 0
    shape = len(rows), len(index.keys)
    terms = sparse.csr_array((values[known], (places[known], columns[known])), shape)
    dense = sparse.csr_array(np.column_stack([fast, np.ones(len(rows))]))
    return sparse.hstack([terms, dense], "csr")
