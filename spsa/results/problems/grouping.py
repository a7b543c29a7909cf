"""Gathering the statements that are paraphrases of one another."""

from dataclasses import dataclass

import numpy as np

from spsa.core.ragged import is_first
from spsa.results.problems.qualities import VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words

# A thing that this share of the reviews mention is what they are about as a whole: "room", "food".
_GENERAL_SHARE = 0.25
# A thing has a problem of its own from this share of the reviews on.
_OWN_SHARE = 0.004


@dataclass(eq=False)
class Group:
    """The statements of one problem or strength."""

    statements: Statements
    thing: int  # -1 if it is about no thing in particular


def count_reviews(words: Words, chosen: np.ndarray) -> int:
    return int(is_first(np.sort(words.reviews[chosen])).sum())


def split_by(keys: np.ndarray, least: int) -> list[np.ndarray]:
    """The rows of each key that at least so many rows have."""
    order = np.argsort(keys, kind="stable")
    cuts = np.append(np.flatnonzero(is_first(keys[order])), len(keys))
    return [order[cuts[at] : cuts[at + 1]] for at in np.flatnonzero(np.diff(cuts) >= least)]


def group_statements(words: Words, said: Statements, n_reviews: int, least: int) -> list[Group]:
    rules = quality_rules()
    said = said.take(said.qualities != VERDICT)
    things, qualities = said.things.astype(np.int64), said.qualities
    is_general = np.append(words.count_terms() >= _GENERAL_SHARE * n_reviews, True)[things]
    own = (things >= 0) & ~rules.whole[qualities] & (rules.partial[qualities] | ~is_general)
    own &= ~rules.broad[qualities]
    groups, pooled = [], ~rules.partial[qualities]
    rows = np.flatnonzero(own)
    enough = max(least, _OWN_SHARE * n_reviews)
    for part in split_by(things[rows] << 8 | rules.kin[qualities[rows]], enough):
        groups.append(Group(said.take(rows[part]), int(things[rows[part[0]]])))
        pooled[rows[part]] = False
    rows = np.flatnonzero(pooled)
    wordings = np.where(rules.broad[qualities], words.terms[said.opinions], 0).astype(np.int64)
    for part in split_by((wordings << 8 | qualities)[rows], least):
        part = rows[part]
        if not rules.whole[qualities[part[0]]] and is_general[part].mean() < 0.5:
            part = part[is_general[part]]
        groups.append(Group(said.take(part), -1))
    return groups
