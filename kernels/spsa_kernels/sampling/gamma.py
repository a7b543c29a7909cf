"""Gamma draws by Marsaglia and Tsang's method, sixteen at a time."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from spsa_kernels.jit import inline, kernel
from spsa_kernels.sampling.maths import (
    LANE_NUMBERS,
    exponential,
    log,
    maximum,
    normal,
    random_bits,
    subkey,
)
from spsa_kernels.sampling.vectors import Vector, load, splat, sqrt, store, view, where

# Draws are made in a float32 array of four rows, each of at most BATCH values and some slack.
BATCH = 1536
ROW = BATCH + 16
SHAPES, VALUES, BOOSTS, _RETRIES = (row * ROW for row in range(4))
WORKSPACE = 4 * ROW
# Callers raise draws to this, so that their ratios stay finite. A class that a token holds has a
# shape over 1, and against that a weight this small is never picked either way.
LEAST_DRAW = 2.0**-48


@kernel
def new_workspace() -> tuple[np.ndarray, np.ndarray]:
    """The two scratch arrays of `draw_gammas`, the first aligned to a cache line."""
    memory = np.empty(WORKSPACE + 16, np.float32)
    work = memory[(64 - memory.ctypes.data % 64) // 4 :]
    for place in range(0, WORKSPACE, 16):
        store(work, place, splat(1, np.float32))
    return work, np.empty(2 * ROW, np.int32)


@inline
def _noise(key: np.uint64, attempt: int, positions: Vector) -> tuple[Vector, Vector]:
    radius = random_bits(subkey(key, 3 * attempt), positions)
    angle = random_bits(subkey(key, 3 * attempt + 1), positions)
    return normal(radius, angle), exponential(random_bits(subkey(key, 3 * attempt + 2), positions))


@inline
def _candidate(shape: Vector, x: Vector, threshold: Vector) -> tuple[Vector, Vector, np.uint16]:
    """Values, boosts and the mask of rejections, from normal and exponential draws."""
    small = shape < 1
    d = where(small, shape + 2 / 3, shape - 1 / 3)
    t = x / sqrt(9 * d)
    root = maximum(1 + t, 1e-12)
    # The cost's terms nearly cancel at small t, where float32 needs what is left as a series.
    t2 = t * t
    series = t2 * t2 * (1 / 4 - t * (1 / 5 - t * (1 / 6 - t * (1 / 7))))
    direct = t * (1 - t * (1 / 2 - t * (1 / 3))) - log(root)
    shortfall = 3 * d * where(t2 < 0.01, series, direct) - threshold
    # An exponential draw that passed the test exceeds it by another exponential draw. That one
    # turns Gamma(shape + 1) into Gamma(shape).
    boost = where(small, shortfall / shape, 0)
    return d * root * root * root, boost, view(shortfall > 0, np.uint16)


@inline
def draw_gammas(
    work: np.ndarray, pending: np.ndarray, size: int, key: np.uint64, first_position: int
) -> None:
    """Draw for the first `size` SHAPES of `work`. Each draw is its VALUE times exp(its BOOST).

    The boost, never positive, is kept apart because small shapes would underflow. A draw depends
    only on its shape, the key and its position. `pending` is an int32 scratch row.
    """
    for start in range(0, size, 16):
        x, threshold = _noise(key, 0, load(LANE_NUMBERS, 0) + (first_position + start))
        store(work, VALUES + start, x)
        store(work, BOOSTS + start, threshold)

    # No branch waits on a draw: the few rejections are listed, to be retried together.
    n_groups = (size + 63) // 64
    for group in range(n_groups):
        rejected = np.uint64(0)
        for start in range(64 * group, min(64 * group + 64, size), 16):
            values, boosts, mask = _candidate(
                load(work, SHAPES + start), load(work, VALUES + start), load(work, BOOSTS + start)
            )
            store(work, VALUES + start, values)
            store(work, BOOSTS + start, boosts)
            rejected |= np.uint64(mask) << np.uint64(start % 64)
        pending[ROW + 2 * group] = rejected
        pending[ROW + 2 * group + 1] = rejected >> np.uint64(32)
    n_pending = 0
    for group in range(n_groups):
        rejected = np.uint64(np.uint32(pending[ROW + 2 * group])) | np.uint64(
            pending[ROW + 2 * group + 1]
        ) << np.uint64(32)
        while rejected:
            place = 64 * group + np.int64(trailing_zeros(rejected))
            pending[n_pending] = place
            work[_RETRIES + n_pending] = work[SHAPES + place]
            n_pending += place < size
            rejected &= rejected - np.uint64(1)

    attempt = 0
    while n_pending:
        attempt += 1
        n_left = 0
        for start in range(0, n_pending, 16):
            x, threshold = _noise(key, attempt, load(pending, start) + first_position)
            values, boosts, mask = _candidate(load(work, _RETRIES + start), x, threshold)
            store(work, VALUES + BATCH, values)
            store(work, BOOSTS + BATCH, boosts)
            for lane in range(min(16, n_pending - start)):
                place = pending[start + lane]
                work[VALUES + place] = work[VALUES + BATCH + lane]
                work[BOOSTS + place] = work[BOOSTS + BATCH + lane]
                pending[n_left] = place
                work[_RETRIES + n_left] = work[SHAPES + place]
                n_left += (mask >> lane) & 1
        n_pending = n_left
