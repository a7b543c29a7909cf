"""Plain versions of the sampler's kernels, and exact answers for small problems."""

import math
from itertools import product

import numpy as np
from scipy.special import gammaln, softmax

from spsa.sampling.gibbs import Documents
from spsa_kernels.sampling.words import BLOCK


def documents_of(texts, prior):
    offsets = np.cumsum([0, *map(len, texts)])
    return Documents([word for text in texts for word in text], offsets, np.reshape(prior, (-1, 3)))


def subkey(key, *numbers):
    for number in numbers:
        key = (int(key) + (number + 1) * 0x9E3779B97F4A7C15) % 2**64
        key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        key = (key ^ key >> 27) * 0x94D049BB133111EB % 2**64
        key ^= key >> 31
    return key


def random_bits(key, position):
    x = (position * 0x9E3779B9 + key) % 2**32
    x = (x ^ x >> 16) * 0x21F0AAAD % 2**32
    return (x ^ x >> 15 ^ key >> 32) * 0xD35A2D97 % 2**32


def uniform(key, position):
    return (random_bits(key, position) / 2**32 + 0.5) % 1


def positive_uniform(key, position):
    return ((random_bits(key, position) >> 1) + 0.5) / 2**31


def log_gamma_draw(shape, key, position):
    """Marsaglia and Tsang's method as they wrote it, in doubles, on the kernel's random bits."""
    d = shape - 1 / 3 + (shape < 1)
    log_boost = math.log(positive_uniform(subkey(key, 0), position)) / shape if shape < 1 else 0
    attempt = 0
    while True:
        # At the first attempt, two neighbours share one of Box and Muller's pairs.
        pair, is_second = (position, False) if attempt else divmod(position, 2)
        radius = math.sqrt(-2 * math.log(positive_uniform(subkey(key, 3 * attempt + 1), pair)))
        angle = 2 * math.pi * (uniform(subkey(key, 3 * attempt + 2), pair) - 0.5)
        x = radius * (math.cos(angle) if is_second else math.sin(angle))
        v = (1 + x / math.sqrt(9 * d)) ** 3
        u = 1 - uniform(subkey(key, 3 * attempt + 3), position)
        if v > 0 and math.log(u) < x * x / 2 + d * (1 - v + math.log(v)):
            return math.log(d * v) + log_boost
        attempt += 1


def sweep(documents, beta, chain, key, document_counts, phi):
    """One chain's sweep: new document counts, word counts and φ, and the log-likelihood."""
    group, lane = divmod(chain, 4)
    theta_key, token_key, phi_key = (subkey(key, group, purpose) for purpose in range(3))
    new_counts, word_counts, log_likelihood = np.zeros_like(document_counts), np.zeros_like(phi), 0
    for d, shapes in enumerate(documents.prior + document_counts):
        theta = softmax(
            [log_gamma_draw(shapes[k], theta_key, 12 * d + 4 * k + lane) for k in range(3)]
        )
        for n, word in enumerate(documents.tokens[documents.offsets[d] : documents.offsets[d + 1]]):
            edges = np.cumsum(theta * phi[:, word])
            chance = uniform(subkey(token_key, d), 4 * n + lane)
            k = np.searchsorted(edges, chance * edges[2])
            new_counts[d, k] += 1
            word_counts[k, word] += 1
            log_likelihood += math.log(edges[2])
    logs = np.empty_like(phi)
    for (k, word), n in np.ndenumerate(word_counts):
        start = word // BLOCK * BLOCK
        size = min(BLOCK, phi.shape[1] // 4 * 4 + 4 - start)
        position = 12 * start + 4 * (k * size + word - start) + lane
        logs[k, word] = log_gamma_draw(beta + n, phi_key, position)
    return new_counts, word_counts, softmax(logs, axis=1), log_likelihood


def exact_posterior(texts, prior, n_words, beta):
    """Means and deviations of φ, and means of θ, over every way to give the tokens classes."""
    words = np.concatenate(texts).astype(int)
    rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    classes = np.eye(3)[list(product(range(3), repeat=len(words)))]
    by_word = beta + np.einsum("znk,nw->zkw", classes, np.eye(n_words)[words])
    by_text = prior + np.einsum("znk,nd->zdk", classes, np.eye(len(texts))[rows])
    mass = by_word.sum(axis=2, keepdims=True)
    weights = softmax(
        sum(s * gammaln(a).sum((1, 2)) for s, a in [(1, by_word), (1, by_text), (-1, mass)])
    )
    phi = np.tensordot(weights, by_word / mass, 1)
    squares = np.tensordot(weights, by_word * (by_word + 1) / (mass * (mass + 1)), 1)
    theta = np.tensordot(weights, by_text / by_text.sum(axis=2, keepdims=True), 1)
    return phi, np.sqrt(squares - phi**2), theta


def exact_theta(words, phi, alpha):
    """E[θ | words], by dynamic programming over the counts of the first two classes."""
    n = len(words)
    first, second = np.indices((n + 1, n + 1))
    mass = np.zeros((n + 1, n + 1))
    mass[0, 0] = 1
    for seen, word in enumerate(words):
        third = np.maximum(seen - first - second, 0)
        a, b, c = (
            mass * (alpha + m) * p
            for m, p in zip((first, second, third), phi[:, word], strict=True)
        )
        mass = np.roll(a, 1, axis=0) + np.roll(b, 1, axis=1) + c
        mass /= mass.sum()
    counts = np.array([(mass * m).sum() for m in (first, second, n - first - second)])
    return (alpha + counts) / (3 * alpha + n)
