"""The runs of tokens that state a problem, which quotes mark and names are made of."""

import numpy as np

from spsa.results.matching import Matches
from spsa.results.problems.evidence import GRADING
from spsa.results.problems.group import Group
from spsa.results.problems.words import Words
from spsa_kernels.text import roles

_NEGATOR_REACH = 4  # tokens


def stated_runs(group: Group) -> Matches:
    """The tokens that state the group's problem, in order, and without overlaps."""
    words, said = group.words, group.statements
    shown = np.isin(said.things, group.things) | words.is_thing[words.terms[said.subjects]]
    runs = runs_between(words, said.opinions, np.where(shown, said.subjects, said.opinions))
    by_clause = words.index.tokens.by_clause
    whole = group.unstated_clauses
    runs = Matches(
        np.append(runs.starts, by_clause[whole]),
        np.append(runs.lengths, by_clause[whole + 1] - by_clause[whole]),
    )
    runs = runs.where(np.argsort(runs.starts, kind="stable"))
    ends = np.maximum.accumulate(runs.starts + runs.lengths)
    opens = np.flatnonzero(runs.starts >= np.append(0, ends[:-1]))
    return Matches(
        runs.starts[opens], ends[np.append(opens[1:], len(ends)) - 1] - runs.starts[opens]
    )


def runs_between(words: Words, opinions: np.ndarray, subjects: np.ndarray) -> Matches:
    """From the first of two words to the last, with a negator or a "too" that belongs to them."""
    first, last = np.minimum(opinions, subjects), np.maximum(opinions, subjects)
    starts, ends = words.starts[first], words.starts[last] + words.lengths[last]
    by_clause, found = words.index.tokens.by_clause, words.found
    openings, closings = by_clause[words.clauses[first]], by_clause[words.clauses[first] + 1]
    # An unlisted word is a fault only with the word that grades it: "little choice".
    is_unlisted = (first == opinions) & (words.scores[first] == 0)
    starts -= words.roles_before[first] & np.where(is_unlisted, GRADING, roles.EXCESS) > 0
    before, after = words.negated[first], words.negated[last]
    for step in range(_NEGATOR_REACH):
        at = np.maximum(words.starts[first] - 1 - step, openings)
        here = before & (found.roles[at] & roles.FORWARD_NEGATOR > 0)
        starts[here], before[here] = at[here], False
        at = np.minimum(words.starts[last] + words.lengths[last] + step, closings - 1)
        here = after & (found.roles[at] & roles.BACKWARD_NEGATOR > 0)
        ends[here], after[here] = np.minimum(at + found.lengths[at], closings)[here], False
    return Matches(starts, ends - starts)
