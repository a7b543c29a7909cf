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


@inline
def subkey(key: np.uint64, number: int) -> np.uint64:
    """The key of a stream's numbered substream: that output of SplitMix64."""
    x = key + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inline
def random_bits(key: np.uint64, positions: Vector) -> Vector:
    """A keyed hash of 32-bit positions, so that any draw can be made without the ones before it.

    The rounds are those of Chris Wellons's triple32. Half of the key goes in before them and half
    between them, so no stream is a shifted copy of another.
    """
    x = positions + key
    x = (x ^ (x >> 17)) * 0xED5AD4BB
    x = (x ^ (x >> 11) ^ (key >> np.uint64(32))) * 0xAC4C1B51
    return (x ^ (x >> 15)) * 0x31848BAB


@inline
def uniform(bits: Vector) -> Vector:
    """In (0, 1), from the top 23 bits."""
    return view((bits >> 9) | ONE_BITS, np.float32) - (1 - 2.0**-24)


@inline
def exponential(bits: Vector) -> Vector:
    """From the top 31 bits, so the tail reaches 22."""
    return 0 - log(convert(bits >> 1, np.float32) * 2.0**-31 + 2.0**-32)


@inline
def normal(radius_bits: Vector, angle_bits: Vector) -> Vector:
    """Box and Muller's transform, over half a turn."""
    x = convert(angle_bits, np.float32) * 2.0**-31
    x2 = x * x
    series = 0.0796899183 + x2 * (-0.00467414384 + x2 * 0.000151671704)
    sine = x * (1.57079632 + x2 * (-0.64596376 + x2 * series))
    return sine * sqrt(2 * exponential(radius_bits))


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
