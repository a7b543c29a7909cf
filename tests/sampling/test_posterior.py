"""The posterior itself: against exact enumeration, and against other samplers of the model."""

import shutil

import numpy as np
import pytest

from benchmarks import sampler_peers as peers
from benchmarks.data import sentences
from benchmarks.sampler_workloads import published
from spsa import PSAClassifier, Reviews, SPSAClassifier
from spsa.core.classes import CLASSES
from spsa.core.shards import LocalShards
from spsa.sampling.chains import Chains
from spsa.sampling.diagnostics import effective_sample_size
from spsa.sampling.gibbs import Schedule, sample_posterior
from spsa.text.corpus import tokenize
from tests.sampling.references import documents_of, exact_posterior, exact_theta

SENTENCES, LABELS = ["dirty room", "room", "lovely pool"], ["negative", "neutral", "positive"]
REVIEWS = Reviews(["lovely room dirty", "dirty"], [5, 1])
LONG_RUN = {"n_chains": 32, "burn_in": 200, "n_sweeps": 6000, "thin": 1, "random_state": 0}


@pytest.mark.parametrize(("beta", "strength"), [(0.2, 1), (0.02, 0.3), (2, 3000)])
def test_the_sampler_matches_enumeration(beta, strength):
    texts = [[0, 1, 0], [], [2, 1, 2, 2, 0]]
    prior = strength * np.array([[4.1, 0.3, 1.1], [1, 2, 3], [0.5, 1.1, 3.1]])
    shards = LocalShards([documents_of(texts, prior)])
    posterior = sample_posterior(shards, 4, beta, Schedule(64, 500, 8000), seed=0)
    phi, phi_std, theta = exact_posterior(texts, prior, 4, beta)
    tolerance = 0.012 if beta < 0.1 else 0.003  # Sparse priors mix slowly.
    np.testing.assert_allclose(posterior.phi, phi, atol=tolerance)
    np.testing.assert_allclose(posterior.phi_std, phi_std, atol=tolerance)
    np.testing.assert_allclose(posterior.theta.values[0], theta, atol=tolerance)


def test_renaming_classes_leaves_the_posterior_as_it_is():
    texts, prior = [[0, 0, 1, 0], [2, 1, 2, 2]], np.array([[1.1, 0.3, 0.1], [0.4, 0.2, 0.9]])
    chains = Chains(LocalShards([documents_of(texts, prior)]), 3, 0.2, 254, seed=0, n_jobs=1)
    for sweep in range(1500):
        chains.sweep(keep=sweep >= 50)
        chains.rename_classes()
    phi, _, theta = exact_posterior(texts, prior, 3, 0.2)
    np.testing.assert_allclose(chains.word_moments()[1], phi, atol=0.003)
    np.testing.assert_allclose(chains.theta().values[0], theta, atol=0.003)


@pytest.mark.parametrize(
    ("estimator", "reviews", "observed"),
    [
        (PSAClassifier, None, np.eye(3)),
        (PSAClassifier, REVIEWS, np.eye(3)[[0, 1, 2, 2, 0]]),
        (SPSAClassifier, None, [[8, 1, 1], [1, 8, 1], [1, 1, 8]]),
        (SPSAClassifier, REVIEWS, [[8, 1, 1], [1, 8, 1], [1, 1, 8], [3, 3, 4], [4, 3, 3]]),
    ],
)
def test_the_published_models_match_enumeration(estimator, reviews, observed):
    model = estimator.paper(**LONG_RUN).fit(SENTENCES, LABELS, reviews=reviews)

    def ids(text):
        return [model.vocabulary_[word] for word in text.split()]

    texts = list(map(ids, SENTENCES + (reviews.texts if reviews else [])))
    phi, phi_std, theta = exact_posterior(texts, np.add(observed, 0.1), 4, 0.2)
    np.testing.assert_allclose(model.phi_, phi, atol=0.004)
    np.testing.assert_allclose(model.phi_std_, phi_std, atol=0.004)
    np.testing.assert_allclose(model.theta_, theta, atol=0.004)
    unseen = ["pool", "dirty pool room", "lovely lovely room"]
    expected = [exact_theta(ids(text), phi, 0.1) for text in unseen]
    np.testing.assert_allclose(model.predict_proba(unseen), expected, atol=0.008)


@pytest.mark.parametrize("peer", [peers.jags_chain, peers.collapsed_chain])
def test_phi_agrees_with_another_sampler_on_real_sentences(data, peer):
    if peer is peers.jags_chain and not shutil.which("jags"):
        pytest.skip("JAGS is not installed")
    texts, labels = map(list, sentences(data, "hotel", 30))
    work = published(texts, np.array(list(map(CLASSES.index, labels))), gamma=1)
    model = SPSAClassifier.paper(**LONG_RUN | {"n_chains": 8}).fit(texts, labels)
    columns = map(model.vocabulary_.get, tokenize(texts).vocabulary.words)
    phi = model.phi_[:, [column for column in columns if column is not None]]
    draws = np.array([draw.phi.ravel() for draw in peer(work, 200, 3000)])
    error = draws.std(axis=0) / np.sqrt(effective_sample_size(draws[:, None]))
    scores = (phi.ravel() - draws.mean(axis=0)) / error
    assert np.sqrt(np.mean(scores**2)) < 1.25
    assert np.abs(scores).max() < 5.5
