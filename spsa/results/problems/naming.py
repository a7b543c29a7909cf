"""Naming a problem with the words that its reviews most often use for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from spsa.core.ragged import owners
from spsa.results.matching import Matches
from spsa.results.problems.counting import pair_numbers, split_by, totals
from spsa.results.problems.evidence import GRADING, PLAIN_SCORE
from spsa.results.problems.grouping import Group
from spsa.results.problems.qualities import MISSING, VERDICT
from spsa.results.problems.words import Words
from spsa.text.markup import plain_text
from spsa_kernels.results.statements import STEP
from spsa_kernels.text import roles

_NEGATOR_REACH = 4  # tokens
_WORDINGS_COMPARED = 80
_READABLE_WORDS = 4
_CLUTTER = roles.INTENSIFIER | roles.DIMINISHER | roles.CONJUNCTION | roles.WE | roles.YOU
# A negator takes along the word before it, as in "does not work", if so many of its uses have it.
_AUXILIARY_SHARE = 0.25


def stated_runs(group: Group) -> Matches:
    """The tokens that state the group's problem, in order, and without overlaps."""
    words, said = group.words, group.statements
    shown = np.isin(said.things, group.things) | words.is_thing[words.terms[said.subjects]]
    runs = _runs(words, said.opinions, np.where(shown, said.subjects, said.opinions))
    runs = runs.where(np.argsort(runs.starts, kind="stable"))
    ends = np.maximum.accumulate(runs.starts + runs.lengths)
    opens = np.flatnonzero(runs.starts >= np.append(0, ends[:-1]))
    return Matches(
        runs.starts[opens], ends[np.append(opens[1:], len(ends)) - 1] - runs.starts[opens]
    )


def names_of(group: Group) -> Iterator[str]:
    """Names for the group, the best first."""
    words, said = group.words, group.statements
    has_thing = np.isin(said.things, group.things)
    subjects = np.where(has_thing, said.subjects, said.opinions)
    runs = _runs(words, said.opinions, subjects)
    opinion_terms, is_negated = words.terms[said.opinions], words.negated[said.opinions]
    is_graded = is_negated | (words.roles_before[said.opinions] & GRADING > 0)
    is_graded |= (words.lengths[said.opinions] > 1) & (said.subjects != said.opinions)
    # A statement's vote is multiplied for each thing that makes a name clearer or less clear.
    merits = [
        (4, has_thing),
        (0.5, has_thing & (said.subjects == said.opinions) & ~is_negated),
        (3, said.qualities > VERDICT),
        (0.6, said.qualities == MISSING),
        (2, np.abs(words.scores[said.opinions]) >= PLAIN_SCORE),
        (2, is_graded),
        (0.5, words.is_ambiguous[words.wordings[said.opinions]]),
        (0.4, np.abs(words.places[subjects] - words.places[said.opinions]) >= 3 * STEP),
        (0.05, (runs.lengths == 1) & words.is_thing[opinion_terms]),  # "Noise" is only a topic.
        (0.2, said.are_patterns),
    ]
    votes = np.prod([np.where(has, merit, 1) for merit, has in merits], axis=0)
    parts = split_by(pair_numbers(2 * opinion_terms + is_negated, (said.things + 1) * has_thing), 1)
    for rows in sorted(parts, key=lambda rows: -votes[rows].sum()):
        yield _commonest_wording(words, runs.where(rows[:_WORDINGS_COMPARED]))


def _runs(words: Words, opinions: np.ndarray, subjects: np.ndarray) -> Matches:
    """From the first of two words to the last, with a negator or a "too" that belongs to them."""
    first, last = np.minimum(opinions, subjects), np.maximum(opinions, subjects)
    starts, ends = words.starts[first], words.starts[last] + words.lengths[last]
    by_clause, found = words.index.tokens.by_clause, words.found
    openings, closings = by_clause[words.clauses[first]], by_clause[words.clauses[first] + 1]
    starts -= words.roles_before[first] & roles.EXCESS > 0
    before, after = words.negated[first], words.negated[last]
    for step in range(_NEGATOR_REACH):
        at = np.maximum(words.starts[first] - 1 - step, openings)
        here = before & (found.roles[at] & roles.FORWARD_NEGATOR > 0)
        starts[here], before[here] = at[here], False
        at = np.minimum(words.starts[last] + words.lengths[last] + step, closings - 1)
        here = after & (found.roles[at] & roles.BACKWARD_NEGATOR > 0)
        ends[here], after[here] = np.minimum(at + found.lengths[at], closings)[here], False
    return Matches(starts, ends - starts)


def _commonest_wording(words: Words, runs: Matches) -> str:
    index, bits = words.index, words.found.roles
    starts, ends = _with_auxiliaries(words, runs.starts), runs.starts + runs.lengths
    reviews = owners(index.clauses_by_review, owners(index.tokens.by_clause, runs.starts))
    votes: defaultdict[str, float] = defaultdict(float)
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for start, end, review in zip(starts.tolist(), ends.tolist(), reviews.tolist(), strict=True):
        excerpt = index.reviews.texts[review][
            index.tokens.spans[start, 0] : index.tokens.spans[end - 1, 1]
        ]
        wording = " ".join(plain_text(excerpt).split())
        clutter = np.count_nonzero(bits[start:end] & _CLUTTER) + wording.count(",")
        votes[wording.lower()] += 1 / (
            1 + 2 * clutter + max(0, wording.count(" ") + 1 - _READABLE_WORDS)
        )
        spellings[wording.lower()].append(wording)
    name = max(votes, key=lambda name: (votes[name], -len(name)))
    if name in spellings[name]:
        return name
    # Capitals stay where every review has them, as German nouns do, but not for opening a sentence.
    spelled = Counter(spellings[name]).most_common(1)[0][0]
    return name if spelled[1:] == name[1:] or spelled.isupper() else spelled


def _with_auxiliaries(words: Words, starts: np.ndarray) -> np.ndarray:
    """The starts of runs, moved back where one opens with the "not" of "does not" or "doesn't"."""
    tokens = words.index.tokens
    previous = tokens.words[starts - 1]
    follows = words.is_negator[tokens.words[starts]]
    follows &= tokens.by_clause[owners(tokens.by_clause, starts)] < starts
    is_glued = tokens.spans[starts - 1, 1] == tokens.spans[starts, 0]
    is_word = words.found.roles[starts - 1] & (roles.COMMON | roles.COPULA | roles.WISH) > 0
    is_light = words.found.roles[starts - 1] & (roles.COMMON | roles.WISH) > 0
    is_usual = totals(previous) >= max(2, _AUXILIARY_SHARE * len(starts))
    return starts - (follows & (is_glued & is_word | is_light & is_usual))
