"""The uncollapsed Gibbs sampler."""

from dataclasses import dataclass

import numpy as np

from spsa.sampling import diagnostics
from spsa.shards import Shards


@dataclass
class Documents:
    tokens: np.ndarray
    offsets: np.ndarray
    prior: np.ndarray
    first_document: int = 0


@dataclass
class Schedule:
    n_chains: int = 4
    burn_in: int | None = None
    n_sweeps: int | None = None
    thin: int = 1


@dataclass
class Posterior:
    phi: np.ndarray
    phi_std: np.ndarray
    word_counts: np.ndarray
    theta: Shards
    diagnostics: diagnostics.Diagnostics


def _start(shard):
    return shard.prior.astype(float)


def _sweep(shard, shapes, phi, key):
    rng = np.random.default_rng([*key, shard.first_document])
    rows = np.repeat(np.arange(len(shapes)), np.diff(shard.offsets))
    weights = ((rng.standard_gamma(shapes) + 1e-30)[rows] * phi.T[shard.tokens]).cumsum(1)
    z = (rng.random(len(rows))[:, None] * weights[:, 2:] > weights[:, :2]).sum(1)
    counts = np.bincount(z * phi.shape[1] + shard.tokens, minlength=phi.size).reshape(3, -1)
    return shard.prior + np.bincount(rows * 3 + z, minlength=shapes.size).reshape(-1, 3), counts


def _theta(shapes):
    return shapes / shapes.sum(1, keepdims=True)


def sample_posterior(shards, n_words, beta, schedule, seed, *, n_jobs=None, verbose=None):
    """One plain NumPy chain."""
    burn_in = 5 if schedule.burn_in is None else schedule.burn_in
    n_sweeps = schedule.n_sweeps or 10
    rng = np.random.default_rng(seed)
    states, phi, total = shards.map(_start), np.ones((3, n_words)), 0
    for sweep in range(burn_in + n_sweeps):
        states, counts = shards.advance(_sweep, states, phi, (seed, sweep))
        phi = _theta(rng.standard_gamma(beta + counts) + 1e-30)
        total = total + counts * (sweep >= burn_in) / n_sweeps
    phi = _theta(total + beta)
    unknown = dict.fromkeys(diagnostics.TRACES)
    report = diagnostics.Diagnostics(unknown, unknown, burn_in, n_sweeps, 1, True)
    return Posterior(phi, phi / np.sqrt(total + beta), total, states.map(_theta), report)
