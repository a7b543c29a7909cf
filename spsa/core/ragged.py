"""Rows of unequal length, stored end to end: row i runs from `offsets[i]` to `offsets[i + 1]`."""

import numpy as np


def owners(offsets: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The row that holds each of these members."""
    return np.searchsorted(offsets, members, side="right") - 1


def members(offsets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The members of these rows, one row after the other."""
    lengths = offsets[rows + 1] - offsets[rows]
    return np.repeat(offsets[rows + 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())


def is_first(ordered: np.ndarray) -> np.ndarray:
    """Whether each of some sorted numbers differs from the one before it."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def without_repeats(ordered: np.ndarray) -> np.ndarray:
    return ordered.compress(is_first(ordered))


def all_owners(offsets: np.ndarray) -> np.ndarray:
    """The row of every member, in 32 bits."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


class OwnerTable:
    """`owners` in constant time and two bits a member, for offsets that have no empty row.

    A bit marks each member that opens a row, so a member's row is the count of bits up to it.
    """

    def __init__(self, offsets: np.ndarray) -> None:
        opens = np.zeros((offsets[-1] // 64 + 1) * 64, bool)
        opens[offsets[1:]] = True
        self._bits = np.packbits(opens, bitorder="little").view("<u8")
        self._rows_at_ends = np.bitwise_count(self._bits).cumsum(dtype=np.int64)

    def owners(self, members: np.ndarray) -> np.ndarray:
        words = np.right_shift(members, 6, dtype=np.int64)
        later = self._bits.take(words)
        later >>= members.astype(np.uint8) & 63
        later >>= 1
        rows = self._rows_at_ends.take(words)
        rows -= np.bitwise_count(later)
        return rows
