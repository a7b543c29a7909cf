"""Naming a problem with the words that its reviews most often use for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.problems.grouping import Group
from spsa.results.problems.counting import split_by
from spsa.results.problems.qualities import VERDICT
from spsa.results.problems.words import Words
from spsa.text.markup import plain_text
from spsa_kernels.text import roles

_NEGATOR_REACH = 4
_MOST_WORDINGS = 60


def stated_runs(index: Index, words: Words, group: Group) -> Matches:
    """Each statement from its first word to its last."""
    said = group.statements
    subjects = np.where(np.isin(said.things, group.things) | words.is_thing[words.terms[said.subjects]], said.subjects, said.opinions)
    return _runs(index, words, said.opinions, subjects)


def _runs(index: Index, words: Words, opinions: np.ndarray, subjects: np.ndarray) -> Matches:
    first, last = np.minimum(opinions, subjects), np.maximum(opinions, subjects)
    starts, ends = words.starts[first], words.starts[last] + words.lengths[last]
    by_clause, bits = index.tokens.by_clause, words.found.roles
    openings, closings = by_clause[words.clauses[first]], by_clause[words.clauses[first] + 1]
    before, after = words.negated[first].copy(), words.negated[last].copy()
    wanted = np.where(before, roles.FORWARD_NEGATOR, roles.EXCESS)
    for step in range(1, _NEGATOR_REACH + 1):
        at = np.maximum(words.starts[first] - step, openings)
        here = (before | (step == 1)) & (bits[at] & wanted > 0)
        starts[here], before[here] = at[here], False
    for step in range(_NEGATOR_REACH):
        at = np.minimum(words.starts[last] + words.lengths[last] + step, closings - 1)
        here = after & (bits[at] & roles.BACKWARD_NEGATOR > 0)
        ends[here], after[here] = at[here] + 1, False
    return Matches(starts, ends - starts)


def names_of(index: Index, words: Words, group: Group) -> Iterator[str]:
    """Names for the group, the best first."""
    said = group.statements
    has_thing = np.isin(said.things, group.things)
    subjects = np.where(has_thing, said.subjects, said.opinions)
    runs = _runs(index, words, said.opinions, subjects)
    weights = np.where(has_thing, 3.0, 1.0)
    weights *= np.where(np.abs(words.scores[said.opinions]) >= 2, 2, 1)
    weights *= np.where(said.qualities > VERDICT, 2, 1)
    weights *= np.where(words.places[subjects] - words.places[said.opinions] > 8, 0.2, 1)
    keys = (2 * words.terms[said.opinions].astype(np.int64) + words.negated[said.opinions]) << 32
    parts = split_by(keys | np.where(has_thing, said.things + 1, 0), 1)
    for rows in sorted(parts, key=lambda rows: -weights[rows].sum()):
        rows = rows[:_MOST_WORDINGS]
        yield _commonest_wording(index, words, runs.where(rows), words.reviews(said.opinions[rows]))


def _commonest_wording(index: Index, words: Words, runs: Matches, reviews: np.ndarray) -> str:
    spans, bits = index.tokens.spans, words.found.roles
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    votes: Counter[str] = Counter()
    for start, length, review in zip(*runs, reviews, strict=True):
        end = start + length
        weight = 1 / (1 + np.count_nonzero(bits[start:end] & (roles.INTENSIFIER | roles.DIMINISHER | roles.CONJUNCTION | roles.WE)))
        text = index.reviews.texts[review]
        begin = int(spans[start, 0])
        if bits[start] & roles.NEGATOR or words.found.roles[start] == 0:
            while begin and text[begin - 1].isascii() and text[begin - 1].isalpha():
                begin -= 1
        wording = " ".join(plain_text(text[begin : spans[end - 1, 1]]).split())
        votes[wording.lower()] += weight * (1 - 0.01 * length) / (1 + max(0, len(wording.split()) - 4))
        spellings[wording.lower()].append(wording)
    name = votes.most_common(1)[0][0]
    return name if name in spellings[name] else min(spellings[name], key=lambda s: sum(map(str.isupper, s)))
