"""What English clauses mean, as sums of word vectors distilled from a sentence encoder."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from spsa.core.classes import NEGATIVE
from spsa.core.vectors import unit_rows
from spsa.results.problems.word_vectors import vectors_in
from spsa.results.problems.words import Words
from spsa.results.scoring import Scoring
from spsa.text.vocabulary import offsets_of

# Directions that an export's complaints share, such as "hotel", are shrunk by this power of their
# variance, which is measured on so many complaints at most.
_WHITENING, _MOST_MEASURED = 0.25, 8000
# A small export's variances count as if this many more clauses had pointed in all directions.
_UNSEEN_CLAUSES = 200
_WIDTH = 128  # A vector's first numbers tell the most, and are enough here.
_MOST_USES = 500_000  # of words, that are read to learn how things are spelled


class Meanings:
    """Vectors of length one, or of zeros for text with no known word."""

    def __init__(self, words: Words, scoring: Scoring, rows: np.ndarray) -> None:
        """`rows` is the vocabulary's `vector_rows`."""
        index = words.index
        self.words, self._tokens = words, index.tokens
        # (C,) whether each clause is in the language of the vectors.
        self.is_readable = np.repeat(scoring.languages == "en", np.diff(index.clauses_by_review))
        self._rows, self._table = _look_up(rows)
        self._table = self._table @ self._whitening(index.clauses.labels == NEGATIVE)
        some = np.arange(0, len(words.terms), len(words.terms) // _MOST_USES + 1)
        some = some[self.is_readable[words.clauses[some]]]
        terms = words.terms[some]
        rows = self._rows[self._tokens.words[words.starts[some] + words.lengths[some] - 1]]
        shape = len(words.is_thing), len(self._table)
        self._spellings = csr_array((np.ones(len(some), np.float32), (terms, rows)), shape)

    def of_clauses(self, clauses: np.ndarray) -> np.ndarray:
        return unit_rows(self._counts(clauses) @ self._table)

    def of_things(self, terms: np.ndarray) -> np.ndarray:
        return unit_rows(self._spellings[terms] @ self._table)

    def of_runs(self, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return unit_rows(self._run_counts(starts, lengths) @ self._table)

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


def directions(
    parts: list[np.ndarray], vectors_of: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """(parts, width) the mean direction of each part's vectors."""
    firsts = offsets_of(list(map(len, parts)))[:-1]
    return unit_rows(np.add.reduceat(vectors_of(np.concatenate(parts)), firsts))


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many of the rows, at even steps."""
    return rows[:: len(rows) // most + 1]


def places_in(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The places that these runs cover, one run after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def _look_up(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's row in a table of just these words' vectors, whose row 0 is for unknown words."""
    used, places = np.unique(rows[rows >= 0], return_inverse=True)
    own = np.zeros(len(rows), np.int32)
    own[rows >= 0] = 1 + places
    return own, np.pad(vectors_in(used)[:, :_WIDTH], ((1, 0), (0, 0)))
