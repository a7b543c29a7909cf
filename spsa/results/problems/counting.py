"""Counting rows that have the same key."""

import numpy as np

from spsa.core.ragged import is_first
from spsa_kernels.keys import intern


def pair_numbers(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A small number for each row, which is the same for rows that agree in both columns."""
    keys = first.astype(np.int64)
    keys <<= 32
    keys |= second
    return intern(keys.view(np.uint64))[0]


def totals(keys: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """For each row, how many rows have its key, or the sum of their values."""
    return np.bincount(keys, values)[keys]


def split_by(keys: np.ndarray, least: float) -> list[np.ndarray]:
    """The rows of each key that at least so many rows have. Keys below zero are left out."""
    rows = np.flatnonzero(keys >= 0)
    order = rows[np.argsort(keys[rows], kind="stable")]
    cuts = np.append(np.flatnonzero(is_first(keys[order])), len(order))
    return [order[cuts[at] : cuts[at + 1]] for at in np.flatnonzero(np.diff(cuts) >= least)]


def best_rows(keys: np.ndarray, merits: np.ndarray) -> np.ndarray:
    """For each of some sorted keys, its first row of the highest merit."""
    opens = is_first(keys)
    if not opens.any():
        return np.flatnonzero(opens)
    highest = np.maximum.reduceat(merits, np.flatnonzero(opens))
    rows = np.flatnonzero(merits == highest[opens.cumsum() - 1])
    return rows[is_first(keys[rows])]
