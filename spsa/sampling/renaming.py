"""A Gibbs step over which class has which name.

Long texts with weak labels sort their words into topics, and sweeps cannot then swap two topics'
names, even where the labels favour that by hundreds of nats. The words' likelihood is the same
under all six namings, so only the fit of the documents' counts to their priors tells them apart.
"""

from itertools import permutations

import numpy as np

# A naming lists the old classes that become negative, neutral and positive. The first changes none.
NAMINGS = np.array(list(permutations(range(3))))


def totals_by_naming(table: np.ndarray) -> np.ndarray:
    """(..., 6) sums over a (..., new class, old class) table."""
    return table[..., range(3), NAMINGS].sum(axis=-1)


def draw_namings(log_weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(groups, chains, 3) namings, from (groups, chains, new class, old class) log-weights."""
    totals = totals_by_naming(log_weights)
    return NAMINGS[(totals + rng.gumbel(size=totals.shape)).argmax(axis=-1)]


def rename(counts: np.ndarray, namings: np.ndarray) -> np.ndarray:
    """`counts` is (groups, rows, classes, chains)."""
    return np.take_along_axis(counts, namings.swapaxes(1, 2)[:, None], axis=2)
