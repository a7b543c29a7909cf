"""A text's likelihood over a grid of θ, with φ fixed.

A grid is (5, nodes): the three parts of θ, then the mantissa and binary exponent of each node's
weight under the prior.
"""

import numpy as np

from spsa_kernels.jit import fast_kernel, inline

# No factor is below 1e-18 or so, which lets this many be multiplied without underflow.
_FACTORS_PER_RESCALE = 16
_EXPONENT_OF_ONE = 1023
_MANTISSA_BITS = 52


@inline
def _rescale(bits: np.ndarray, exponents: np.ndarray) -> None:
    """Move the exponents of doubles, seen as integers, into a separate total."""
    for node in range(len(bits)):
        exponent = (bits[node] >> _MANTISSA_BITS) - _EXPONENT_OF_ONE
        exponents[node] += exponent
        bits[node] -= exponent << _MANTISSA_BITS


@inline
def _restore(bits: np.ndarray, exponents: np.ndarray) -> None:
    """Put the exponents back, less the greatest."""
    greatest = exponents[0]
    for node in range(len(bits)):
        greatest = max(greatest, exponents[node])
    for node in range(len(bits)):
        bits[node] += max(exponents[node] - greatest, -600) << _MANTISSA_BITS


@fast_kernel
def integrate(
    tokens: np.ndarray,
    offsets: np.ndarray,
    texts: np.ndarray,
    phi: np.ndarray,
    grid: np.ndarray,
    theta: np.ndarray,
    sentiments: np.ndarray,
) -> np.ndarray:
    """Fill the rows of `theta` for `texts` and, unless it is empty, their tokens' `sentiments`.

    Returns the last text's posterior mass at each node.
    """
    n_nodes = grid.shape[1]
    mass = np.empty(n_nodes)
    bits = mass.view(np.int64)
    exponents = np.empty(n_nodes, np.int64)
    for text in texts:
        for node in range(n_nodes):
            mass[node] = grid[3, node]
            exponents[node] = grid[4, node]
        n_known = 0
        for position in range(offsets[text], offsets[text + 1]):
            word = tokens[position]
            if word < 0:
                continue
            a, b, c = phi[0, word], phi[1, word], phi[2, word]
            scale = 1 / (a + b + c)
            a, b, c = a * scale, b * scale, c * scale
            for node in range(n_nodes):
                mass[node] *= a * grid[0, node] + b * grid[1, node] + c * grid[2, node]
            n_known += 1
            if n_known % _FACTORS_PER_RESCALE == 0:
                _rescale(bits, exponents)
        _rescale(bits, exponents)
        _restore(bits, exponents)

        x = y = z = 0.0
        for node in range(n_nodes):
            x += mass[node] * grid[0, node]
            y += mass[node] * grid[1, node]
            z += mass[node] * grid[2, node]
        total = x + y + z
        theta[text, 0], theta[text, 1], theta[text, 2] = x / total, y / total, z / total

        for position in range(offsets[text], offsets[text + 1] if len(sentiments) else 0):
            word = tokens[position]
            if word < 0:
                continue
            a, b, c = phi[0, word], phi[1, word], phi[2, word]
            x = y = z = 0.0
            for node in range(n_nodes):
                rest = mass[node] / (a * grid[0, node] + b * grid[1, node] + c * grid[2, node])
                x += rest * grid[0, node]
                y += rest * grid[1, node]
                z += rest * grid[2, node]
            sentiments[position, 0] = a * x / total
            sentiments[position, 1] = b * y / total
            sentiments[position, 2] = c * z / total
    return mass
