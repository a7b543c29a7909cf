"""Gamma draws by Marsaglia and Tsang's method, a batch at a time."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from spsa_kernels.jit import inline, int64, kernel
from spsa_kernels.sampling.maths import (
    LANE_NUMBERS,
    exponential,
    log,
    maximum,
    minimum,
    normals,
    random_bits,
    subkey,
    uniform,
)
from spsa_kernels.vectors import (
    LANES,
    Vector,
    loader,
    mask_bits,
    shuffler,
    splat,
    sqrt,
    store,
    where,
)

# Draws are made in a float32 array of five rows, each of at most BATCH values and some slack.
BATCH = 1536
_ROW = BATCH + 128
SHAPES, VALUES, BOOSTS, _DOUBTFUL_SHAPES, _DOUBTFUL_NORMALS = (row * _ROW for row in range(5))
_NORMALS = BOOSTS  # They are spent before the boosts are drawn.
_WORKSPACE = 5 * _ROW
# Callers raise draws to this, so that their ratios stay finite. A class that a token holds has a
# shape over 1, and against that a weight this small is never picked either way.
LEAST_DRAW = 2.0**-48

# Several registers at a time give the processor work to do while each waits for its last result.
_WIDTH = 4 * LANES
_load = loader(_WIDTH)
_in_turn = shuffler(lane // 2 + lane % 2 * _WIDTH for lane in range(2 * _WIDTH))

Scratch = tuple[np.ndarray, np.ndarray]


@kernel
def aligned_memory(size: int) -> np.ndarray:
    """Room for that many float32s, which starts on a cache line."""
    memory = np.empty(size + 16, np.float32)
    return memory[(64 - memory.ctypes.data % 64) // 4 :][:size]


@kernel
def new_workspace() -> tuple[np.ndarray, Scratch]:
    """The arrays that `draw_gammas` works in."""
    work = aligned_memory(_WORKSPACE)
    for place in range(0, _WORKSPACE, 16):
        store(work, place, splat(1, np.float32))
    return work, (np.zeros(_ROW, np.int32), np.empty(BATCH // 64, np.uint64))


@inline
def _normals(key: np.uint64, attempt: int, positions: Vector) -> tuple[Vector, Vector]:
    radius_key, angle_key = subkey(key, 3 * attempt + 1), subkey(key, 3 * attempt + 2)
    return normals(random_bits(radius_key, positions), random_bits(angle_key, positions))


@inline
def _chance(key: np.uint64, attempt: int, positions: Vector) -> Vector:
    return uniform(random_bits(subkey(key, 3 * attempt + 3), positions))


@inline
def _propose(shapes: Vector, x: Vector) -> tuple[Vector, Vector, Vector]:
    """The method's d, its t = x / sqrt(9 d), and the proposed value d (1 + t)³."""
    d = where(shapes < 1, shapes + 2 / 3, shapes - 1 / 3)
    t = x / sqrt(9 * d)
    root = 1 + t
    return d, t, (d * root) * (root * root)


@inline
def _is_doubtful(d: Vector, t: Vector, chance: Vector) -> Vector:
    """Whether `chance` is under a close upper bound on the chance of rejection."""
    t2 = t * t
    return chance * minimum(1 + t, 1) < (0.75 * d) * (t2 * t2)


@inline
def _is_rejected(d: Vector, t: Vector, chance: Vector) -> Vector:
    # The cost's terms nearly cancel at small t, where float32 needs what is left as a series.
    t2 = t * t
    series = t2 * t2 * (1 / 4 - t * (1 / 5 - t * (1 / 6 - t * (1 / 7))))
    direct = t * (1 - t * (1 / 2 - t * (1 / 3))) - log(maximum(1 + t, 1e-12))
    return 3 * d * where(t2 < 0.01, series, direct) + log(1 - chance) > 0


@inline
def draw_gammas(
    work: np.ndarray, scratch: Scratch, size: int, key: np.uint64, first_position: int
) -> None:
    """Fill the first `size` VALUES of `work` from its SHAPES. A shape under 1 needs `draw_boosts`.

    A draw depends only on its shape, the key and its position. `first_position` must be even.
    """
    doubtful, masks = scratch
    lanes = _load(LANE_NUMBERS, 0)
    # Short passes with no branch that waits on a draw keep the processor's pipelines full.
    for start in range(0, size, 2 * _WIDTH):
        even, odd = _normals(key, 0, lanes + ((first_position + start) >> 1))
        store(work, _NORMALS + start, _in_turn(even, odd))
    for start in range(0, size, 64):
        mask = np.uint64(0)
        for place in range(start, min(start + 64, size), _WIDTH):
            d, t, values = _propose(_load(work, SHAPES + place), _load(work, _NORMALS + place))
            store(work, VALUES + place, values)
            chance = _chance(key, 0, lanes + (first_position + place))
            mask |= mask_bits(_is_doubtful(d, t, chance)) << np.uint64(place - start)
        masks[start // 64] = mask

    # The few doubtful draws are packed together, tested in full and, if need be, drawn again.
    n_doubtful = 0
    for start in range(0, size, 64):
        mask = masks[start // 64]
        while mask:
            place = start + int64(trailing_zeros(mask))  # type: ignore[call-arg]
            doubtful[n_doubtful] = place
            work[_DOUBTFUL_SHAPES + n_doubtful] = work[SHAPES + place]
            work[_DOUBTFUL_NORMALS + n_doubtful] = work[_NORMALS + place]
            n_doubtful += place < size
            mask &= mask - np.uint64(1)
    for start in range(0, n_doubtful, _WIDTH):
        shapes = _load(work, _DOUBTFUL_SHAPES + start)
        positions = _load(doubtful, start) + first_position
        d, t, values = _propose(shapes, _load(work, _DOUBTFUL_NORMALS + start))
        rejected = _is_rejected(d, t, _chance(key, 0, positions)) & (lanes < n_doubtful - start)
        attempt = 0
        while mask_bits(rejected):
            attempt += 1
            d, t, proposed = _propose(shapes, _normals(key, attempt, positions)[0])
            values = where(rejected, proposed, values)
            rejected = rejected & _is_rejected(d, t, _chance(key, attempt, positions))
        store(work, _DOUBTFUL_NORMALS + start, values)
    for number in range(n_doubtful):
        work[VALUES + doubtful[number]] = work[_DOUBTFUL_NORMALS + number]


@inline
def draw_boosts(work: np.ndarray, size: int, key: np.uint64, first_position: int) -> None:
    """Fill the BOOSTS after `draw_gammas`. Each draw is then its VALUE times exp(its BOOST).

    A shape under 1 was drawn as shape + 1, and its negative boost corrects that. The boost is kept
    apart because the product may underflow.
    """
    for start in range(0, size, _WIDTH):
        shapes = _load(work, SHAPES + start)
        bits = random_bits(subkey(key, 0), _load(LANE_NUMBERS, 0) + (first_position + start))
        store(work, BOOSTS + start, where(shapes < 1, exponential(bits) / (0 - shapes), 0))
