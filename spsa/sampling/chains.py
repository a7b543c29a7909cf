"""Running chains: sweep after sweep over the shards, with sums of the sweeps that are kept."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spsa.errors import InputError
from spsa.shards import Shards, thread_count, thread_map
from spsa_kernels.sampling import words
from spsa_kernels.sampling.documents import LOG_UNIT, add_counts, sweep_documents

_FEWEST_BLOCKS_PER_THREAD = 24
_KEPT_PER_SNAPSHOT = 16


@dataclass(eq=False)
class Documents:
    """One shard of the training documents."""

    tokens: np.ndarray  # (N,) int32 ids below n_words
    offsets: np.ndarray  # (D + 1,) int64 into tokens
    prior: np.ndarray  # (D, 3) float32: alpha plus the pseudo-counts of the label or rating
    first_document: int = 0  # its place among all documents, which keys the random streams

    def __post_init__(self) -> None:
        self.tokens = np.require(self.tokens, np.int32, "CW")
        self.offsets = np.require(self.offsets, np.int64, "CW")
        self.prior = np.require(self.prior, np.float32, "CW")
        self.first_document = int(self.first_document)


class _ShardState(NamedTuple):
    counts: np.ndarray  # the last sweep's tokens by document, class and chain
    kept: np.ndarray  # their sum over chains and kept sweeps


class Chains:
    """The sampler's state. What grows with the documents stays in the shards."""

    def __init__(
        self,
        shards: Shards,
        n_words: int,
        beta: float,
        n_chains: int,
        seed: int,
        n_jobs: int | None,
    ) -> None:
        self.shards, self.n_words, self.beta, self.n_chains = shards, n_words, beta, n_chains
        self.n_jobs = n_jobs
        self.n_sweeps = 0
        self._keys = np.random.SFC64(seed)
        n_groups, width = -(-n_chains // 4), n_words // 4 * 4 + 4
        frequencies = shards.sum(_frequencies, n_words, width)
        self.n_tokens = int(frequencies.sum())
        self._frequencies = frequencies.astype(np.int32 if frequencies.max() < 2**31 else np.int64)
        self._states = shards.map(_start, n_groups)

        n_blocks = -(-width // words.BLOCK)
        n_runs = max(1, min(thread_count(n_jobs), n_blocks * n_groups // _FEWEST_BLOCKS_PER_THREAD))
        self._runs = list(pairwise(n_blocks * run // n_runs for run in range(n_runs + 1)))
        self._sums = np.empty((n_groups, n_blocks, words.N_SUMS, 16))
        # Under a flat φ the first sweep gives out classes by the documents' labels alone.
        self._ratios = np.zeros((n_groups, 8 * width), np.float32)
        self._ratios[:, : 8 * n_words] = 1
        self._scales = np.ones((n_groups, 16), np.float32)
        self._log_terms = np.full(4 * n_groups, -self.n_tokens * np.log(max(n_words, 1)))
        self.forget()

    def forget(self) -> None:
        """Make everything so far burn-in."""
        self.n_kept = 0
        self._moments = np.zeros(12 * len(self._frequencies))
        self._snapshots = np.zeros(self._ratios.shape)
        self._totals = np.empty((64, *self._scales.shape), np.int64)
        self._kept_log_terms = np.empty((64, len(self._log_terms)))

    def sweep(self, keep: bool) -> None:
        key = np.uint64(self._keys.random_raw())
        dtype = self._frequencies.dtype
        self._states, (word_counts, totals) = self.shards.advance(
            _sweep_shard,
            self._states,
            self._ratios,
            self._scales,
            key,
            dtype,
            self.n_chains if keep else 0,
            self.n_kept == 0,
        )
        self.n_sweeps += 1
        if keep:
            self._record(word_counts, totals)

        # New arrays, since a cluster may still hold the old ones to repeat a step from.
        ratios = self._ratios = _aligned(self._ratios.shape, np.float32)
        self._scales = np.empty(self._scales.shape, np.float32)
        shifts = np.zeros(self._scales.shape, np.float32)
        frequencies, n_words, beta, sums = self._frequencies, self.n_words, self.beta, self._sums

        def draw(run: tuple[int, int]) -> None:
            words.draw_words(
                word_counts, frequencies, n_words, beta, key, shifts, *run, ratios, sums
            )
            if keep:
                words.add_moments(
                    word_counts, frequencies, totals, n_words, beta, self.n_chains, *run,
                    self._moments,
                )  # fmt: skip

        while True:
            list(thread_map(draw, self._runs, self.n_jobs))
            if words.normalise(sums, self.n_tokens, shifts, self._scales, self._log_terms):
                return
            keep = False

    def _record(self, word_counts: np.ndarray, totals: np.ndarray) -> None:
        if self.n_kept == len(self._totals):
            self._totals = np.concatenate([self._totals] * 2)
            self._kept_log_terms = np.concatenate([self._kept_log_terms] * 2)
        self._totals[self.n_kept] = totals
        self._kept_log_terms[self.n_kept] = self._log_terms
        if self.n_kept % _KEPT_PER_SNAPSHOT == 0:
            self._snapshots += word_counts
        self.n_kept += 1

    def traces(self) -> np.ndarray:
        """(kept sweeps, chains, 4): log p(words | θ, φ), then each class's share of the tokens."""
        totals = self._totals[: self.n_kept].reshape(self.n_kept, -1, 4, 4).swapaxes(2, 3)
        totals = totals.reshape(self.n_kept, -1, 4)
        log_likelihood = totals[..., 3] * LOG_UNIT + self._kept_log_terms[: self.n_kept]
        shares = totals[..., :3] / max(self.n_tokens, 1)
        return np.dstack([log_likelihood, shares])[:, : self.n_chains]

    def word_moments(self) -> np.ndarray:
        """(3, classes, words): the posterior means of the counts, of φ and of φ²."""
        by_word = self._moments.reshape(-1, 3, 4, 4).transpose(2, 1, 0, 3).reshape(4, 3, -1)
        return by_word[:3, :, : self.n_words] / (self.n_kept * self.n_chains)

    def word_counts_by_chain(self) -> np.ndarray:
        """(chains, classes, words): mean counts over some of the kept sweeps."""
        running = self._snapshots.reshape(len(self._snapshots), -1, 2, 4).transpose(2, 0, 3, 1)
        first, second = running.reshape(2, -1, len(self._frequencies))[:, : self.n_chains]
        n_snapshots = -(-self.n_kept // _KEPT_PER_SNAPSHOT)
        counts = [first, second - first, self._frequencies * float(n_snapshots) - second]
        return np.stack(counts, axis=1)[..., : self.n_words] / n_snapshots

    def theta(self) -> Shards:
        return self.shards.zip(self._states).map(_mean_theta, self.n_kept * self.n_chains)


def _aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An empty table of 4-byte values in which no word straddles two cache lines."""
    size = shape[0] * shape[1]
    memory: np.ndarray = np.empty(size + 16, dtype)
    start = -memory.__array_interface__["data"][0] % 64 // 4
    return memory[start : start + size].reshape(shape)


def _frequencies(shard: Documents, n_words: int, width: int) -> np.ndarray:
    """Each word's count, after checking all that the kernels take on trust."""
    tokens, offsets, prior = shard.tokens, shard.offsets, shard.prior
    if prior.shape != (len(offsets) - 1, 3) or not np.all((prior > 0) & (prior < 1e15)):
        raise InputError("The prior must be three positive numbers a document, each under 1e15.")
    if offsets[0] != 0 or offsets[-1] != len(tokens) or np.any(np.diff(offsets) < 0):
        raise InputError("The offsets must rise from 0 to the number of tokens.")
    if len(tokens) and not 0 <= tokens.min() <= tokens.max() < n_words:
        raise InputError(f"Token ids must be at least 0 and below {n_words}.")
    return np.bincount(tokens, minlength=width)


def _start(shard: Documents, n_groups: int) -> _ShardState:
    """Counts that follow the labels, as far as a document's length outweighs its prior."""
    lean = shard.prior - shard.prior.min(axis=1, keepdims=True)
    lean /= np.maximum(lean.sum(axis=1, keepdims=True), 1e-30)
    excess = (np.diff(shard.offsets) - shard.prior.sum(axis=1)).clip(0)
    counts = np.zeros((n_groups, 4 * shard.prior.size + 4), np.int32)
    counts[:, :-4] = np.repeat(lean * excess[:, None], 4)
    return _ShardState(counts, np.zeros(shard.prior.size, np.int64))


def _sweep_shard(
    shard: Documents,
    state: _ShardState,
    ratios: np.ndarray,
    scales: np.ndarray,
    key: np.uint64,
    dtype: np.dtype,
    n_kept_chains: int,
    afresh: bool,
) -> tuple[_ShardState, tuple[np.ndarray, np.ndarray]]:
    counts = np.empty(state.counts.shape, np.int32)
    word_counts = _aligned(ratios.shape, np.int32)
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
        n_kept_chains > 0,
        counts,
        word_counts,
        totals,
    )
    kept = state.kept
    if n_kept_chains:
        kept = add_counts(np.zeros_like(kept) if afresh else kept, counts, n_kept_chains)
    return _ShardState(counts, kept), (word_counts.astype(dtype, copy=False), totals)


def _mean_theta(pair: tuple[Documents, _ShardState], n_draws: int) -> np.ndarray:
    shard, state = pair
    shapes = shard.prior + state.kept.reshape(-1, 3) / n_draws
    return shapes / shapes.sum(axis=1, keepdims=True)
