"""Statements: the places where a review gives a thing a quality, as in "the walls are thin"."""

from typing import NamedTuple

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import is_first
from spsa.results.index import Index
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.words import STEP, Words
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import neighbours, run_keys
from spsa_kernels.text import roles

_PLAIN_SCORE = 2
_REACH = 5 * STEP
_LATER_THING = 0.3
_GRADING = roles.INTENSIFIER | roles.DIMINISHER | roles.EXCESS | roles.COPULA
_NO_SUBJECT = roles.WISH | roles.REQUEST | roles.STORY | roles.MIDDLING
_POINTS = 4


class Statements(NamedTuple):
    opinions: np.ndarray  # the word that holds the opinion
    subjects: np.ndarray  # the word that it is said of, which is the same word if there is none
    things: np.ndarray  # the term that it is said of, or -1
    qualities: np.ndarray

    def take(self, rows: np.ndarray) -> "Statements":
        return Statements(*(column[rows] for column in self))


def find_statements(index: Index, words: Words, label: int) -> Statements:
    """The complaints (NEGATIVE) or the compliments (POSITIVE), with their things."""
    opinions, qualities = _opinions(words, label)
    said = _with_subjects(words, opinions, quality_rules().same[qualities])
    return said.take(_evidence(index, words, said, label) >= _POINTS)


def _opinions(words: Words, label: int) -> tuple[np.ndarray, np.ndarray]:
    sign, contrary = (-1, POSITIVE) if label == NEGATIVE else (1, NEGATIVE)
    agrees, disagrees = words.labels == label, words.labels == contrary
    # A pack cannot know that "small" is praise for a camera, or that a perfume should "smell".
    holds = words.count_terms(agrees & ~words.negated) >= words.count_terms(disagrees & ~words.negated)
    strength = sign * words.scores
    stated = ~words.negated & (strength > 0) & holds[words.terms]
    qualities = words.qualities.copy()
    if label == NEGATIVE:
        denied = words.negated & (strength <= 0)
        qualities[denied] = quality_rules().opposite[qualities[denied]]
        before = words.token_roles[words.starts - 1]
        excessive = (before & roles.EXCESS > 0) & ~stated & ~words.negated
        qualities[excessive] = OTHER
        asks = (words.roles & roles.REQUEST > 0) & (qualities == OTHER)
        absent = denied & words.is_thing[words.terms] & (before & roles.NEGATOR > 0)
        qualities[asks | (absent & (qualities == OTHER))] = MISSING
        stated |= denied | asks | excessive
    opinions = np.flatnonzero(stated & ~disagrees)
    return opinions, qualities[opinions]


def _with_subjects(words: Words, opinions: np.ndarray, qualities: np.ndarray) -> Statements:
    """Give each opinion the likeliest word nearby as its subject.

    A word is likelier the nearer it stands, and the more often it draws that quality elsewhere.
    """
    is_own = words.negated[opinions] & words.is_thing[words.terms[opinions]]
    things = np.where(is_own, words.terms[opinions], words.inner_things[opinions])
    subjects, seeking = opinions.copy(), np.flatnonzero(things < 0)
    can_be = words.is_thing[words.terms] | ((words.scores == 0) & (words.roles & _NO_SUBJECT == 0))
    can_be[opinions[~is_own]] = False
    rows, others = neighbours(opinions[seeking], can_be, words.places, _REACH)
    rows, terms = seeking[rows], words.terms[others]
    gaps = words.places[others] - words.places[opinions[rows]]
    asks = words.roles[opinions[rows]] & roles.REQUEST > 0
    nearness = np.where(np.where(asks, gaps < 0, gaps > STEP), _LATER_THING, 1)
    nearness = nearness / np.maximum(np.abs(gaps), STEP) ** 1.5
    nearness *= np.where(words.is_thing, 1, np.where(words.is_vague, 0.4, 0.15))[terms]
    faults = _faults(words, opinions, qualities)[rows]
    pairs, _ = intern(terms.astype(np.uint64) << np.uint64(32) | faults)
    affinity = np.bincount(pairs, nearness)[pairs] / (words.count_terms()[terms] + 20)
    order = np.lexsort((-nearness * np.sqrt(affinity), rows))
    best = order[is_first(rows[order])]
    subjects[rows[best]], things[rows[best]] = others[best], terms[best]
    return Statements(opinions, subjects, things, qualities)


def _faults(words: Words, opinions: np.ndarray, qualities: np.ndarray) -> np.ndarray:
    return np.where(qualities == OTHER, 256 + words.terms[opinions], qualities).astype(np.uint64)


def attraction(words: Words, said: Statements) -> tuple[np.ndarray, np.ndarray]:
    """How often each statement's thing draws its quality, and how many times chance that is."""
    faults = _faults(words, said.opinions, said.qualities)
    pairs, _ = intern(said.things.astype(np.uint64) << np.uint64(32) | faults)
    together = np.bincount(pairs)[pairs] * (said.things >= 0)
    faults = faults.astype(np.int64)
    by_chance = np.bincount(faults)[faults] * words.count_terms()[said.things] / len(words.terms)
    return together, together / by_chance


def _evidence(index: Index, words: Words, said: Statements, label: int) -> np.ndarray:
    """Points for each statement being meant as the pack lists it."""
    opinions = said.opinions
    starts, agrees = words.starts[opinions], words.labels == label
    spellings = 2 * index.tokens.words[words.starts].astype(np.int64) + words.negated
    wordings = np.where(words.lengths > 1, -1 - words.terms, spellings)
    wordings -= wordings.min(initial=0)
    agreeing = np.bincount(wordings, agrees)[wordings[opinions]]
    reliability = (agreeing + 1) / (np.bincount(wordings)[wordings[opinions]] + 1.5)
    together, lift = attraction(words, said)
    openings = index.tokens.by_clause[words.clauses[opinions]]
    doubts = np.append(0, np.cumsum(words.token_roles & (roles.WISH | roles.NEGATOR) > 0, dtype=np.int32))
    is_doubted = (doubts[starts] > doubts[openings]) & ~words.negated[opinions]
    points = 2 * agrees[opinions].astype(np.int8)
    points += np.abs(words.scores[opinions]) >= _PLAIN_SCORE
    points += reliability >= 0.7
    points -= reliability < 0.45
    points += (words.token_roles[starts - 1] & _GRADING > 0) | (words.lengths[opinions] > 1)
    points += (together >= 3) & (lift >= 6)
    points += index.reviews.labels[words.reviews[opinions]] == label
    points -= 2 * is_doubted
    return points
