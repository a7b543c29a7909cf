"""The layout of a compiled pack, and the look-up of its patterns.

A pattern is one way to match one token. `patterns` is always (slots, keys, table).
"""

import numpy as np

from spsa_kernels.jit import inline, int64
from spsa_kernels.keys import find_slot, word_key

# Kinds of pattern. A pattern's key is that of its letters plus its kind.
EXACT, STEM, BEGINNING, ENDING, RESPELLED = range(5)
CLITIC_PREFIX, NEGATING_PREFIX, CLITIC_SUFFIX, NEGATING_SUFFIX, N_KINDS = range(5, 10)

# Columns for patterns, phrases and words alike: the opinion (0 for none) and the roles.
ENTRY, ROLES = 0, 1
# For a pattern or phrase, whether a phrase goes on from it. For a pattern, whether any phrase uses
# it, and the number of the standard spelling that a RESPELLED one stands for.
CONTINUES, IN_PHRASE, STANDARD, PATTERN_COLUMNS = range(2, 6)
# For a word, how many phrase patterns it matches. Each follows as twice its number, plus 1 if the
# word negates it.
N_MATCHED, FIRST_MATCHED, WORD_COLUMNS = 2, 3, 8

# Bits of a word's ROLES above the roles. In scripts without spaces a word cannot end between a
# character that BINDS_NEXT and the next, before one that BINDS_PREVIOUS, or between two KATAKANA.
STARTS_PHRASE, UNSPACED, BINDS_NEXT, BINDS_PREVIOUS, KATAKANA = (1 << bit for bit in range(24, 29))


@inline
def find_pattern(
    patterns: tuple[np.ndarray, ...], kind: int, letters: np.ndarray, start: int, end: int
) -> int:
    """The number of the pattern of this kind that is spelled `letters[start:end]`, or -1."""
    slots, keys, _ = patterns
    return int64(slots[find_slot(slots, keys, word_key(letters, start, end) + np.uint64(kind))])
