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
    """Whether each of some sorted numbers, none below zero, differs from the one before it."""
    return np.diff(ordered, prepend=-1) != 0
