"""The scores of learned pairs of words, laid out so that a look-up reads one line of memory.

The table is open-addressed. A row holds a pair's code and then the bits of its float32 score.
"""

import numpy as np

from spsa_kernels.jit import inline, kernel
from spsa_kernels.keys import home_slot

_FREE = np.uint64(2**63 - 1)  # No two words have this code. Its score is zero.


@inline
def _find_row(table: np.ndarray, code: np.uint64) -> np.uint64:
    row = home_slot(table, code)
    # One test for both ends of the search, since which of them comes cannot be predicted.
    while min(table[row, 0] ^ code, table[row, 0] ^ _FREE) != 0:
        row = (row + np.uint64(1)) & np.uint64(len(table) - 1)
    return row


@inline
def pair_score(table: np.ndarray, code: np.uint64) -> np.float32:
    return np.uint32(table[_find_row(table, code), 1]).view(np.float32)


@kernel
def build_pair_table(codes: np.ndarray, score_bits: np.ndarray) -> np.ndarray:
    size = 64
    while size < 3 * len(codes):
        size *= 2
    table = np.empty((size, 2), np.uint64)
    for row in range(size):
        table[row, 0], table[row, 1] = _FREE, 0
    for pair in range(len(codes)):
        slot = _find_row(table, codes[pair])
        table[slot, 0], table[slot, 1] = codes[pair], score_bits[pair]
    return table
