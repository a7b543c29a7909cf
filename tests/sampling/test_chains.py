"""Whole sweeps: against the plain reference, for independence, and for their invariants."""

import pickle
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.sampler_workloads import Workload
from spsa.core.shards import LocalShards
from spsa.sampling import chains as chains_module
from spsa.sampling.chains import Chains
from spsa.sampling.gibbs import Schedule, sample_posterior
from tests.sampling import references
from tests.sampling.references import documents_of

pytestmark = pytest.mark.filterwarnings("ignore::spsa.core.errors.FitWarning")

strengths = st.sampled_from([1e-3, 0.1, 1.1, 8.1, 3000, 1e7])


@st.composite
def workloads(draw):
    n_words = draw(st.sampled_from([1, 2, 3, 4, 7, 128, 300]))
    texts = draw(
        st.lists(st.lists(st.integers(0, n_words - 1), max_size=20), min_size=1, max_size=8)
    )
    prior = draw(st.lists(strengths, min_size=3 * len(texts), max_size=3 * len(texts)))
    return Workload(documents_of(texts, prior), n_words, draw(strengths))


def random_workload(n_documents, longest, n_words):
    rng = np.random.default_rng(0)
    texts = [rng.integers(n_words, size=n) for n in rng.integers(longest, size=n_documents)]
    return Workload(
        documents_of(texts, longest * rng.dirichlet([2] * 3, n_documents) + 7), n_words, 0.2
    )


def sample(work, shards, schedule, seed=0, n_jobs=1):
    return sample_posterior(shards, work.n_words, work.beta, schedule, seed, n_jobs=n_jobs)


def theta_of(posterior):
    return np.concatenate(posterior.theta.collect(np.asarray))


def assert_identical(left, right):
    for name in "phi", "phi_std", "word_counts":
        np.testing.assert_array_equal(getattr(left, name), getattr(right, name))
    np.testing.assert_array_equal(theta_of(left), theta_of(right))
    assert left.diagnostics == right.diagnostics


@pytest.mark.parametrize(("n_documents", "n_words", "n_chains"), [(6, 5, 6), (135, 130, 1)])
def test_sweeps_match_the_plain_reference(n_documents, n_words, n_chains):
    work, n_sweeps = random_workload(n_documents, 14, n_words), 3
    chains = Chains(work.shards(1), n_words, work.beta, n_chains, seed=7, n_jobs=1)
    for _ in range(n_sweeps):
        chains.sweep(keep=True)

    by_document, by_word, traces = [], [], []
    for chain in range(n_chains):
        counts, phi = np.zeros((n_documents, 3)), np.full((3, n_words), 1 / n_words)
        for key in np.random.SFC64(7).random_raw(n_sweeps):
            step = references.sweep(work.documents, work.beta, chain, key, counts, phi)
            counts, word_counts, phi, log_likelihood = step
            by_document.append(counts)
            by_word.append(word_counts)
            traces.append([log_likelihood, *counts.sum(axis=0) / work.n_tokens])
    np.testing.assert_allclose(chains.traces().swapaxes(0, 1).reshape(-1, 4), traces, rtol=1e-5)
    shapes = np.add(by_word, work.beta)
    mass = shapes.sum(axis=2, keepdims=True)
    moments = [by_word, shapes / mass, shapes * (shapes + 1) / (mass * (mass + 1))]
    np.testing.assert_allclose(chains.word_moments(), np.mean(moments, axis=1))
    theta = work.documents.prior + np.mean(by_document, axis=0)
    np.testing.assert_allclose(chains.theta().values[0], theta / theta.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("n_documents", "length", "strength"),
    [(1, 999, 1e9), (999, 1, 1e9), (10, 400, 0.5)],
    ids=["tokens", "documents", "thetas"],
)
def test_streams_are_uncorrelated_across_chains_sweeps_and_seeds(n_documents, length, strength):
    # With one word, a sweep that starts from fixed counts is pure noise.
    shard = documents_of([[0] * length] * n_documents, [strength] * 3 * n_documents)
    shares = np.empty((1500, 2, 8))
    for seed in range(2):
        chains = Chains(LocalShards([shard]), 1, 1.0, 8, seed, 1)
        start = chains._states
        for _ in range(len(shares)):
            chains._states = start
            chains.sweep(keep=True)
        shares[:, seed] = chains.traces()[..., 1]
    series = np.hstack([np.roll(shares.reshape(len(shares), -1), lag, axis=0) for lag in range(3)])
    correlations = np.corrcoef(series.T)[:16][np.triu_indices(16, 1, 48)]
    assert stats.kstest(correlations * np.sqrt(len(shares)), "norm").pvalue > 1e-4
    assert np.abs(correlations).max() * np.sqrt(len(shares)) < 4.7
    # Draws that went together within a sweep would widen the shares' spread.
    inflation = (length + 3 * strength) / (1 + 3 * strength)
    assert shares.var() == pytest.approx(2 / 9 * inflation / (n_documents * length), rel=0.05)


