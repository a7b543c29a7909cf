"""E[θ | words] against a dynamic programme, and against closed forms for very long texts."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln

from spsa.core.errors import InputError
from spsa.sampling.prediction import expected_theta, token_sentiments
from tests.sampling.references import exact_theta

RNG = np.random.default_rng(0)
PHIS = {
    "alike": RNG.dirichlet([20] * 12, 3),
    "distinct": RNG.dirichlet([0.7] * 12, 3),
    "disjoint": np.kron(np.eye(3), [0.25] * 4) + 1e-14,
}
texts = st.lists(st.lists(st.integers(-1, 11), max_size=40), max_size=6)


def theta_of(words, phi, alpha=0.1):
    return expected_theta(words, [0, len(words)], phi, alpha)[0]


def flat(batch):
    tokens = np.array([word for text in batch for word in text], np.int32)
    return tokens, np.cumsum([0, *map(len, batch)])


@pytest.mark.parametrize("kind", PHIS)
@pytest.mark.parametrize("alpha", [0.001, 0.1, 2.5, 1e4])
@pytest.mark.parametrize("n", [1, 6, 7, 14, 15, 22, 30, 46, 80, 130, 280, 300])
def test_matches_the_dynamic_programme(kind, alpha, n):
    rng, phi = np.random.default_rng(n), PHIS[kind]
    mixture = rng.dirichlet([0.5 if n % 2 else 3] * 3) @ phi
    words = rng.choice(12, n, p=mixture / mixture.sum())
    tolerance = 1e-8 if n <= 46 else 1e-5
    np.testing.assert_allclose(
        theta_of(words, phi, alpha), exact_theta(words, phi, alpha), atol=tolerance
    )


@pytest.mark.parametrize("alpha", [0.001, 0.1, 30])
@pytest.mark.parametrize(
    "counts", [(700, 300, 500), (0, 2000, 1), (5, 0, 30_000), (100_000, 0, 0), (9e4, 2e4, 4e4)]
)
def test_a_long_text_of_unmistakable_words_gives_their_shares(counts, alpha):
    words = np.repeat(
        [0, 4, 8], np.array(counts, int)
    )  # One class after another is the worst order.
    expected = np.add(counts, alpha) / (len(words) + 3 * alpha)
    np.testing.assert_allclose(theta_of(words, PHIS["disjoint"], alpha), expected, atol=1e-6)


def test_a_long_text_that_cannot_tell_two_classes_apart_splits_them_evenly():
    phi = np.array([[1, 1e-14], [1, 1e-14], [1e-14, 1]])
    theta = theta_of(np.repeat([0, 1], [6000, 4000]), phi)
    np.testing.assert_allclose(theta, [0.3, 0.3, 0.4], atol=0.01)


def test_token_sentiments_match_enumeration():
    words, phi = [3, 7, 3, 0, 11], PHIS["distinct"]
    classes = np.array(list(product(range(3), repeat=len(words))))
    chosen = np.eye(3)[classes]
    weights = phi[classes, words].prod(axis=1) * np.exp(gammaln(0.1 + chosen.sum(1)).sum(1))
    expected = np.tensordot(weights / weights.sum(), chosen, 1)
    np.testing.assert_allclose(token_sentiments(words, [0, 5], phi, 0.1), expected, atol=1e-12)


@given(texts)
def test_a_text_scores_the_same_alone_and_without_its_unknown_words(batch):
    theta = expected_theta(*flat(batch), PHIS["distinct"], 0.1)
    assert theta.shape == (len(batch), 3)
    np.testing.assert_allclose(theta.sum(axis=1), 1)
    for row, text in zip(theta, batch, strict=True):
        known = [word for word in text if word >= 0]
        np.testing.assert_array_equal(row, theta_of(known, PHIS["distinct"]))


@pytest.mark.parametrize("n", [0, 5, 100, 3000])
def test_token_sentiments_add_up_to_theta(n):
    words = np.random.default_rng(n).integers(-1, 12, n)
    sentiments = token_sentiments(words, [0, n], PHIS["distinct"], 0.1)
    np.testing.assert_allclose(sentiments.sum(axis=1), words >= 0)
    total = (0.1 + sentiments.sum(axis=0)) / (0.3 + (words >= 0).sum())
    np.testing.assert_allclose(total, theta_of(words, PHIS["distinct"]), atol=1e-7)


def test_threads_change_nothing():
    rng = np.random.default_rng(0)
    batch = flat([rng.integers(12, size=n) for n in [*rng.integers(30, size=9000), 400, 900]])
    one, three = (expected_theta(*batch, PHIS["distinct"], 0.1, n_jobs) for n_jobs in (1, 3))
    np.testing.assert_array_equal(one, three)


@pytest.mark.parametrize(
    ("tokens", "offsets", "alpha"),
    [([12], [0, 1], 0.1), ([0], [0, 1], 0), ([0], [0, 2], 0.1), ([0], [-1, 1], 0.1)],
)
def test_bad_arrays_are_refused(tokens, offsets, alpha):
    with pytest.raises(InputError):
        expected_theta(tokens, offsets, PHIS["alike"], alpha)
