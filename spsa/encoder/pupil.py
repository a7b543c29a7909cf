"""What the fast model learns from the encoder, where there is too much text to put all to it.

The pupil predicts the encoder's logits, by a ridge regression on a passage's words, its pairs of
words and the fast model's own scores. Its lessons are sentences that the encoder has read. The
encoder also reads the commonest words one by one, so a word that is in no lesson gets a weight too.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import xxhash
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import softmax

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import members
from spsa.text.corpus import Corpus, cut_rows
from spsa.text.vocabulary import KeyIndex, offsets_of
from spsa_kernels.text.codes import WORD

_PENALTY = 1.0  # of the ridge regression, whose rows of words have length one
_PAIR_VALUE = 0.7  # of a pair of words, where a word has 1
_PAIR_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that pairs get keys as distinct as words'
_PIECE_TOKENS = 200_000  # whose terms are in memory at once


class Lessons(NamedTuple):
    """What the encoder said of some sentences, and of some words alone."""

    wordings: list[str]  # of the sentences
    rows: np.ndarray  # the sentences' places in their corpus
    logits: np.ndarray  # (sentences, 3)
    word_keys: np.ndarray
    word_logits: np.ndarray  # (words, 3)


@dataclass(eq=False)
class Pupil:
    lesson_keys: np.ndarray  # uint64, of the lessons' wordings
    term_keys: np.ndarray  # (T,) uint64
    weights: np.ndarray  # (T + 8, 3): the terms, and then the columns of `_overall`
    # (4, 3) from the regression's logits, and a one, to the pupil's. Only labels change it.
    head: np.ndarray = field(default_factory=lambda: np.eye(4, 3))

    @classmethod
    def learn(cls, lessons: Lessons, corpus: Corpus, fast: np.ndarray) -> "Pupil":
        """`fast` holds the fast model's logits for all the corpus's documents."""
        rows, said = lessons.rows, lessons.word_logits
        index = KeyIndex(np.union1d(_terms(corpus, rows).keys, lessons.word_keys))
        design = _design(index, corpus, rows, fast[rows])[0]
        # What the encoder says of each word alone is summed into a few more columns.
        traits = np.zeros((design.shape[1], 5))
        strengths = np.abs(said[:, POSITIVE] - said[:, NEGATIVE]) / 2
        traits[index.find(lessons.word_keys)] = np.c_[said, strengths, np.ones(len(said))]
        wider = sparse.hstack([design, sparse.csr_array(design @ traits)], "csr")
        solved = np.column_stack(
            [lsqr(wider, one, _PENALTY**0.5, atol=1e-5, btol=1e-5)[0] for one in lessons.logits.T]
        )
        weights = solved[: len(traits)] + traits @ solved[len(traits) :]
        return cls(wording_keys(lessons.wordings), index.keys, weights.astype(np.float32))

    def features(self, corpus: Corpus, rows: np.ndarray, fast: np.ndarray) -> np.ndarray:
        """(n, 4) what goes into the head. NaN for a passage in which the pupil knows no word."""
        features = np.ones((len(rows), 4))
        lengths = np.diff(corpus.document_token_offsets)[rows]
        for start, stop in cut_rows(offsets_of(lengths), _PIECE_TOKENS, 1):
            some = rows[start:stop]
            design, has_words = _design(self._index, corpus, some, fast[some])
            features[start:stop, :3] = np.where(has_words[:, None], design @ self.weights, np.nan)
        return features

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.term_keys)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {one.name: getattr(self, one.name) for one in fields(self)}


def wording_keys(wordings: Iterable[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(one.encode()) for one in wordings], np.uint64)


class _Terms(NamedTuple):
    """Every token, and then every pair of neighbours, in some documents."""

    places: np.ndarray  # which of the documents holds it
    keys: np.ndarray
    values: np.ndarray
    is_word: np.ndarray


def _terms(corpus: Corpus, rows: np.ndarray) -> _Terms:
    offsets = corpus.document_token_offsets
    tokens, lengths = corpus.tokens[members(offsets, rows)], offsets[rows + 1] - offsets[rows]
    keys, places = corpus.vocabulary.keys[tokens], np.repeat(np.arange(len(rows)), lengths)
    values, seconds = lengths[places] ** -0.5, np.flatnonzero(places[1:] == places[:-1]) + 1
    return _Terms(
        np.append(places, places[seconds]),
        np.append(keys, keys[seconds - 1] * _PAIR_MIXER + keys[seconds]),
        np.append(values, _PAIR_VALUE * values[seconds]),
        np.append(corpus.vocabulary.kinds[tokens] == WORD, np.zeros(len(seconds), bool)),
    )


def _design(
    index: KeyIndex, corpus: Corpus, rows: np.ndarray, fast: np.ndarray
) -> tuple[Any, np.ndarray]:
    """The regression's rows, and for each whether the index holds one of its words."""
    places, keys, values, is_word = _terms(corpus, rows)
    columns = index.find(keys)
    known = columns >= 0
    shape = len(rows), len(index.keys)
    terms = sparse.csr_array((values[known], (places[known], columns[known])), shape)
    overall = sparse.csr_array(_overall(fast, np.bincount(places, minlength=len(rows))))
    has_words = np.bincount(places[known & is_word], minlength=len(rows)) > 0
    return sparse.hstack([terms, overall], "csr"), has_words


def _overall(fast: np.ndarray, n_terms: np.ndarray) -> np.ndarray:
    """The fast model's logits and probabilities, the passage's brevity, and a one."""
    return np.c_[fast, softmax(fast, axis=1), 3 / np.sqrt(n_terms + 1), np.ones(len(fast))]
