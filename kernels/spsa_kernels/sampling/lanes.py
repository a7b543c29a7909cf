"""Moving values about in vectors of four quads, a quad being one value for each of four chains."""

import numpy as np

from spsa_kernels.jit import inline
from spsa_kernels.vectors import Vector, load4, quads, shuffler

evens, odds = quads(0, 2, 4, 6), quads(1, 3, 5, 7)
first_pair, second_pair = quads(0, 4, 1, 5), quads(2, 6, 3, 7)  # These undo `evens` and `odds`.
_repeat = quads(0, 0, 0, 0)
_widen = shuffler(lane // 4 for lane in range(16))


@inline
def by_chain(values: np.ndarray, place: int) -> Vector:
    """Four chains' values, the same in every quad."""
    return _repeat(load4(values, place), load4(values, place))


@inline
def by_word(values: np.ndarray, place: int) -> Vector:
    """Four words' values, each filling a quad."""
    return _widen(load4(values, place), load4(values, place))
