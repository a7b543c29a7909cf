"""Gathering the statements that are paraphrases of one another."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.languages.pack import QUALITIES
from spsa.results.problems.counting import split_by
from spsa.results.problems.evidence import SURE
from spsa.results.problems.patterns import find_patterns
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.things import ThingStatements
from spsa.results.problems.words import Words

# A thing has a problem of its own from this share of the reviews on.
_OWN_SHARE = 0.004
# Patterns are sought for things that draw at least this many complaints for each compliment.
_COMPLAINED_OF = 0.7
# A thing with this share of a quality's statements is what the others leave unsaid. The second
# share will do for a whole quality, and for a thing that is used this often beside the commonest.
_MAIN_THING, _MAIN_COMMON_THING, _COMMON = 0.65, 0.2, 0.2
# So is a thing that this share of its statements hold in a listed phrase, as "low pay" does.
_PHRASE_SHARE = 0.05
# A vague noun with this share of a whole quality has a problem of its own, as rude customers are.
_APART = 0.25
# A quality whose statements are sure less often than this means something else in these reviews.
_SURE_SHARE = 0.3
# A varying quality of many things is one problem only if this share leave the thing unsaid.
_UNSAID_SHARE = 0.45


@dataclass(eq=False)
class Group:
    """The statements of one problem or strength."""

    words: Words
    statements: Statements
    things: np.ndarray  # the terms that its name may speak of

    @cached_property
    def clauses(self) -> set[int]:
        return set(self.words.clauses[self.statements.opinions].tolist())

    @cached_property
    def n_reviews(self) -> int:
        return len(np.unique(self.words.reviews(self.statements.opinions)))


def group_statements(words: Words, said: Statements, label: int, least: int) -> list[Group]:
    """The groups that at least so many reviews state, the largest first."""
    enough = max(least, _OWN_SHARE * len(words.index.reviews))
    if label == NEGATIVE:
        uses = words.uses_by_label
        sought = uses[:, NEGATIVE] >= np.maximum(enough, _COMPLAINED_OF * uses[:, POSITIVE])
        said = said.joined(find_patterns(words, sought & words.is_thing & ~words.is_general))
    pools, groups = _Pools(words, said), []
    for rows in split_by(said.things, max(least, enough / 2)):
        for part in ThingStatements(words, said.take(rows), label).divide():
            own = rows[part]
            if len(own) and not pools.claim(own) and len(np.unique(said.subjects[own])) >= enough:
                groups.append(Group(words, said.take(own), said.things[own[:1]]))
                pools.release(own)
    groups = _without_overlaps(groups) + pools.groups(least)
    return sorted((one for one in groups if one.n_reviews >= least), key=lambda one: -one.n_reviews)


class _Pools:
    """The statements that go by their quality alone: "overpriced", "stopped working"."""

    def __init__(self, words: Words, said: Statements) -> None:
        self.words, self.said, self.rules = words, said, quality_rules()
        qualities = said.qualities
        is_sure = (said.evidence >= SURE) & (qualities > VERDICT)
        self.is_of_thing = np.append(words.is_thing, False)[said.things]
        self.stated, self.sure, self.of_things = (
            np.bincount(qualities, chosen, len(QUALITIES))
            for chosen in (None, is_sure, self.is_of_thing)
        )
        wordings = words.terms[said.opinions].astype(np.int64) * self.rules.broad[qualities]
        self.keys = wordings * len(QUALITIES) + qualities
        self.keys[~is_sure | self.rules.partial[qualities]] = -1
        self.main_things: defaultdict[int, list[int]] = defaultdict(list)

    def claim(self, rows: np.ndarray) -> bool:
        """Whether these statements about one thing say no more than their quality does."""
        words, rules, thing = self.words, self.rules, self.said.things[rows[0]]
        tally = np.bincount(self.said.qualities[rows], minlength=len(QUALITIES))
        tally[[OTHER, VERDICT]] = 0
        quality = int(tally.argmax())
        is_mixed = rules.kin[quality] == MISSING or rules.broad[quality]
        if (
            not tally[quality]
            or rules.partial[quality]
            or (is_mixed and 2 * tally[quality] < len(rows))
        ):
            return False
        if rules.broad[quality]:
            return True
        if not words.is_thing[thing]:
            return not rules.whole[quality] or tally[quality] < _APART * self.sure[quality]
        in_phrases = words.things_inside(self.said.opinions[rows]) >= 0
        is_common = rules.whole[quality] or words.uses[thing] >= _COMMON * words.uses_of_main_thing
        share = _MAIN_COMMON_THING if is_common else _MAIN_THING
        if tally[quality] >= share * self.of_things[quality] or (
            in_phrases.mean() > _PHRASE_SHARE and not is_mixed
        ):
            self.keys[rows] = quality
            self.main_things[quality].append(thing)
            return True
        return words.is_general[thing] or rules.whole[quality]

    def release(self, rows: np.ndarray) -> None:
        self.keys[rows] = -1

    def groups(self, least: int) -> list[Group]:
        groups = []
        for rows in split_by(self.keys, least):
            quality = self.keys[rows[0]] % len(QUALITIES)
            main = np.flatnonzero(self.words.is_general).tolist() + self.main_things[quality]
            unsaid = ~self.is_of_thing[rows] | np.isin(self.said.things[rows], main)
            if self.rules.varying[quality] and unsaid.mean() < _UNSAID_SHARE:
                rows = rows[unsaid]
            if self.sure[quality] >= _SURE_SHARE * self.stated[quality]:
                groups.append(Group(self.words, self.said.take(rows), np.array(main)))
        return groups


def _without_overlaps(groups: list[Group]) -> list[Group]:
    """Join each group to a larger one that has most of its clauses, as "fire" to "alarm"."""
    kept: list[Group] = []
    for group in sorted(groups, key=lambda one: -len(one.clauses)):
        for place, larger in enumerate(kept):
            if 2 * len(group.clauses & larger.clauses) >= len(group.clauses):
                things = np.append(larger.things, group.things)
                kept[place] = Group(group.words, larger.statements.joined(group.statements), things)
                break
        else:
            kept.append(group)
    return kept
