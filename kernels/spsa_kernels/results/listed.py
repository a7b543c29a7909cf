"""Telling apart what a lexicon found at each token."""

import numpy as np

from spsa_kernels.jit import kernel
from spsa_kernels.keys import mix


@kernel
def match_keys(found: tuple[np.ndarray, ...], opens_word: np.ndarray) -> np.ndarray:
    """A key for each token, which is the same where all the columns of `Matches` are."""
    entries, roles, lengths, negated, scores, qualities = found
    keys, score_bits = np.empty(len(entries), np.uint64), scores.view(np.uint32)
    for at in range(len(keys)):
        opinion = np.int64(entries[at]) << 32 | score_bits[at]
        rest = np.int64(roles[at]) << 18 | np.int64(lengths[at]) << 10
        rest |= np.int64(qualities[at]) << 2 | np.int64(negated[at]) << 1 | opens_word[at]
        keys[at] = mix(np.uint64(opinion)) ^ np.uint64(rest)
    return keys
