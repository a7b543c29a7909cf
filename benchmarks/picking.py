"""Ways to choose sentences for labelling. None beats random picks, which `spsa label` uses.

Each takes a model, texts in random order, their labels and a count, and returns rows in order.
"""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from spsa.evaluation.same_words import without_punctuation, wordings
from spsa.text.corpus import tokenize

_REFIT_EVERY = 5
_SHORTLIST = 15
_LENGTH_WEIGHT, _KERNEL_WIDTH = 0.2, 0.05
# Roughly the prior precision of a word's weight in `teach`.
_WORD_PRECISION = 2.4


def at_random(model, texts, codes, count):
    firsts = np.unique(wordings(tokenize(texts)), return_index=True)[1]
    return np.sort(firsts)[:count].tolist()


def typical_and_informative(model, texts, codes, count):
    """The best of some thirty variants on the development rows.

    Kernel herding keeps the picks typical in their probabilities and length. Of the sentences that
    it favours, the one whose label would most narrow the word weights' part in all scores wins.
    """
    corpus = tokenize(texts)
    probabilities = model.score_documents(corpus).probabilities
    corpus = without_punctuation(corpus)
    lengths = np.diff(corpus.document_token_offsets)
    points = np.column_stack([probabilities, _LENGTH_WEIGHT * np.log1p(lengths)])
    closeness = np.exp(-cdist(points, points, "sqeuclidean") / _KERNEL_WIDTH)
    owners = np.repeat(np.arange(len(texts)), lengths)
    shape = len(texts), len(corpus.vocabulary)
    words = sparse.csr_array((lengths[owners] ** -0.5, (owners, corpus.tokens)), shape)
    prior = (words @ words.T).toarray() / _WORD_PRECISION
    precision = (1 - (probabilities**2).sum(axis=1)) / 2 + 1e-6  # of one label
    density, explained, rows = closeness.mean(axis=0), np.zeros((count, len(texts))), []
    for step in range(count):
        lacking = density - closeness[rows].sum(axis=0) / (step + 1)
        lacking[rows] = -np.inf
        shortlist = np.argsort(-lacking)[:_SHORTLIST]
        covariance = prior[shortlist] - explained[:step, shortlist].T @ explained[:step]
        variance = covariance[np.arange(_SHORTLIST), shortlist] + 1 / precision[shortlist]
        best = (covariance**2 @ precision / variance).argmax()
        explained[step] = covariance[best] / np.sqrt(variance[best])
        rows.append(shortlist[best])
    return rows


def least_sure(model, texts, codes, count):
    """The usual active learner: the smallest margin between the two likeliest classes."""
    corpus, rows = tokenize(texts), []
    while len(rows) < count:
        taught = model.with_labels([texts[row] for row in rows], codes[rows])
        ranked = np.sort(taught.score_documents(corpus).probabilities)
        margins = ranked[:, 2] - ranked[:, 1]
        margins[rows] = np.inf
        rows += np.argsort(margins)[:_REFIT_EVERY].tolist()
    return rows


STRATEGIES = {
    "random (spsa label)": at_random,
    "typical and informative": typical_and_informative,
    "least sure first": least_sure,
}
