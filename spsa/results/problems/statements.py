"""Statements: the places where a review gives a thing a quality, as in "the walls are thin"."""

from typing import NamedTuple

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.core.memory import release_memory
from spsa.languages.pack import QUALITIES
from spsa.results.problems.counting import best_rows, pair_numbers, totals
from spsa.results.problems.evidence import GRADING, POSSIBLE, weigh_opinions
from spsa.results.problems.qualities import MISSING, OTHER, UNHELPFUL, quality_rules
from spsa.results.problems.words import Words
from spsa_kernels.results.statements import STEP, neighbours
from spsa_kernels.text import roles

# How far from an opinion its subject may stand.
_REACH = 5 * STEP
# How likely a word is to be a subject, beside a thing that stands before the opinion or next to it.
_LATER_WORD, _VAGUE_NOUN, _OTHER_WORD = 0.3, 0.6, 0.15
_NO_SUBJECT = roles.WISH | roles.REQUEST | roles.STORY | roles.MIDDLING
# As if each word had this many more uses with no opinion, so that rare ones stay modest.
_UNSEEN_USES = 20
# A thing is typical of a quality that other wordings give it, this many times as often as chance.
_TYPICAL_LIFT = 6


class Statements(NamedTuple):
    opinions: np.ndarray  # the word that holds the opinion
    subjects: np.ndarray  # the word that it is said of, which is the same word if there is none
    things: np.ndarray  # the term that it is said of, or -1
    qualities: np.ndarray  # OTHER for a fault that no pack gives a quality
    together: np.ndarray  # how many statements say the same of the same thing
    lifts: np.ndarray  # how many times as many as chance would give
    evidence: (
        np.ndarray
    )  # the log odds that the words are meant as the pack lists them; NaN in a pattern

    @property
    def are_patterns(self) -> np.ndarray:
        return np.isnan(self.evidence)

    def take(self, rows: np.ndarray) -> "Statements":
        return Statements(*(column[rows] for column in self))

    def joined(self, others: "Statements") -> "Statements":
        return Statements(*map(np.concatenate, zip(self, others, strict=True)))


def find_statements(words: Words, label: int) -> Statements:
    """The complaints (NEGATIVE) or the compliments (POSITIVE), with their things."""
    opinions, qualities = _complaints(words) if label == NEGATIVE else _compliments(words)
    qualities = quality_rules().same[qualities]
    # An opinion without a quality is a kind of its own.
    kinds = np.where(qualities == OTHER, len(QUALITIES) + words.terms[opinions], qualities)
    subjects, things = _subjects(words, opinions, kinds)
    release_memory()
    cells = pair_numbers(things + 1, kinds)
    together = totals(cells) * (things >= 0)
    lifts = together / (totals(kinds) * words.uses[things] / len(words.terms))
    by_others = together - totals(pair_numbers(cells, words.terms[opinions]))
    typical = (by_others >= 2) & (lifts >= _TYPICAL_LIFT)
    evidence = weigh_opinions(words, opinions, kinds, typical, label)
    said = Statements(opinions, subjects, things, qualities, together, lifts, evidence)
    is_opinion = (
        (words.labels[opinions] == label) | (qualities != OTHER) | (words.scores[opinions] < 0)
    )
    return said.take(is_opinion & (evidence >= POSSIBLE))


def _compliments(words: Words) -> tuple[np.ndarray, np.ndarray]:
    usages = words.usages
    opinions = words.where((usages.scores > 0) & ~usages.negated & (usages.labels == POSITIVE))
    qualities = words.found.qualities[words.starts[opinions]]
    return opinions[qualities != OTHER], qualities[qualities != OTHER]


