"""Sums between terms and runs of text.

A term is `2 * word + negated`, and is negative for a word outside the vocabulary.
"""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.keys import find_slot


@inline
def pair_code(first: int, second: int) -> np.uint64:
    return (np.uint64(first) << np.uint64(32)) | np.uint64(second)


@kernel
def adjacent_pairs(terms: np.ndarray, sentence_offsets: np.ndarray, n_words: int) -> np.ndarray:
    """The code of every two neighbours in a sentence that are both among the first `n_words`."""
    codes = np.empty(len(terms), np.uint64)
    count = 0
    for sentence in range(len(sentence_offsets) - 1):
        for position in range(sentence_offsets[sentence] + 1, sentence_offsets[sentence + 1]):
            first, second = terms[position - 1] >> 1, terms[position] >> 1
            if 0 <= first < n_words and 0 <= second < n_words:
                codes[count] = pair_code(first, second)
                count += 1
    return codes[:count]


@kernel
def term_columns(
    terms: np.ndarray,
    sentence_offsets: np.ndarray,
    word_columns: np.ndarray,
    pair_slots: np.ndarray,
    pair_codes: np.ndarray,
    first_pair_column: int,
) -> np.ndarray:
    """(N, 2) the column of each token and of the pair that ends on it; -1 where there is none."""
    columns = np.empty((len(terms), 2), np.int32)
    for sentence in range(len(sentence_offsets) - 1):
        previous = -1
        for position in range(sentence_offsets[sentence], sentence_offsets[sentence + 1]):
            word = terms[position] >> 1
            columns[position, 0] = word_columns[terms[position]] if word >= 0 else -1
            pair = -1
            if previous >= 0 and word >= 0:
                code = pair_code(previous, word)
                pair = pair_slots[find_slot(pair_slots, pair_codes, code)]
            columns[position, 1] = first_pair_column + pair if pair >= 0 else -1
            previous = word
    return columns


@kernel
def sum_by_run(terms: np.ndarray, offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    """(runs, 4) the total over each run of its terms' rows of `values`, which is (terms, 4)."""
    sums = np.empty((len(offsets) - 1, 4), np.float32)
    for run in range(len(sums)):
        a = b = c = d = np.float32(0)
        for position in range(offsets[run], offsets[run + 1]):
            if terms[position] >= 0:
                term = np.uint64(terms[position])
                a, b = a + values[term, 0], b + values[term, 1]
                c, d = c + values[term, 2], d + values[term, 3]
        sums[run, 0], sums[run, 1], sums[run, 2], sums[run, 3] = a, b, c, d
    return sums


@kernel
def add_to_terms(
    terms: np.ndarray, offsets: np.ndarray, values: np.ndarray, sums: np.ndarray
) -> None:
    """Add each run's row of `values`, (runs, 4), to `sums`, (terms, 4), once for each token."""
    for run in range(len(offsets) - 1):
        a, b, c, d = values[run, 0], values[run, 1], values[run, 2], values[run, 3]
        for position in range(offsets[run], offsets[run + 1]):
            if terms[position] >= 0:
                term = np.uint64(terms[position])
                sums[term, 0] += a
                sums[term, 1] += b
                sums[term, 2] += c
                sums[term, 3] += d
