"""Statements: the places where a review gives a thing a quality, as in "the walls are thin"."""

from typing import NamedTuple

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.ragged import is_first
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.words import STEP, Words
from spsa_kernels.keys import intern
from spsa_kernels.results.statements import neighbours
from spsa_kernels.text import roles

# An opinion at least this strong counts in a neutral clause too.
_PLAIN_SCORE = 2
# How far from an opinion its thing may stand.
_REACH = 5 * STEP
# A thing that stands after the opinion, and not right after it, is this much less likely its own.
_LATER_THING = 0.3


class Statements(NamedTuple):
    opinions: np.ndarray  # the word that holds the opinion
    subjects: np.ndarray  # the word that it is said of, which is the same word if there is none
    things: np.ndarray  # the term that it is said of, or -1
    qualities: np.ndarray

    def take(self, rows: np.ndarray) -> "Statements":
        return Statements(*(column[rows] for column in self))


def find_statements(words: Words, label: int) -> Statements:
    """The complaints (NEGATIVE) or the compliments (POSITIVE) that the packs recognise."""
    rules = quality_rules()
    sign, contrary = (-1, POSITIVE) if label == NEGATIVE else (1, NEGATIVE)
    agrees, disagrees = words.labels == label, words.labels == contrary
    # A pack cannot know that "small" is praise for a camera, or that a perfume should "smell".
    holds_here = words.count_terms(agrees & ~words.negated) >= words.count_terms(
        disagrees & ~words.negated
    )
    strength = sign * words.scores
    plain = ~words.negated & (strength > 0) & (agrees | (~disagrees & (strength >= _PLAIN_SCORE)))
    plain &= holds_here[words.terms]
    qualities = words.qualities.copy()
    if label == NEGATIVE:
        denied = words.negated & (strength < 0) & ~disagrees
        qualities[denied] = np.where(
            qualities[denied] == VERDICT, VERDICT, rules.opposite[qualities[denied]]
        )
        asks = (words.token_roles[words.starts] & roles.REQUEST > 0) & (qualities == OTHER)
        absent = words.is_thing[words.terms] & (words.scores == 0) & words.negated & ~disagrees
        absent &= words.token_roles[words.starts - 1] & roles.NEGATOR > 0
        qualities[asks | absent] = MISSING
        plain |= denied | asks | absent
    opinions = np.flatnonzero(plain & (qualities != OTHER))
    qualities = rules.same[qualities[opinions]]
    is_subject = words.is_thing[words.terms]
    subjects = np.where(is_subject[opinions] & (words.scores[opinions] == 0), opinions, -1)
    is_subject[opinions[subjects < 0]] = False
    things = np.where(subjects < 0, words.inner_things[opinions], words.terms[opinions])
    open_ = np.flatnonzero(things < 0)
    subjects = opinions.copy()
    rows, chosen = _likeliest_subjects(words, opinions[open_], qualities[open_], is_subject)
    subjects[open_[rows]], things[open_[rows]] = chosen, words.terms[chosen]
    return Statements(opinions, subjects, things, qualities)


def _likeliest_subjects(
    words: Words, opinions: np.ndarray, qualities: np.ndarray, is_subject: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The opinions that have a thing nearby, and for each the likeliest such thing.

    A thing is likelier the nearer it stands, and the more often it draws that quality elsewhere.
    """
    rows, others = neighbours(opinions, is_subject, words.places, _REACH)
    gaps = words.places[others] - words.places[opinions[rows]]
    nearness = np.where(gaps > STEP, _LATER_THING, 1) / np.maximum(np.abs(gaps), STEP) ** 2
    terms = words.terms[others]
    pairs, _ = intern(terms.astype(np.uint64) << np.uint64(8) | qualities[rows])
    affinity = np.bincount(pairs, nearness)[pairs] / (words.count_terms()[terms] + 20)
    order = np.lexsort((-nearness * np.sqrt(affinity), rows))
    best = order[is_first(rows[order])]
    return rows[best], others[best]
