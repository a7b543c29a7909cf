"""Pairs of words that complaints keep putting together, whether or not a pack lists them."""

import numpy as np

from spsa.core.classes import NEGATIVE
from spsa.results.problems.words import STEP, Words
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import neighbours

_REACH = 7 * STEP


def find_patterns(words: Words, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The uses of these terms that stand near a word with which they make a complaint, and it."""
    chosen = np.flatnonzero(np.isin(words.terms, terms))
    rows, partners = neighbours(chosen, np.ones(len(words.terms), bool), words.places, _REACH)
    uses = chosen[rows]
    features = 2 * words.terms + words.negated
    own, other = words.terms[uses], features[partners]
    pairs, firsts = intern(own.astype(np.uint64) << np.uint64(32) | other.astype(np.uint64))
    together, complaints = np.bincount(pairs), np.bincount(pairs, words.labels[uses] == NEGATIVE)
    own, other = own[firsts], other[firsts]
    by_chance = np.bincount(words.terms[uses])[own] * np.bincount(features)[other] / len(features)
    of_thing = words.count_terms(words.labels == NEGATIVE)[own]
    telling = (complaints >= np.maximum(3, 0.03 * of_thing)) & (complaints >= 0.75 * together)
    telling &= (together >= 15 * by_chance) & (own != other // 2)
    kept = np.flatnonzero(telling[pairs] & (words.labels[uses] != 2))
    kept = kept[np.lexsort((-complaints[pairs[kept]], uses[kept]))]
    _, first = np.unique(uses[kept], return_index=True)
    return uses[kept[first]], partners[kept[first]]
