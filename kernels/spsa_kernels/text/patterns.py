"""The layout of a compiled pack, and the look-up of its patterns.

A pattern is one way to match one token. `patterns` is always (slots, keys, table, sieve). The
sieve has a bit for each length that patterns of some kind, first letter and last letter have.
"""

import numpy as np

from spsa_kernels.jit import inline, int64, kernel
from spsa_kernels.keys import find_slot, word_key

# Kinds of pattern. A pattern's key is that of its letters plus its kind.
# A HEAD is the start of a listed stem, without accents: only words that have one are stemmed.
EXACT, STEM, BEGINNING, ENDING, RESPELLED, HEAD = range(6)
CLITIC_PREFIX, NEGATING_PREFIX, CLITIC_SUFFIX, NEGATING_SUFFIX, N_KINDS = range(6, 11)
_SIEVE_SIZE = 1024

# Columns for patterns, phrases and words alike: the opinion (0 for none) and the roles.
ENTRY, ROLES = 0, 1
# Most neighbours begin no phrase, and two signatures show that at once. Each pattern that goes on
# a phrase sets a bit, in its own SIGNATURE and in the FOLLOWERS of the pattern or phrase before it.
FOLLOWERS, SIGNATURE = 2, 3
# For a pattern: whether any phrase uses it; the standard spelling of a RESPELLED one; and for a
# STEM, the lengths of the shortest opinion and of any noun that have it.
IN_PHRASE, STANDARD, OPINION_LENGTH, NOUN_LENGTH, PATTERN_COLUMNS = range(4, 9)
# For a word, how many phrase patterns it matches. Each follows as twice its number, plus 1 if the
# word negates it.
N_MATCHED, FIRST_MATCHED, WORD_COLUMNS = 4, 5, 10

# Bits of a word's ROLES above the roles. In scripts without spaces a word cannot end between a
# character that BINDS_NEXT and the next, before one that BINDS_PREVIOUS, or between two KATAKANA.
UNSPACED, BINDS_NEXT, BINDS_PREVIOUS, KATAKANA = (1 << bit for bit in range(25, 29))


@inline
def _sieve_place(letters: np.ndarray, start: int, end: int) -> tuple[np.uint64, int]:
    ends = int64(letters[np.uint64(start)]) * 37 + int64(letters[np.uint64(end - 1)])
    return np.uint64(ends & (_SIEVE_SIZE - 1)), 1 << ((end - start) & 15)


@kernel
def build_sieve(kinds: np.ndarray, letters: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    sieve = np.zeros((N_KINDS, _SIEVE_SIZE), np.uint16)
    for pattern in range(len(kinds)):
        if offsets[pattern] < offsets[pattern + 1]:
            cell, bit = _sieve_place(letters, offsets[pattern], offsets[pattern + 1])
            sieve[kinds[pattern], cell] |= bit
    return sieve


@inline
def find_pattern(
    patterns: tuple[np.ndarray, ...], kind: int, letters: np.ndarray, start: int, end: int
) -> int:
    """The number of the pattern of this kind that is spelled `letters[start:end]`, or -1."""
    slots, keys, _, sieve = patterns
    cell, bit = _sieve_place(letters, start, end)
    if not sieve[np.uint64(kind), cell] & bit:
        return -1
    return int64(slots[find_slot(slots, keys, word_key(letters, start, end) + np.uint64(kind))])
