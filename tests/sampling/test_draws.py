"""The random bits, the elementary functions, and the gamma and Dirichlet draws."""

import numba
import numpy as np
import pytest
from scipy import special, stats

from spsa_kernels.sampling import documents, gamma, maths, words
from spsa_kernels.vectors import LANES, load, splat, store
from tests.sampling import references

SHAPES = [0.01, 0.1, 0.2, 0.999, 1, 1.2, 3, 40, 1000, 3e4, 1e6]
UNLIKELY = 1e-4


@numba.njit
def bits_and_functions(key, x):
    bits, logs, exps = np.empty(len(x), np.int32), np.empty_like(x), np.empty_like(x)
    for start in range(0, len(x), 16):
        store(bits, start, maths.random_bits(key, load(maths.LANE_NUMBERS, 0) + start))
        store(logs, start, maths.log(load(x, start)))
        store(exps, start, maths.exp(0 - load(x, start)))
    return bits.view(np.uint32), logs, exps


@numba.njit(error_model="numpy")
def log_gammas(shapes, key, batch):
    work, scratch = gamma.new_workspace()
    logs = np.empty(len(shapes))
    for start in range(0, len(shapes), batch):
        size = min(batch, len(shapes) - start)
        for i in range(size):
            work[gamma.SHAPES + i] = shapes[start + i]
        gamma.draw_gammas(work, scratch, size, key, start)
        gamma.draw_boosts(work, size, key, start)
        for i in range(size):
            logs[start + i] = np.log(np.float64(work[gamma.VALUES + i])) + work[gamma.BOOSTS + i]
    return logs


@numba.njit(error_model="numpy")
def thetas(prior, key, n_blocks):
    work, scratch = gamma.new_workspace()
    counts, drawn = np.zeros(12 * len(prior) + 4, np.int32), np.empty((n_blocks, 12 * len(prior)))
    ones = splat(1, np.float32)
    for block in range(n_blocks):
        first = block * len(prior)
        documents._draw_thetas(work, scratch, prior, counts, 0, len(prior), ones, key, first)
        for i in range(drawn.shape[1]):
            drawn[block, i] = work[gamma.SHAPES + i]
    return drawn.reshape(-1, 3, 4)


def key_of(*numbers):
    return np.uint64(references.subkey(0, *numbers))


def assert_beta_distributed(draws, a, b):
    """Over bins of equal probability, those beyond float32's reach being merged."""
    edges = special.betaincinv(a, b, np.arange(1, 40) / 40)
    edges = np.array([0, *edges[(edges > 1e-9) & (edges < 1 - 1e-4)], 1])
    expected = np.diff(special.betainc(a, b, edges)) * draws.size
    assert len(expected) > 2
    assert stats.chisquare(np.histogram(draws.clip(0, 1), edges)[0], expected).pvalue > UNLIKELY


def test_log_and_exp_match_numpy():
    x = np.geomspace(1e-30, 1e30, 64_000, dtype=np.float32)
    _, logs, exps = bits_and_functions(key_of(0), x)
    np.testing.assert_allclose(logs, np.log(x.astype(float)), rtol=3e-7, atol=1e-7)
    np.testing.assert_allclose(exps, np.exp(-x.astype(float).clip(max=60)), rtol=6e-6)


def test_random_bits_match_the_reference():
    bits = bits_and_functions(key_of(1), np.ones(64, np.float32))[0]
    assert bits.tolist() == [references.random_bits(int(key_of(1)), i) for i in range(64)]


