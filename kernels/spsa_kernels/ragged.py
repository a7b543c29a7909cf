"""Rows of unequal length, stored as values and offsets."""

import numpy as np

from spsa_kernels.jit import kernel

Rows = tuple[np.ndarray, np.ndarray]


@kernel
def take_rows(
    values: np.ndarray, offsets: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen rows, as new values and offsets."""
    new_offsets = np.empty(len(rows) + 1, np.int64)
    new_offsets[0] = 0
    for place in range(len(rows)):
        new_offsets[place + 1] = (
            new_offsets[place] + offsets[rows[place] + 1] - offsets[rows[place]]
        )
    taken = np.empty(new_offsets[-1], values.dtype)
    for place in range(len(rows)):
        shift = offsets[rows[place]] - new_offsets[place]
        for position in range(new_offsets[place], new_offsets[place + 1]):
            taken[position] = values[position + shift]
    return taken, new_offsets


@kernel
def join_rows(values: np.ndarray, offsets: np.ndarray, ending: int) -> np.ndarray:
    """All rows end to end, with `ending` after each."""
    joined = np.empty(offsets[-1] + len(offsets) - 1, values.dtype)
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            joined[position + row] = values[position]
        joined[offsets[row + 1] + row] = ending
    return joined


@kernel
def count_ids(ids: np.ndarray, n_ids: int) -> np.ndarray:
    """Like `np.bincount`, without its 64-bit copy of the ids; negative ids are left out."""
    counts = np.zeros(n_ids, np.int64)
    for position in range(len(ids)):
        if ids[position] >= 0:
            counts[ids[position]] += 1
    return counts


@kernel
def used_ids(ids: np.ndarray, offsets: np.ndarray, rows: np.ndarray, n_ids: int) -> np.ndarray:
    """The distinct ids in the chosen rows, in ascending order."""
    is_used = np.zeros(n_ids, np.bool_)
    for row in rows:
        for position in range(offsets[row], offsets[row + 1]):
            is_used[np.uint64(ids[np.uint64(position)])] = True
    return np.nonzero(is_used)[0]


@kernel
def drop_missing(values: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same rows without their negative values."""
    kept = np.empty(len(values), values.dtype)
    new_offsets = np.empty(len(offsets), np.int64)
    count = 0
    for row in range(len(offsets) - 1):
        new_offsets[row] = count
        for position in range(offsets[row], offsets[row + 1]):
            kept[count] = values[position]
            count += values[position] >= 0
    new_offsets[-1] = count
    return kept[:count], new_offsets


@kernel
def split_rows(values: np.ndarray, offsets: np.ndarray, limit: int) -> tuple[Rows, Rows]:
    """The same rows twice: with their values from 0 to under `limit`, and with the greater ones."""
    low, high = np.empty(len(values), values.dtype), np.empty(len(values), values.dtype)
    low_offsets, high_offsets = np.zeros(len(offsets), np.int64), np.zeros(len(offsets), np.int64)
    n_low = n_high = 0
    for row in range(len(offsets) - 1):
        for value in values[offsets[row] : offsets[row + 1]]:
            low[np.uint64(n_low)] = high[np.uint64(n_high)] = value
            n_low += (value >= 0) & (value < limit)
            n_high += value >= limit
        low_offsets[row + 1], high_offsets[row + 1] = n_low, n_high
    return (low[:n_low].copy(), low_offsets), (high[:n_high].copy(), high_offsets)
