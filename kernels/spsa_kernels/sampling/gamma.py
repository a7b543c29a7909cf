"""Gamma draws by Marsaglia and Tsang's method, a batch at a time."""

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
from spsa_kernels.vectors import Vector, load, load64, splat, sqrt, store, view, where

# Draws are made in a float32 array of four rows, each of at most BATCH values and some slack.
BATCH = 1536
_ROW = BATCH + 16
SHAPES, VALUES, BOOSTS, _RETRIES = (row * _ROW for row in range(4))
_WORKSPACE = 4 * _ROW
# Callers raise draws to this, so that their ratios stay finite. A class that a token holds has a
# shape over 1, and against that a weight this small is never picked either way.
LEAST_DRAW = 2.0**-48

Scratch = tuple[np.ndarray, np.ndarray]


@kernel
def new_workspace() -> tuple[np.ndarray, Scratch]:
    """The arrays that `draw_gammas` works in, the first aligned to a cache line."""
    memory = np.empty(_WORKSPACE + 16, np.float32)
    work = memory[(64 - memory.ctypes.data % 64) // 4 :]
    for place in range(0, _WORKSPACE, 16):
        store(work, place, splat(1, np.float32))
    return work, (np.empty(_ROW, np.int32), np.empty(BATCH // 64, np.uint64))


@inline
def _noise(key: np.uint64, attempt: int, positions: Vector) -> tuple[Vector, Vector]:
    radius = random_bits(subkey(key, 3 * attempt), positions)
    angle = random_bits(subkey(key, 3 * attempt + 1), positions)
    return normal(radius, angle), exponential(random_bits(subkey(key, 3 * attempt + 2), positions))


@inline
def _candidate(shape: Vector, x: Vector, threshold: Vector) -> tuple[Vector, Vector, Vector]:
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
    return d * root * root * root, boost, shortfall > 0


@inline
def draw_gammas(
    work: np.ndarray, scratch: Scratch, size: int, key: np.uint64, first_position: int
) -> None:
    """Draw for the first `size` SHAPES of `work`. Each draw is its VALUE times exp(its BOOST).

    The boost, never positive, is kept apart because small shapes would underflow. A draw depends
    only on its shape, the key and its position.
    """
    pending, masks = scratch
    # Short passes over wide vectors keep the processor's pipelines full.
    for start in range(0, size, 64):
        x, threshold = _noise(key, 0, load64(LANE_NUMBERS, 0) + (first_position + start))
        store(work, VALUES + start, x)
        store(work, BOOSTS + start, threshold)
    for start in range(0, size, 64):
        x, threshold = load64(work, VALUES + start), load64(work, BOOSTS + start)
        values, boosts, rejected = _candidate(load64(work, SHAPES + start), x, threshold)
        store(work, VALUES + start, values)
        store(work, BOOSTS + start, boosts)
        masks[start // 64] = view(rejected, np.uint64)

    # No branch above waits on a draw. The few rejections are packed together and tried again.
    n_pending = 0
    for start in range(0, size, 64):
        mask = masks[start // 64]
        while mask:
            place = start + np.int64(trailing_zeros(mask))  # type: ignore[call-arg]
            pending[n_pending] = place
            work[_RETRIES + n_pending] = work[SHAPES + place]
            n_pending += place < size
            mask &= mask - np.uint64(1)
    attempt = 0
    while n_pending:
        attempt += 1
        n_left = 0
        for start in range(0, n_pending, 16):
            x, threshold = _noise(key, attempt, load(pending, start) + first_position)
            values, boosts, rejected = _candidate(load(work, _RETRIES + start), x, threshold)
            store(work, VALUES + BATCH, values)
            store(work, BOOSTS + BATCH, boosts)
            for lane in range(min(16, n_pending - start)):
                place = pending[start + lane]
                work[VALUES + place] = work[VALUES + BATCH + lane]
                work[BOOSTS + place] = work[BOOSTS + BATCH + lane]
                pending[n_left] = place
                work[_RETRIES + n_left] = work[SHAPES + place]
                n_left += (view(rejected, np.uint16) >> lane) & 1
        n_pending = n_left
