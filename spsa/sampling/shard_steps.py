"""The sampler's shard functions, and the data that they keep in the shards."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spsa.core.errors import InputError
from spsa.sampling import renaming
from spsa_kernels.sampling.documents import naming_weights, sweep_documents
from spsa_kernels.sampling.moments import add_document_counts


@dataclass(eq=False)
class Documents:
    """One shard of the training documents."""

    tokens: np.ndarray  # (N,) int32 ids below n_words
    offsets: np.ndarray  # (D + 1,) int64 into tokens
    prior: np.ndarray  # (D, 3) float32: alpha plus the pseudo-counts of the label or rating
    first_document: int = 0  # its place among all documents, which keys the random streams

    def __post_init__(self) -> None:
        self.tokens = np.require(self.tokens, np.int32, ["C", "W"])
        self.offsets = np.require(self.offsets, np.int64, ["C", "W"])
        self.prior = np.require(self.prior, np.float32, ["C", "W"])
        self.first_document = int(self.first_document)


class State(NamedTuple):
    counts: np.ndarray  # the last sweep's tokens by document, class and chain
    kept: np.ndarray  # their sum over chains and kept sweeps


def word_frequencies(shard: Documents, n_words: int, width: int) -> np.ndarray:
    """Each word's count, after checking all that the kernels take on trust."""
    tokens, offsets, prior = shard.tokens, shard.offsets, shard.prior
    if prior.shape != (len(offsets) - 1, 3) or not np.all((prior > 0) & (prior < 1e15)):
        raise InputError("The prior must be three positive numbers a document, each under 1e15.")
    if offsets[0] != 0 or offsets[-1] != len(tokens) or np.any(np.diff(offsets) < 0):
        raise InputError("The offsets must rise from 0 to the number of tokens.")
    if len(tokens) and not 0 <= tokens.min() <= tokens.max() < n_words:
        raise InputError(f"Token ids must be at least 0 and below {n_words}.")
    return np.bincount(tokens, minlength=width)


def start(shard: Documents, n_groups: int) -> State:
    """Counts that follow the labels, as far as a document's length outweighs its prior."""
    lean = shard.prior - shard.prior.min(axis=1, keepdims=True)
    lean /= np.maximum(lean.sum(axis=1, keepdims=True), 1e-30)
    excess = (np.diff(shard.offsets) - shard.prior.sum(axis=1)).clip(0)
    counts = np.zeros((n_groups, 4 * shard.prior.size + 4), np.int32)
    counts[:, :-4] = np.repeat(lean * excess[:, None], 4)
    return State(counts, np.zeros(shard.prior.size, np.int64))


def sweep(
    shard: Documents,
    state: State,
    ratios: np.ndarray,
    scales: np.ndarray,
    key: np.uint64,
    dtype: np.dtype,
    n_kept_chains: int,
    afresh: bool,
) -> tuple[State, tuple[np.ndarray, np.ndarray]]:
    counts = np.empty(state.counts.shape, np.int32)
    word_counts = np.empty(ratios.shape, np.int32)
    totals = np.empty(scales.shape, np.int64)
    sweep_documents(
        shard.tokens,
        shard.offsets,
        shard.prior,
        shard.first_document,
        state.counts,
        ratios,
        scales,
        key,
        counts,
        word_counts,
        totals,
    )
    kept = state.kept
    if n_kept_chains:
        kept = add_document_counts(np.zeros_like(kept) if afresh else kept, counts, n_kept_chains)
    return State(counts, kept), (word_counts.astype(dtype, copy=False), totals)


def mean_theta(pair: tuple[Documents, State], n_draws: int) -> np.ndarray:
    shard, state = pair
    shapes = shard.prior + state.kept.reshape(-1, 3) / n_draws
    return shapes / shapes.sum(axis=1, keepdims=True)


def weigh_namings(pair: tuple[Documents, State]) -> np.ndarray:
    return naming_weights(pair[0].prior, pair[1].counts)


def rename(state: State, namings: np.ndarray) -> State:
    counts = state.counts.copy()
    by_class = counts[:, :-4].reshape(len(counts), -1, 3, 4)
    counts[:, :-4] = renaming.rename(by_class, namings).reshape(len(counts), -1)
    return State(counts, state.kept)
