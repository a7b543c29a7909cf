"""Gathering the statements that are paraphrases of one another."""

from dataclasses import replace

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.problems.counting import split_by
from spsa.results.problems.group import Group, largest_first
from spsa.results.problems.meanings import Meanings
from spsa.results.problems.patterns import find_patterns
from spsa.results.problems.pools import Pools
from spsa.results.problems.qualities import VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.things import ThingStatements
from spsa.results.problems.words import Words

# A thing has a problem of its own from this share of the reviews on.
_OWN_SHARE = 0.004
# Patterns are sought for things that draw at least this many complaints for each compliment.
_COMPLAINED_OF = 0.7
# Verdicts on a thing give way to a fault of it that has this share of their reviews.
_TELLING = 0.4


def group_statements(
    words: Words, said: Statements, meanings: Meanings, label: int, least: int
) -> list[Group]:
    """The groups that at least so many reviews state, the largest first."""
    enough = max(least, _OWN_SHARE * len(words.index.reviews))
    if label == NEGATIVE:
        uses = words.uses_by_label
        sought = uses[:, NEGATIVE] >= np.maximum(enough, _COMPLAINED_OF * uses[:, POSITIVE])
        said = said.joined(find_patterns(words, sought & words.is_thing & ~words.is_general))
    pools, groups = Pools(words, said, meanings), []
    for rows in split_by(said.things, max(least, enough / 2)):
        for part in ThingStatements(words, said.take(rows), label).divide():
            own = rows[part]
            if len(own) and not pools.claim(own) and len(np.unique(said.subjects[own])) >= enough:
                groups.append(Group(words, said.take(own), said.things[own[:1]]))
                pools.release(own)
    groups = largest_first(_without_overlaps(groups) + pools.groups(least), least)
    return largest_first(_with_verdicts_placed(groups, label), least)


def _with_verdicts_placed(groups: list[Group], label: int) -> list[Group]:
    """Settle each group of verdicts on a thing that has a more telling group as well.

    "Good food" joins "delicious food". "Poor management" gives way to "rude management", and keeps
    only its statements that say what is wrong.
    """
    placed = dict(enumerate(groups))
    for place, group in enumerate(groups):
        if not group.is_verdict:
            continue
        telling = [
            at for at, one in placed.items() if one.thing == group.thing and one.quality > VERDICT
        ]
        if label == NEGATIVE and any(
            placed[at].n_reviews >= _TELLING * group.n_reviews for at in telling
        ):
            said = group.statements
            placed[place] = replace(group, statements=said.take(said.qualities > VERDICT))
        elif same := [at for at in telling if quality_rules().plain[placed[at].quality]]:
            placed[same[0]] = placed[same[0]].joined(placed.pop(place))
    return list(placed.values())


def _without_overlaps(groups: list[Group]) -> list[Group]:
    """Join each group to a larger one that has most of its clauses, as "fire" to "alarm"."""
    kept: list[tuple[Group, set[int]]] = []
    for group in sorted(groups, key=lambda one: -len(one.clauses)):
        own = set(group.clauses.tolist())
        for place, (larger, clauses) in enumerate(kept):
            if 2 * len(own & clauses) >= len(own):
                kept[place] = larger.joined(group), clauses | own
                break
        else:
            kept.append((group, own))
    return [group for group, _ in kept]