@given(workloads(), st.integers(1, 9), st.integers(0, 2**70))
def test_counts_are_conserved_and_rows_lie_on_the_simplex(work, n_chains, seed):
    chains = Chains(work.shards(1), work.n_words, work.beta, n_chains, seed, 1)
    for _ in range(5):
        chains.sweep(keep=True)
    assert np.isfinite(chains.traces()).all()
    assert (chains.traces()[..., 0] < 1e-2).all()

    posterior = sample(work, work.shards(1), Schedule(n_chains, 2, 6), seed)
    frequencies = np.bincount(work.documents.tokens, minlength=work.n_words)
    np.testing.assert_allclose(posterior.word_counts.sum(axis=0), frequencies)
    prior, theta = work.documents.prior.astype(float), theta_of(posterior)
    by_document = theta * (prior.sum(axis=1) + np.diff(work.documents.offsets))[:, None] - prior
    np.testing.assert_allclose(
        by_document.sum(axis=0), posterior.word_counts.sum(axis=1), atol=1e-6
    )
    for rows in posterior.phi, theta:
        assert (rows > 0).all()
        np.testing.assert_allclose(rows.sum(axis=1), 1)
    assert (posterior.word_counts >= 0).all()
    assert ((posterior.phi_std >= 0) & (posterior.phi_std <= 0.5)).all()


@given(workloads(), st.lists(st.integers(0, 8), max_size=4), st.integers(1, 5))
def test_any_sharding_gives_the_same_bits(work, cuts, n_chains):
    n = len(work.documents.prior)
    runs = list(pairwise([0, *sorted(min(cut, n) for cut in cuts), n]))
    schedule = Schedule(n_chains, 52, 6)  # long enough to rename the classes once
    assert_identical(
        sample(work, work.cut(runs, 2), schedule), sample(work, work.shards(1), schedule)
    )


@pytest.mark.parametrize("n", [2, 3, 7])
def test_threads_change_no_bit_of_a_larger_run(n):
    work, schedule = random_workload(2000, 90, 25_000), Schedule(5, 3, 6)
    alone = sample(work, work.shards(1), schedule)
    assert_identical(sample(work, work.shards(n), schedule, n_jobs=n), alone)
    assert not np.array_equal(sample(work, work.shards(1), schedule, seed=1).phi, alone.phi)


class DistantShards(LocalShards):
    """As on a cluster: everything travels by pickle, and a step may run twice."""

    def advance(self, function, states, *args):
        given = pickle.dumps((self.values, states.values, args))
        first = super().advance(function, states, *args)
        assert pickle.dumps((self.values, states.values, args)) == given, "an argument changed"
        values, state_values, args = pickle.loads(given)
        function = pickle.loads(pickle.dumps(function))
        second = LocalShards(values).advance(function, LocalShards(state_values), *args)
        np.testing.assert_equal(first[1], second[1])
        return second


def test_steps_are_pure_and_survive_pickling():
    work, schedule = random_workload(30, 20, 50), Schedule(3, 2, 6)
    distant = DistantShards(work.shards(3).values)
    assert_identical(sample(work, distant, schedule), sample(work, work.shards(1), schedule))


def test_counts_too_large_for_32_bits_are_summed_in_64(monkeypatch):
    work, schedule = random_workload(30, 20, 50), Schedule(3, 2, 6)
    narrow = sample(work, work.shards(2), schedule)
    monkeypatch.setattr(chains_module, "_INT32_LIMIT", 1)
    assert_identical(sample(work, work.shards(2), schedule), narrow)


def test_memory_grows_only_by_the_traces():
    work = random_workload(2000, 10, 3000)
    sample(work, work.shards(1), Schedule(4, 0, 4))
    peaks = []
    for n_sweeps in 50, 1000:
        tracemalloc.start()
        sample(work, work.shards(1), Schedule(4, 0, n_sweeps))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 1000 * 1000
