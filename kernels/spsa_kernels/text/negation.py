"""Which tokens a negator reaches."""

import numpy as np

from spsa_kernels.jit import inline, int64, kernel

# What a token does to a negation. A filler is negated without using up the reach.
PLAIN, NEGATOR, BARRIER, FILLER = range(4)
REACH = 3


@inline
def advance_negation(remaining: int, role: int) -> tuple[bool, int]:
    """Whether a token of this role is negated, and how far the negation goes on after it."""
    if role == NEGATOR:
        return False, REACH
    if role == BARRIER or remaining == 0:
        return False, 0
    return True, remaining - (role == PLAIN)


@kernel
def mark_negated(tokens: np.ndarray, sentence_offsets: np.ndarray, roles: np.ndarray) -> np.ndarray:
    negated = np.empty(len(tokens), np.bool_)
    for sentence in range(len(sentence_offsets) - 1):
        remaining = int64(0)
        for position in range(sentence_offsets[sentence], sentence_offsets[sentence + 1]):
            negated[position], remaining = advance_negation(remaining, roles[tokens[position]])
    return negated
