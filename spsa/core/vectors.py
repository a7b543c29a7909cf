"""Arithmetic on rows of vectors."""

import numpy as np


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """The vectors scaled to a length of one. A vector of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors * (1 / np.maximum(lengths, np.float32(1e-30)))[..., None]
