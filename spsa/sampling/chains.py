"""Running chains: sweep after sweep over the shards, with sums of the sweeps that are kept."""

from itertools import pairwise

import numpy as np

from spsa.core.shards import LocalShards, Shards, thread_count, thread_map
from spsa.sampling import renaming, shard_steps
from spsa_kernels.sampling import words
from spsa_kernels.sampling.moments import add_word_moments
from spsa_kernels.sampling.tokens import LOG_UNIT
from spsa_kernels.vectors import LANES

# Below these sizes, waking threads twice a sweep costs more than it saves.
_FEWEST_TOKENS_TO_SHARE = 150_000
_FEWEST_BLOCKS_PER_THREAD = 40
_INT32_LIMIT = 2**31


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
        self._seed, self._keys = seed, np.random.SFC64(seed)
        n_groups, width = -(-n_chains // 4), n_words // 4 * 4 + 4
        frequencies = shards.sum(shard_steps.word_frequencies, n_words, width)
        self.n_tokens = int(frequencies.sum())
        self._frequencies: np.ndarray = frequencies.astype(
            np.int32 if frequencies.max() < _INT32_LIMIT else np.int64
        )
        if isinstance(shards, LocalShards) and self.n_tokens * n_groups < _FEWEST_TOKENS_TO_SHARE:
            self.shards = LocalShards(shards.values, n_jobs=1)
        self._states = shards.map(shard_steps.start, n_groups)

        n_blocks = -(-width // words.BLOCK)
        n_runs = max(1, min(thread_count(n_jobs), n_blocks * n_groups // _FEWEST_BLOCKS_PER_THREAD))
        self._runs = list(pairwise(n_blocks * run // n_runs for run in range(n_runs + 1)))
        self._sums = np.empty((n_groups, n_blocks, words.N_SUMS, LANES))
        # Under a flat φ the first sweep gives out classes by the documents' labels alone.
        self._ratios = np.zeros((n_groups, 8 * width), np.float32)
        self._ratios[:, : 8 * n_words] = 1
        self._scales = np.ones((n_groups, 16), np.float32)
        self._log_terms = np.full(4 * n_groups, -self.n_tokens * np.log(max(n_words, 1)))
        # A few snapshots of each chain's counts tell its classes apart, given enough words.
        self._kept_per_snapshot = min(1 + n_words // 32, 16)
        self.forget()

    def forget(self) -> None:
        """Make everything so far burn-in."""
        self.n_kept = 0
        self._moments = np.zeros(9 * len(self._frequencies))
        self._snapshots = np.zeros(self._ratios.shape)
        self._traces = np.empty((64, len(self._log_terms), 4))

    def sweep(self, keep: bool) -> np.ndarray:
        """Returns log p(words | θ, φ) of each chain, and of any that only fill up a group."""
        key = np.uint64(self._keys.random_raw())
        dtype = self._frequencies.dtype
        self._states, (word_counts, totals) = self.shards.advance(
            shard_steps.sweep,
            self._states,
            self._ratios,
            self._scales,
            key,
            dtype,
            self.n_chains if keep else 0,
            self.n_kept == 0,
        )
        self.n_sweeps += 1
        log_likelihoods = totals[:, 12:].ravel() * LOG_UNIT + self._log_terms
        if keep:
            self._record(word_counts, totals, log_likelihoods)
        self._word_counts = word_counts
        self._draw_phi(key, totals if keep else None)
        return log_likelihoods

    def rename_classes(self) -> None:
        """After a sweep, let each chain draw anew which of its classes has which name."""
        weights = self.shards.zip(self._states).sum(shard_steps.weigh_namings) * LOG_UNIT
        rng = np.random.default_rng([self._seed, self.n_sweeps])
        namings = renaming.draw_namings(weights, rng)
        if (namings == renaming.NAMINGS[0]).all():
            return
        self._states = self._states.map(shard_steps.rename, namings)
        counts = renaming.rename(self._by_class(self._word_counts, 1), namings)
        running = counts[:, :, :2].cumsum(axis=2, dtype=counts.dtype)
        self._word_counts = np.ascontiguousarray(running.reshape(len(running), -1))
        self._draw_phi(rng.integers(2**64, dtype=np.uint64), None)

    def _by_class(self, word_counts: np.ndarray, n_sweeps: float) -> np.ndarray:
        """(groups, words, classes, chains), from a sum of that many of the kernels' tables."""
        first, second = np.moveaxis(word_counts.reshape(len(word_counts), -1, 2, 4), 2, 0)
        return np.stack([first, second - first, self._frequencies[:, None] * n_sweeps - second], 2)

    def _draw_phi(self, key: np.uint64, kept_totals: np.ndarray | None) -> None:
        # New arrays, since a cluster may still hold the old ones to repeat a step from.
        ratios = self._ratios = np.empty(self._ratios.shape, np.float32)
        self._scales = np.empty(self._scales.shape, np.float32)
        shifts = np.zeros(self._scales.shape, np.float32)
        model = self._word_counts, self._frequencies, self.n_words, self.beta

        def draw(run: tuple[int, int]) -> None:
            words.draw_words(*model, key, shifts, *run, ratios, self._sums)
            if kept_totals is not None:
                first, last = (min(block * words.BLOCK, len(self._frequencies)) for block in run)
                add_word_moments(*model, kept_totals, self.n_chains, first, last, self._moments)

        while True:
            list(thread_map(draw, self._runs, self.n_jobs))
            if words.normalise(self._sums, self.n_tokens, shifts, self._scales, self._log_terms):
                return
            kept_totals = None  # The moments are in; only the draws are repeated.

    def _record(
        self, word_counts: np.ndarray, totals: np.ndarray, log_likelihoods: np.ndarray
    ) -> None:
        if self.n_kept == len(self._traces):
            self._traces = np.concatenate([self._traces] * 2)
        row = self._traces[self.n_kept]
        row[:, 0] = log_likelihoods
        row[:, 1:] = totals[:, :12].reshape(-1, 3, 4).swapaxes(1, 2).reshape(-1, 3)
        row[:, 1:] /= max(self.n_tokens, 1)
        if self.n_kept % self._kept_per_snapshot == 0:
            self._snapshots += word_counts
        self.n_kept += 1

    def traces(self) -> np.ndarray:
        """(kept sweeps, chains, 4): log p(words | θ, φ), then each class's share of the tokens."""
        return self._traces[: self.n_kept, : self.n_chains]

    def word_moments(self) -> np.ndarray:
        """(3, classes, words): the posterior means of the counts, of φ and of φ²."""
        by_word = self._moments.reshape(-1, 3, 3, 4).transpose(2, 1, 0, 3).reshape(3, 3, -1)
        return by_word[:, :, : self.n_words] / (self.n_kept * self.n_chains)

    def word_counts_by_chain(self) -> np.ndarray:
        """(chains, classes, words): mean counts over some of the kept sweeps."""
        n_snapshots = np.ceil(self.n_kept / self._kept_per_snapshot)
        counts = self._by_class(self._snapshots, n_snapshots).transpose(0, 3, 2, 1) / n_snapshots
        return np.concatenate(counts)[: self.n_chains, :, : self.n_words]

    def theta(self) -> Shards:
        return self.shards.zip(self._states).map(
            shard_steps.mean_theta, self.n_kept * self.n_chains
        )
