"""Moving values about in vectors one register wide, which hold four chains in each quad."""

import numpy as np

from spsa_kernels.jit import inline
from spsa_kernels.vectors import LANES, Vector, load4, loader, quads, shuffler

QUADS = LANES // 4  # tokens or words in a vector

evens, odds = quads(*range(0, 2 * QUADS, 2)), quads(*range(1, 2 * QUADS, 2))
# This undoes `evens` and `odds`, and gives a vector twice as wide.
interleave = quads(*(quad // 2 + quad % 2 * QUADS for quad in range(2 * QUADS)))
_repeat = quads(*[0] * QUADS)
_load_words, _widen = loader(QUADS), shuffler(lane // 4 for lane in range(LANES))


@inline
def by_chain(values: np.ndarray, place: int) -> Vector:
    """Four chains' values, the same in every quad."""
    return _repeat(load4(values, place), load4(values, place))


@inline
def by_word(values: np.ndarray, place: int) -> Vector:
    """Neighbouring words' values, each filling a quad."""
    return _widen(_load_words(values, place), _load_words(values, place))