def _complaints(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """Listed faults, whatever is denied or asked for, and what a complaint has too much of."""
    usages = words.usages
    graded = (
        (usages.roles_before & GRADING > 0) & (usages.labels == NEGATIVE) & (usages.scores == 0)
    )
    marked = usages.negated | (usages.scores < 0) | graded | (usages.roles & roles.REQUEST > 0)
    marked |= usages.roles_before & roles.EXCESS > 0
    chosen = words.where(marked & (usages.labels != POSITIVE))
    terms, scores, negated = words.terms[chosen], words.scores[chosen], words.negated[chosen]
    qualities = words.found.qualities[words.starts[chosen]]
    qualities = np.where(negated, quality_rules().opposite[qualities], qualities)
    qualities[~negated & (scores >= 0)] = OTHER
    unlisted = (qualities == OTHER) & ~negated
    qualities[unlisted] = _qualities_of_excess(words, chosen, qualities)[terms[unlisted]]
    is_absent = words.is_absent[chosen] & (words.roles_before[chosen] & roles.NEGATOR > 0)
    asks = words.roles[chosen] & roles.REQUEST > 0
    qualities[(is_absent | asks) & (qualities == OTHER)] = MISSING
    # The packs file "no training" and "no growth" under qualities that would hide what is missing.
    lacks = words.is_negator[words.index.tokens.words[words.starts[chosen]]]
    lacks &= words.things_inside(chosen) >= 0
    qualities[lacks & (quality_rules().broad[qualities] | (qualities == UNHELPFUL))] = MISSING
    # A pack cannot know that "small" is praise for a camera, or that a perfume should "smell".
    is_praise = words.uses_by_label[:, POSITIVE] > 1.5 * words.uses_by_label[:, NEGATIVE]
    kept = np.where(negated, scores >= 0, (scores >= 0) | ~is_praise[terms]) | asks
    # "Would not stay" and "did not want" tell a story, and name no fault.
    kept &= (qualities != OTHER) | ~(
        words.is_vague[terms] | (words.roles[chosen] & _NO_SUBJECT > 0)
    )
    return chosen[kept], qualities[kept]


def _qualities_of_excess(words: Words, chosen: np.ndarray, qualities: np.ndarray) -> np.ndarray:
    """For each term, its quality in a listed phrase such as "too hot", or else OTHER."""
    tokens = words.index.tokens.words
    is_excess = np.zeros(len(words.index.tokens.forms.words), bool)
    is_excess[tokens[words.usages.starts[words.usages.roles_before & roles.EXCESS > 0] - 1]] = True
    starts = words.starts[chosen]
    phrases = (words.lengths[chosen] == 2) & is_excess[tokens[starts]]
    by_token = np.zeros(len(is_excess), np.uint8)
    by_token[tokens[starts[phrases] + 1]] = qualities[phrases]
    by_term = np.zeros(len(words.uses), np.uint8)
    alone = (words.lengths[chosen] == 1) & (by_token[tokens[starts]] != OTHER)
    by_term[words.terms[chosen[alone]]] = by_token[tokens[starts[alone]]]
    return by_term


def _subjects(
    words: Words, opinions: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest word for each opinion to be about, and its term.

    A word is likelier the nearer it stands, and the more often it draws that opinion elsewhere.
    """
    is_own = words.is_absent[opinions]
    things = np.where(is_own, words.terms[opinions], words.things_inside(opinions))
    subjects, seeking = opinions.copy(), np.flatnonzero(things < 0)
    is_plain = (words.usages.scores == 0) & (words.usages.roles & _NO_SUBJECT == 0)
    can_be = (words.is_thing[words.usage_terms] | is_plain)[words.usage_numbers]
    can_be[opinions[~is_own]] = False
    release_memory()
    rows, others = neighbours(opinions[seeking], can_be, words.places, _REACH)
    rows, terms = seeking.astype(rows.dtype)[rows], words.terms[others]
    gaps = (words.places[others] - words.places[opinions][rows]).astype(np.int8)
    asks = (words.roles[opinions] & roles.REQUEST > 0)[rows]
    nearness = np.where(np.where(asks, gaps < 0, gaps > STEP), _LATER_WORD, 1)
    by_term = np.where(words.is_thing, 1, np.where(words.is_vague, _VAGUE_NOUN, _OTHER_WORD))
    nearness *= by_term[terms]
    nearness /= np.maximum(np.abs(gaps), STEP, dtype=float) ** 1.5
    affinity = totals(pair_numbers(terms, kinds[rows]), nearness)
    affinity = affinity / (words.uses + _UNSEEN_USES)[terms]
    nearness *= np.sqrt(affinity, out=affinity)
    best = best_rows(rows, nearness)
    subjects[rows[best]], things[rows[best]] = others[best], terms[best]
    return subjects, things
