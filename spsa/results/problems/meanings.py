"""What English clauses mean, as sums of word vectors distilled from a sentence encoder."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from spsa.core.classes import NEGATIVE
from spsa.results.problems.words import Words
from spsa.results.scoring import Scoring
from spsa.text.vocabulary import KeyIndex, keys_of, offsets_of

VECTORS = Path(__file__).with_name("vectors.safetensors")
# Directions that an export's complaints share, such as "hotel", are shrunk by this power of their
# variance, which is measured on so many complaints at most.
_WHITENING, _MOST_MEASURED = 0.25, 8000
# A small export's variances count as if this many more clauses had pointed in all directions.
_UNSEEN_CLAUSES = 200
_MOST_USES = 500_000  # of words, that are read to learn which are nouns and how things are spelled
_AT_A_TIME = 5_000  # clauses, whose vectors then stay in the processor's cache


class Meanings:
    """Vectors of length one, or of zeros for text with no known word."""

    def __init__(self, words: Words, scoring: Scoring) -> None:
        index = words.index
        self._words, self._tokens = words, index.tokens
        # (C,) whether each clause is in the language of the vectors.
        self.is_readable = np.repeat(scoring.languages == "en", np.diff(index.clauses_by_review))
        self._rows, self._table = _look_up(scoring.corpus.vocabulary.keys, index.tokens.forms.stems)
        self._table = self._table @ self._whitening(index.clauses.labels == NEGATIVE)
        some = np.arange(0, len(words.terms), len(words.terms) // _MOST_USES + 1)
        some = some[self.is_readable[words.clauses[some]]]
        terms = words.terms[some]
        rows = self._rows[self._tokens.words[words.starts[some] + words.lengths[some] - 1]]
        shape = len(words.is_thing), len(self._table)
        self._spellings = csr_array((np.ones(len(some), np.float32), (terms, rows)), shape)
        is_noun = np.where(words.is_thing | words.is_vague, 1, -1) @ self._spellings > 0
        self._nouns = self._table * is_noun[:, None]
        self._without_nouns = self._table - self._nouns

    def of_clauses(self, clauses: np.ndarray) -> np.ndarray:
        return unit(self._counts(clauses) @ self._table)

    def of_nouns(self, clauses: np.ndarray) -> np.ndarray:
        return unit(self._counts(clauses) @ self._nouns)

    def of_predicates(self, clauses: np.ndarray) -> np.ndarray:
        """What each clause says, whatever it says it of: its meaning without the nouns."""
        return unit(self._counts(clauses) @ self._without_nouns)

    def of_things(self, terms: np.ndarray) -> np.ndarray:
        return unit(self._spellings[terms] @ self._table)

    def of_words(self, chosen: np.ndarray) -> np.ndarray:
        return self.of_runs(self._words.starts[chosen], self._words.lengths[chosen])

    def of_runs(self, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return unit(self._run_counts(starts, lengths) @ self._table)

    def vocabulary_in(self, clauses: np.ndarray) -> tuple[csr_array, np.ndarray]:
        """(known words, clauses) how often each is used in each, and the words' vectors."""
        return self._counts(clauses).T.tocsr()[1:], unit(self._table[1:])

    def word_cosines(self, directions: np.ndarray) -> np.ndarray:
        """A table for `nearest_words`, with a column for each direction."""
        return unit(self._table) @ directions.T

    def nearest_words(
        self, clauses: np.ndarray, table: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        """For each clause, the highest cosine that any of its words has in its column."""
        counts = self._counts(clauses)
        cosines = table[counts.indices, np.repeat(columns, np.diff(counts.indptr))]
        return np.maximum.reduceat(cosines, counts.indptr[:-1])

    def _counts(self, clauses: np.ndarray) -> csr_array:
        starts = self._tokens.by_clause[clauses]
        return self._run_counts(starts, self._tokens.by_clause[clauses + 1] - starts)

    def _run_counts(self, starts: np.ndarray, lengths: np.ndarray) -> csr_array:
        """(runs, rows of the table) how often each run of tokens has each word."""
        rows = self._rows[self._tokens.words[places_in(starts, lengths)]]
        shape = len(starts), len(self._table)
        return csr_array((np.ones(len(rows), np.float32), rows, offsets_of(lengths)), shape)

    def _whitening(self, is_complaint: np.ndarray) -> np.ndarray:
        vectors = self.of_clauses(
            evenly(np.flatnonzero(is_complaint & self.is_readable), _MOST_MEASURED)
        )
        variances, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
        return (axes * (variances + _UNSEEN_CLAUSES / len(axes)) ** -_WHITENING).astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors * (1 / np.maximum(lengths, np.float32(1e-9)))[..., None]


def directions(
    parts: list[np.ndarray], vectors_of: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """(parts, width) the mean direction of each part's vectors."""
    firsts = offsets_of(list(map(len, parts)))[:-1]
    return unit(np.add.reduceat(vectors_of(np.concatenate(parts)), firsts))


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many of the rows, at even steps."""
    return rows[:: len(rows) // most + 1]


def places_in(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The places that these runs cover, one run after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def in_blocks(clauses: np.ndarray) -> list[np.ndarray]:
    return np.array_split(clauses, len(clauses) // _AT_A_TIME + 1)


def _look_up(keys: np.ndarray, stems: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's row in a table of vectors, and the table, whose row 0 is for unknown words."""
    shipped = _shipped()
    known = KeyIndex(shipped["keys"])
    found = known.find(keys)
    unknown = np.flatnonzero(found < 0)
    found[unknown] = known.find(keys_of([stems[word] for word in unknown.tolist()]))
    used, places = np.unique(shipped["rows"][found[found >= 0]], return_inverse=True)
    rows = np.zeros(len(keys), np.int32)
    rows[found >= 0] = 1 + places
    return rows, np.pad(shipped["levels"][used] * shipped["steps"][used, None], ((1, 0), (0, 0)))


@cache
def _shipped() -> dict[str, np.ndarray]:
    """The hashes of words and stems, the row of each, and the rows as integers with their steps."""
    return load_file(VECTORS)
