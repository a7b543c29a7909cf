"""Sorting the tokens' positions by term, for the inverted index."""

import numpy as np

from spsa_kernels.jit import kernel


@kernel
def fill_postings(
    tokens: np.ndarray, word_terms: np.ndarray, offsets: np.ndarray, places: np.ndarray
) -> None:
    """Write the positions of each term's tokens into `places`, from `offsets[term]` on."""
    ends = offsets.copy()
    for position in range(len(tokens)):
        term = np.uint64(word_terms[np.uint64(tokens[position])])
        places[np.uint64(ends[term])] = position
        ends[term] += 1
