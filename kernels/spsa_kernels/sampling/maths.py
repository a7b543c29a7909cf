"""Random bits and elementary functions on float32 vectors, without branches or library calls.

The polynomials are Chebyshev interpolants, good to about the last bit of a float32.
"""

import numpy as np

from spsa_kernels.jit import inline
from spsa_kernels.vectors import Vector, convert, sqrt, view, where

LN2 = 0.6931471805599453
LANE_NUMBERS = np.arange(64, dtype=np.int32)
ONE_BITS = 0x3F800000
MANTISSA_MASK = 0x007FFFFF
_ROOT_HALF_BITS = 0x3F3504F3
COUNTER_STEP = 0x9E3779B9  # 2**32 over the golden ratio, which keeps neighbours far apart


@inline
def subkey(key: np.uint64, number: int) -> np.uint64:
    """The key of a stream's numbered substream: that output of SplitMix64."""
    x = key + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inline
def random_bits(key: np.uint64, positions: Vector) -> Vector:
    """A keyed hash of 32-bit positions, so that any draw can be made without the ones before it."""
    return scramble(key, counters(key, positions))


@inline
def counters(key: np.uint64, positions: Vector) -> Vector:
    """The first step of `random_bits`. Adding COUNTER_STEP gives the next position's counter."""
    return positions * COUNTER_STEP + key


@inline
def scramble(key: np.uint64, x: Vector) -> Vector:
    """The second step: two rounds with the constants of Chris Wellons's hash prospector.

    The counters hold half of the key and the other half goes in between the rounds, so no stream is
    a shifted copy of another.
    """
    x = (x ^ (x >> 16)) * 0x21F0AAAD
    return (x ^ (x >> 15) ^ (key >> np.uint64(32))) * 0xD35A2D97


@inline
def uniform(bits: Vector) -> Vector:
    """In (0, 1). The factor is a hair under 2**-32, so that no rounding reaches either end."""
    return convert(bits, np.float32) * (2.0**-32 - 2.0**-55) + 0.5


@inline
def exponential(bits: Vector) -> Vector:
    """From the top 31 bits, so the tail reaches 22."""
    return 0 - log(convert(bits >> 1, np.float32) * 2.0**-31 + 2.0**-32)


@inline
def normals(radius_bits: Vector, angle_bits: Vector) -> tuple[Vector, Vector]:
    """Two independent normal draws, by Box and Muller's transform."""
    x = convert(angle_bits, np.float32) * 2.0**-31
    x2 = x * x
    # The sine and cosine of half the angle, which needs shorter series.
    series = 0.0796899183 + x2 * (-0.00467414384 + x2 * 0.000151671704)
    sine = x * (1.57079632 + x2 * (-0.64596376 + x2 * series))
    series = 0.253650674 + x2 * (-0.0208105152 + x2 * 0.000858134467)
    cosine = 0.999999953 + x2 * (-1.2336982 + x2 * series)
    diameter = sqrt(8 * exponential(radius_bits))
    return diameter * (sine * cosine), diameter * (0.5 - sine * sine)


@inline
def log(x: Vector) -> Vector:
    """For positive, normal `x`."""
    shifted = view(x, np.int32) + (ONE_BITS - _ROOT_HALF_BITS)
    y = view((shifted & MANTISSA_MASK) + _ROOT_HALF_BITS, np.float32) - 1
    series = -0.165884885 + y * (0.148347868 + y * (-0.14159647 + y * 0.0878726553))
    series = -0.499999971 + y * (0.333336706 + y * (-0.250011477 + y * (0.199720497 + y * series)))
    return y * (1 + y * series) + convert((shifted >> 23) - 127, np.float32) * LN2


@inline
def exp(x: Vector) -> Vector:
    """For `x` up to 0. It goes no lower than exp(-60)."""
    halvings = maximum(x, -60) * (-1 / LN2)
    whole = convert(halvings, np.int32)
    y = halvings - convert(whole, np.float32)
    series = -0.0552981197 + y * (0.00920918036 + y * -0.000946877029)
    series = 0.999999944 + y * (-0.693143135 + y * (0.240178956 + y * series))
    return view(view(series, np.int32) - (whole << 23), np.float32)


@inline
def maximum(left: Vector, right: Vector) -> Vector:
    return where(left > right, left, right)


@inline
def minimum(left: Vector, right: Vector) -> Vector:
    return where(left < right, left, right)
