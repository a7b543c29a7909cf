"""Scores with intervals, from resampling whole groups of sentences.

A stack of confusion matrices has shape (1 + REPLICATES, 3, 3): the sample itself, then its
resamples. Scores keep the first axis, so the difference of two methods' scores is paired.
"""

import numpy as np

from spsa.evaluation.results import Estimate

REPLICATES = 2000
_CHUNK = 100


def resample_confusions(
    labels: np.ndarray, answers: np.ndarray, groups: np.ndarray, seed: int
) -> np.ndarray:
    """A stack for each row of `answers` (methods, sentences), where -1 is no answer."""
    groups = np.unique(groups, return_inverse=True)[1]
    n_groups = groups.max() + 1
    counts = np.zeros((n_groups, len(answers), 3, 3))
    methods, rows = np.nonzero(answers >= 0)
    np.add.at(counts, (groups[rows], methods, labels[rows], answers[methods, rows]), 1)
    rng = np.random.default_rng(seed)
    stacks = [counts.sum(axis=0, keepdims=True)]
    for _ in range(REPLICATES // _CHUNK):
        drawn = rng.integers(n_groups, size=(_CHUNK, n_groups))
        times = [np.bincount(replicate, minlength=n_groups) for replicate in drawn]
        stacks.append(np.tensordot(np.array(times, float), counts, 1))
    return np.concatenate(stacks).swapaxes(0, 1)


def by_chance(confusions: np.ndarray) -> np.ndarray:
    """What to expect if the same answers were dealt out to the sentences at random."""
    labelled, answered = confusions.sum(-1, keepdims=True), confusions.sum(-2, keepdims=True)
    return labelled * answered / labelled.sum(-2, keepdims=True)


def precision(confusions: np.ndarray) -> np.ndarray:
    return _ratio(confusions.diagonal(0, -2, -1), confusions.sum(-2))


def recall(confusions: np.ndarray) -> np.ndarray:
    return _ratio(confusions.diagonal(0, -2, -1), confusions.sum(-1))


def macro_f1(confusions: np.ndarray) -> np.ndarray:
    """The mean F1 of the classes that occur among the labels."""
    labelled, answered = confusions.sum(-1), confusions.sum(-2)
    f1 = 2 * confusions.diagonal(0, -2, -1) / np.maximum(labelled + answered, 1)
    return _ratio(f1.sum(-1), (labelled > 0).sum(-1))


def estimate(scores: np.ndarray) -> Estimate:
    low, high = np.nanpercentile(scores[1:], [2.5, 97.5])
    return Estimate(float(scores[0]), float(low), float(high))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.full(part.shape, np.nan), where=whole > 0)
