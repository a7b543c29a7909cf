"""Sparse counts of what occurs near each word, and of what occurs in each text."""

import numpy as np

from spsa_kernels.jit import kernel

_LOOK_AHEAD = 64


@kernel
def group_occurrences(
    tokens: np.ndarray,
    offsets: np.ndarray,
    row_of: np.ndarray,
    strides: np.ndarray,
    starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The position and document of every `strides[row]`-th occurrence, from `starts[row]` on."""
    positions = np.empty(starts[-1], np.int64)
    documents = np.empty(starts[-1], np.int32)
    ends = starts.copy()
    to_skip = np.zeros(len(strides), np.int64)
    for document in range(len(offsets) - 1):
        for position in range(offsets[document], offsets[document + 1]):
            row = row_of[tokens[position]]
            if row < 0:
                continue
            if to_skip[row] == 0:
                positions[ends[row]] = position
                documents[ends[row]] = document
                ends[row] += 1
                to_skip[row] = strides[row]
            to_skip[row] -= 1
    return positions, documents


@kernel
def count_contexts(
    tokens: np.ndarray,
    offsets: np.ndarray,
    column_of: np.ndarray,
    positions: np.ndarray,
    documents: np.ndarray,
    starts: np.ndarray,
    shifts: np.ndarray,
    weights: np.ndarray,
    n_columns: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """CSR rows of the words around grouped occurrences.

    Place p of the window, whose middle is the word itself, adds `weights[p]` to the column
    `shifts[p] + column_of[token]`.
    """
    reach = len(weights) // 2
    room = 1
    for row in range(len(starts) - 1):
        room += min(n_columns, 2 * reach * (starts[row + 1] - starts[row]))
    values = np.empty(room, np.float32)
    columns = np.empty(room, np.int32)
    row_offsets = np.zeros(len(starts), np.int64)
    totals = np.zeros(n_columns, np.float64)
    size = 0
    for row in range(len(starts) - 1):
        for occurrence in range(starts[row], starts[row + 1]):
            if occurrence % _LOOK_AHEAD == 0:
                # Reads that depend on nothing wait for memory together, and warm the cache.
                touched = 0
                for ahead in range(occurrence, min(occurrence + _LOOK_AHEAD, starts[-1])):
                    touched ^= tokens[max(positions[ahead] - reach, 0)]
                    touched ^= tokens[min(positions[ahead] + reach, len(tokens) - 1)]
                columns[size] = touched  # A spare slot; an unused read would be optimised away.
            middle, document = positions[occurrence], documents[occurrence]
            end = min(middle + reach + 1, offsets[document + 1])
            for position in range(max(middle - reach, offsets[document]), end):
                column = column_of[tokens[position]]
                if column >= 0 and position != middle:
                    place = position - middle + reach
                    column += shifts[place]
                    # Always written and seldom kept: a branch here would be mispredicted.
                    columns[size] = column
                    size += totals[column] == 0
                    totals[column] += weights[place]
        for entry in range(row_offsets[row], size):
            values[entry] = totals[columns[entry]]
            totals[columns[entry]] = 0
        row_offsets[row + 1] = size
    return values[:size], columns[:size], row_offsets


@kernel
def distinct_features(
    tokens: np.ndarray, negated: np.ndarray, offsets: np.ndarray, row_of: np.ndarray, n_rows: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each text's distinct features as CSR columns and offsets, and every feature's count.

    A feature is a word's row, plus `n_rows` where the word is negated.
    """
    features = np.empty(len(tokens) + 1, np.int32)
    feature_offsets = np.zeros(len(offsets), np.int64)
    counts = np.zeros(2 * n_rows, np.int64)
    seen_until = np.zeros(2 * n_rows, np.int32)
    size = 0
    for text in range(len(offsets) - 1):
        for position in range(offsets[text], offsets[text + 1]):
            row = row_of[tokens[position]]
            if row >= 0:
                feature = row + n_rows * negated[position]
                features[size] = feature
                size += seen_until[feature] <= text
                seen_until[feature] = text + 1
                counts[feature] += 1
        feature_offsets[text + 1] = size
    return features[:size], feature_offsets, counts
