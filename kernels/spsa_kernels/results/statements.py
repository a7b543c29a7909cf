"""Loops over the words of clauses, for finding problems and strengths."""

import numpy as np

from spsa_kernels.jit import kernel
from spsa_kernels.keys import KEY_START, extend_key, mix


@kernel
def run_keys(ids: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A key for each run `ids[start : start + length]`, which is the same for equal runs."""
    keys = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        key = KEY_START
        for position in range(starts[run], starts[run] + lengths[run]):
            key = mix(extend_key(key, ids[position]))
        keys[run] = key
    return keys


@kernel
def neighbours(
    chosen: np.ndarray, wanted: np.ndarray, places: np.ndarray, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a chosen word and another, wanted one whose place is within `reach` of its own.

    `places` rise from word to word. The first array holds positions in `chosen`.
    """
    found = np.empty((2, 0), np.int32)
    for filling in (False, True):
        count = 0
        for number in range(len(chosen)):
            word = other = chosen[number]
            while other > 0 and places[word] - places[other - 1] <= reach:
                other -= 1
            while other < len(places) and places[other] - places[word] <= reach:
                if wanted[other] and other != word:
                    if filling:
                        found[0, count], found[1, count] = number, other
                    count += 1
                other += 1
        if not filling:
            found = np.empty((2, count), np.int32)
    return found[0], found[1]