@pytest.mark.parametrize("lag", [1, 2, 4, 12, 16, 1024, 2**17])
def test_pairs_of_a_stream_fill_the_square_evenly(lag):
    cells = bits_and_functions(key_of(lag), np.ones(2**20, np.float32))[0] >> 26
    pairs = (
        cells.reshape(-1, 2, lag)
        if 2**19 % lag == 0
        else cells[: 2**20 // 24 * 24].reshape(-1, 2, lag)
    )
    observed = np.bincount((pairs[:, 0] * 64 + pairs[:, 1]).ravel(), minlength=4096)
    assert UNLIKELY < stats.chisquare(observed).pvalue < 1 - UNLIKELY


def test_gamma_draws_match_the_reference():
    shapes = np.tile(np.float32(SHAPES), 200)
    expected = [references.log_gamma_draw(float(a), key_of(2), i) for i, a in enumerate(shapes)]
    drawn = log_gammas(shapes, key_of(2), gamma.BATCH)
    assert np.all(np.abs(drawn - expected) < 2e-4 / np.sqrt(shapes) / np.minimum(shapes, 1) + 5e-7)


@pytest.mark.parametrize("shape", SHAPES)
def test_gamma_draws_follow_their_distribution(shape):
    shapes = np.full(400_000, shape, np.float32)
    logs = log_gammas(shapes, key_of(3, SHAPES.index(shape)), gamma.BATCH)
    ranks = stats.loggamma(shape).cdf(logs)
    assert stats.kstest(ranks, "uniform").pvalue > UNLIKELY
    for tail in ranks < 1e-3, ranks > 1 - 1e-3:
        assert stats.binomtest(int(tail.sum()), len(tail), 1e-3).pvalue > UNLIKELY


@pytest.mark.parametrize("shape", [1, 5])
def test_neighbours_that_share_a_normal_pair_are_independent(shape):
    logs = log_gammas(np.full(400_000, shape, np.float32), key_of(7, shape), gamma.BATCH)
    cells = (stats.loggamma(shape).cdf(logs) * 16).astype(int).reshape(-1, 2)
    assert stats.chisquare(np.bincount(cells @ [16, 1], minlength=256)).pvalue > UNLIKELY


@pytest.mark.parametrize("batch", [2, 12, 100, 1000])
def test_a_gamma_draw_does_not_depend_on_its_batch(batch):
    shapes = np.tile(np.float32(SHAPES), 400)
    whole = log_gammas(shapes, key_of(4), gamma.BATCH)
    np.testing.assert_array_equal(log_gammas(shapes, key_of(4), batch), whole)


@pytest.mark.parametrize("shape", SHAPES)
def test_theta_is_dirichlet(shape):
    shapes = shape * np.array([1, 2, 1.5])
    drawn = thetas(np.tile(np.float32(shapes), (128, 1)), key_of(5, SHAPES.index(shape)), 200)
    np.testing.assert_allclose(drawn.sum(axis=1), 1, rtol=1e-6)
    for k in range(3):
        assert_beta_distributed(drawn[:, k], shapes[k], shapes.sum() - shapes[k])


@pytest.mark.parametrize("beta", SHAPES)
def test_phi_is_dirichlet_even_for_a_class_without_tokens(beta):
    # Every token is positive, so that φ is a known third each and the ratios give the other two.
    n_groups, frequencies = 5000, np.array([2**31 - 1] * 3 + [0], np.int32)
    counts, ratios = np.zeros((n_groups, 32), np.int32), np.empty((n_groups, 32), np.float32)
    shifts, scales = np.zeros((2, n_groups, 16), np.float32)
    sums, key = np.empty((n_groups, 1, words.N_SUMS, LANES)), key_of(6, SHAPES.index(beta))
    for _ in range(2):
        words.draw_words(counts, frequencies, 3, float(beta), key, shifts, 0, 1, ratios, sums)
        sound = words.normalise(sums, 0, shifts, scales, np.empty(4 * n_groups))
    assert sound
    scales = scales.reshape(-1, 1, 4, 4).astype(float)
    phi = ratios.reshape(-1, 4, 2, 4)[:, :3] * scales[:, :, :2] / scales[:, :, 2:3] / 3
    np.testing.assert_allclose(phi.sum(axis=1), 1, rtol=2e-4)
    for word, k in (0, 0), (2, 1):
        assert_beta_distributed((phi / phi.sum(axis=1, keepdims=True))[:, word, k], beta, 2 * beta)
