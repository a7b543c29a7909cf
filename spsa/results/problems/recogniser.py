"""A small network that tells which of the common problems a bag of English words states.

Each word has features, which differ if it is negated. The network sees the highest value of each
feature in the bag, the direction of the sum of the words' vectors, and the number of words. These
pass through a narrow layer before the problems, which are so many that they set the cost.
`python -m benchmarks problems_recogniser` fits it.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors
from safetensors.numpy import load_file

from spsa.core.shards import thread_map
from spsa.core.vectors import unit_rows
from spsa.results.problems.bags import Bags
from spsa.results.problems.word_vectors import vectors_in
from spsa_kernels.keys import intern
from spsa_kernels.results.bags import pool_bags

WEIGHTS = Path(__file__).with_name("recogniser.safetensors")
SCALE = 8  # the length that directions are given, so that their numbers are about as large as 1
# Most clauses plainly state no problem. A cheap early guess sets aside those whose log odds of
# stating one are lower than this.
_GATE = -0.7
_LEAST_PROBABILITY = 0.01
_AT_A_TIME = 1_000  # bags, whose features then stay in the processor's cache


class Guesses(NamedTuple):
    """The problems that bags may state. A bag has a row for each, and they are in order."""

    bags: np.ndarray
    problems: np.ndarray  # places in `known_names()`
    probabilities: np.ndarray
    of_none: np.ndarray  # the probability that the bag states no problem

    @classmethod
    def joined(cls, parts: Iterable["Guesses"]) -> "Guesses":
        none = (np.empty(0, kind) for kind in (np.int32, np.int16, np.float32, np.float32))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def take(self, rows: np.ndarray) -> "Guesses":
        return Guesses(*(column[rows] for column in self))


def recognise(bags: Bags, n_jobs: int | None = 1) -> Guesses:
    numbers, firsts = intern(bags.words.astype(np.uint64))
    features = _word_features(bags.words[firsts])

    def guesses_from(first: int) -> Guesses:
        offsets = bags.offsets[first : first + _AT_A_TIME + 1]
        guesses = _guesses(_bag_features(numbers, offsets, features))
        return guesses._replace(bags=first + guesses.bags)

    starts = range(0, len(bags.offsets) - 1, _AT_A_TIME)
    return Guesses.joined(thread_map(guesses_from, starts, n_jobs))


@cache
def known_names() -> list[list[str]]:
    """The short names that reviewers most often give each problem."""
    with safetensors.safe_open(WEIGHTS, "np") as file:
        return json.loads(file.metadata()["names"])


def usual_shares() -> np.ndarray:
    """Each problem's share of those that the network was fitted on."""
    return _weights()["shares"]


def word_inputs(vectors: np.ndarray) -> np.ndarray:
    """Each vector's direction, and the logarithm of its length."""
    return np.column_stack([SCALE * unit_rows(vectors), np.log(np.linalg.norm(vectors, axis=1))])


def _word_features(words: np.ndarray) -> np.ndarray:
    """Each word's vector, its features, and a column in which a bag will have its length."""
    rows, negated = words // 2, words % 2 > 0
    vectors, weights = vectors_in(rows), _weights()
    inputs = np.column_stack([word_inputs(vectors), weights["own"][rows] * weights["own.step"]])
    features = _layer("word", inputs)
    features[negated] += _layer("negated", inputs[negated])
    return np.column_stack([vectors, features, np.zeros(len(words), np.float32)])


def _bag_features(words: np.ndarray, offsets: np.ndarray, features: np.ndarray) -> np.ndarray:
    width = features.shape[1] - len(_weights()["word.bias"]) - 1
    pooled = pool_bags(words, offsets, features, width)
    pooled[:, :width] = SCALE * unit_rows(pooled[:, :width])
    pooled[:, -1] = np.log1p(np.diff(offsets), dtype=np.float32)
    return pooled


def _guesses(features: np.ndarray) -> Guesses:
    hidden = np.maximum(_layer("hidden", features), 0)
    passed = np.flatnonzero((_layer("gate", hidden)[:, 0] >= _GATE) & (features[:, -1] > 0))
    features, hidden = features[passed], hidden[passed]
    odds = _layer("problem", _layer("direct", features) + _layer("indirect", hidden))
    odds[:, -1:] += _layer("none", hidden)  # The last column is for stating no problem.
    odds -= odds.max(axis=1, keepdims=True)
    np.exp(odds, out=odds)
    totals = odds.sum(axis=1, keepdims=True)
    of_none, odds[:, -1] = odds[:, -1] / totals[:, 0], 0
    bags, problems = np.divmod(np.flatnonzero(odds >= _LEAST_PROBABILITY * totals), odds.shape[1])
    probabilities = odds[bags, problems] / totals[bags, 0]
    return Guesses(passed[bags], problems.astype(np.int16), probabilities, of_none[bags])


def _layer(name: str, inputs: np.ndarray) -> np.ndarray:
    outputs = inputs @ _weights()[f"{name}.weight"].T
    outputs += _weights()[f"{name}.bias"]
    return outputs


@cache
def _weights() -> dict[str, np.ndarray]:
    stored = load_file(WEIGHTS)
    return {name: one if name == "own" else one.astype(np.float32) for name, one in stored.items()}
