"""GloVe vectors: co-occurrence counts, and AdaGrad over them."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from spsa.core.errors import InputError
from spsa.core.shards import thread_map
from spsa.orientation.contexts import ContextWindow, context_counts
from spsa.orientation.word_vectors import WordSequence
from spsa.text.vocabulary import offsets_of
from spsa_kernels.orientation.glove import descend

# GloVe's published weight of a pair: (count / 100) ** 0.75, up to 1.
FULL_WEIGHT_COUNT = 100
WEIGHT_POWER = 0.75
_ENTRIES_PER_TILE = 20_000  # Enough work to be worth handing to a thread.
_MOST_GROUPS = 64  # Bounds the tiles, of which there are this many squared.


def cooccurrences(text: WordSequence, reach: int, n_jobs: int | None = None) -> sparse.sparray:
    """(V, V) how often two words stand within `reach` words, each time weighted 1 / distance."""
    n_words = len(text.words.counts)
    same = np.arange(n_words, dtype=np.int32)
    distances = np.maximum(abs(np.arange(-reach, reach + 1)), 1)
    window = ContextWindow(same, np.zeros_like(distances), 1 / distances, n_words)
    words = text.words._replace(row_of=same)
    return context_counts(text.rows, text.offsets, words, window, np.ones(n_words, int), n_jobs)


class GloVe:
    """The state of one training run.

    Words are dealt into groups, which cuts the counts into square tiles. A tile's vectors fit in
    the cache, and the tiles of one diagonal share none, so threads take them at once and the
    result does not depend on their number.
    """

    def __init__(self, counts: sparse.sparray, dimensions: int, seed: int) -> None:
        if not counts.nnz:
            raise InputError("GloVe needs texts of more than one word.")
        self.rng = np.random.default_rng(seed)
        entries = counts.tocoo(copy=False)
        self.n_groups = int(np.clip((counts.nnz / _ENTRIES_PER_TILE) ** 0.5, 1, _MOST_GROUPS))
        tiles = (entries.row % self.n_groups * self.n_groups).astype(np.uint16)
        tiles += (entries.col % self.n_groups).astype(np.uint16)
        order = np.argsort(tiles, kind="stable")
        self.tiles = []
        for start, stop in pairwise(offsets_of(np.bincount(tiles, minlength=self.n_groups**2))):
            chosen = self.rng.permutation(order[start:stop])
            rows, columns = (ids[chosen].astype(np.int32) for ids in (entries.row, entries.col))
            values = entries.data[chosen].astype(np.float32)
            weights = np.minimum(values / FULL_WEIGHT_COUNT, 1) ** WEIGHT_POWER
            self.tiles.append((rows, columns, np.log(values), weights))
        self.n_entries = counts.nnz
        self.dimensions = dimensions
        self.words, self.contexts = np.ones((2, counts.shape[0], 2 * dimensions + 2), np.float32)
        for side in (self.words, self.contexts):
            start = self.rng.random((len(side), dimensions + 1), np.float32)
            side[:, : dimensions + 1] = (start - 0.5) / dimensions

    def run_epoch(self, n_jobs: int | None = None) -> float:
        """Visit every count once, and return the mean weighted squared error met on the way."""
        groups = np.arange(self.n_groups)
        loss = 0.0
        for shift in self.rng.permutation(groups):
            diagonal = groups * self.n_groups + (groups + shift) % self.n_groups
            loss += sum(thread_map(self._descend, diagonal.tolist(), n_jobs))
        return loss / self.n_entries

    def _descend(self, tile: int) -> float:
        return descend(*self.tiles[tile], self.words, self.contexts)

    @property
    def vectors(self) -> np.ndarray:
        """Word and context vectors added, as GloVe's authors advise."""
        return self.words[:, : self.dimensions] + self.contexts[:, : self.dimensions]


def train_glove(
    counts: sparse.sparray,
    dimensions: int,
    epochs: int,
    seed: int,
    n_jobs: int | None,
    advance: Callable[[float], None],
) -> np.ndarray:
    model = GloVe(counts, dimensions, seed)
    for _ in range(epochs):
        model.run_epoch(n_jobs)
        advance(1)
    return model.vectors
