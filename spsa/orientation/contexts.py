"""Which words stand near which: the counts behind GloVe and behind the default's word profiles."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from spsa.core.shards import thread_map
from spsa.orientation.words import CommonWords, positions_in
from spsa.text.corpus import Corpus, even_runs
from spsa.text.vocabulary import join_offsets, offsets_of
from spsa_kernels.orientation.counting import count_contexts, group_occurrences

_OCCURRENCES_PER_TASK = 200_000  # The work that one thread takes at a time.
_PROFILE_CONTEXTS = 8000  # Only this many of the commonest tokens count as neighbours.
# More occurrences than this, spread over the corpus, no longer change a word's profile.
_PROFILE_OCCURRENCES = 3000
# A profile keeps three sets of columns: the word before, the word after, and those within three.
_PROFILE_SETS = np.array([2, 2, 0, 0, 1, 2, 2])


class ContextWindow(NamedTuple):
    """What a token near a word adds to the word's row (see `count_contexts`)."""

    column_of: np.ndarray  # per token of the vocabulary: its column, or -1 if it is not counted
    shifts: np.ndarray  # per place in the window: what is added to that column's number
    weights: np.ndarray  # per place in the window: what one occurrence there counts
    n_columns: int


def sparse_rows(
    values: np.ndarray, columns: np.ndarray, offsets: np.ndarray, width: int
) -> sparse.sparray:
    # SciPy would otherwise widen the columns to the offsets' 64 bits.
    offsets = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
    return sparse.csr_array((values, columns, offsets), shape=(len(offsets) - 1, width))


def context_counts(
    tokens: np.ndarray,
    offsets: np.ndarray,
    words: CommonWords,
    window: ContextWindow,
    strides: np.ndarray,
    n_jobs: int | None,
) -> sparse.sparray:
    """A row per word, from every `strides[row]`-th of its occurrences, within its document."""
    starts = offsets_of(-(-words.counts // strides))
    positions, documents = group_occurrences(tokens, offsets, words.row_of, strides, starts)

    def count(run: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        grouped = (positions, documents, starts[run[0] : run[1] + 1])
        return count_contexts(tokens, offsets, window.column_of, *grouped, *window[1:])

    runs = even_runs(starts, starts[-1] // _OCCURRENCES_PER_TASK)
    values, columns, row_offsets = zip(*thread_map(count, runs, n_jobs), strict=True)
    return sparse_rows(
        np.concatenate(values), np.concatenate(columns), join_offsets(row_offsets), window.n_columns
    )


class Profiles(NamedTuple):
    """Each word's typical neighbours. Words that can replace each other have similar rows."""

    matrix: sparse.sparray  # (V, columns) positive pointwise mutual information, unit rows
    context_rows: np.ndarray  # (columns,) the row of each column's word, or -1 for punctuation


def word_profiles(
    corpus: Corpus, token_counts: np.ndarray, words: CommonWords, n_jobs: int | None
) -> Profiles:
    contexts = np.argsort(-token_counts, kind="stable")[:_PROFILE_CONTEXTS]
    window = ContextWindow(
        positions_in(contexts, len(token_counts)),
        _PROFILE_SETS * len(contexts),
        np.ones(len(_PROFILE_SETS)),
        3 * len(contexts),
    )
    strides = -(-words.counts // _PROFILE_OCCURRENCES)
    offsets = corpus.document_token_offsets
    matrix = context_counts(corpus.tokens, offsets, words, window, strides, n_jobs)

    # The power keeps rare contexts from dominating (Levy, Goldberg and Dagan, 2015).
    shares = np.outer([1, 1, 4], token_counts[contexts]).ravel() ** 0.75
    ones = np.ones(window.n_columns, np.float32)
    lengths = np.diff(matrix.indptr)
    values = matrix.data
    values /= np.repeat(matrix @ ones, lengths)
    values /= (shares / shares.sum()).astype(np.float32)[matrix.indices]
    np.log(np.maximum(values, 1, out=values), out=values)
    squares = sparse_rows(values * values, matrix.indices, matrix.indptr, window.n_columns) @ ones
    values /= np.repeat(np.sqrt(squares + 1e-12), lengths)
    return Profiles(matrix, np.tile(words.row_of[contexts], 3))
