"""Naming a problem with the words that its reviews most often use for it."""

from collections import Counter

import numpy as np

from spsa.results.index import Index
from spsa.results.matching import Matches
from spsa.results.problems.grouping import Group
from spsa.results.problems.words import Words
from spsa_kernels.text import roles

_NEGATOR_REACH = 4
_MOST_WORDINGS = 300


def stated_runs(words: Words, group: Group) -> Matches:
    """Each statement from its first word to its last, with the negator that it depends on."""
    said = group.statements
    first, last = np.minimum(said.opinions, said.subjects), np.maximum(said.opinions, said.subjects)
    starts, ends = words.starts[first], words.starts[last] + words.lengths[last]
    seeking = words.negated[first].copy()
    for back in range(1, _NEGATOR_REACH + 1):
        at = np.maximum(words.starts[first] - back, 0)
        here = seeking & (words.token_roles[at] & roles.FORWARD_NEGATOR > 0)
        starts[here], seeking[here] = at[here], False
    return Matches(starts, ends - starts)


def names_of(index: Index, words: Words, group: Group, runs: Matches) -> list[str]:
    """Names for the group, the best first."""
    said = group.statements
    chosen = np.arange(len(runs.starts))[:_MOST_WORDINGS]
    starts, ends = runs.starts[chosen], (runs.starts + runs.lengths)[chosen]
    spans = index.tokens.spans
    votes: Counter[str] = Counter()
    for row, start, end in zip(chosen.tolist(), starts.tolist(), ends.tolist(), strict=True):
        text = index.reviews.texts[words.reviews[said.opinions[row]]]
        votes[" ".join(text[spans[start, 0] : spans[end - 1, 1]].lower().split())] += 1
    return [name for name, _ in votes.most_common()]
