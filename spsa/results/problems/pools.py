"""The statements that go by their quality alone: "overpriced", "stopped working"."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from spsa.core.classes import NEGATIVE
from spsa.core.vectors import unit_rows
from spsa.languages.pack import QUALITIES
from spsa.results.problems.counting import split_by
from spsa.results.problems.evidence import SURE
from spsa.results.problems.group import Group
from spsa.results.problems.meanings import Meanings
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words

# A thing with this share of a quality's statements is what the others leave unsaid. The second
# share will do for a whole quality, and for a thing that is used this often beside the commonest.
_MAIN_THING, _MAIN_COMMON_THING, _COMMON = 0.65, 0.2, 0.2
# So is a thing that this share of its statements hold in a listed phrase, as "low pay" does.
_PHRASE_SHARE = 0.05
# A vague noun with this share of a whole quality has a problem of its own, as rude customers are.
_APART = 0.25
# A quality whose statements are sure less often than this means something else in these reviews.
_SURE_SHARE = 0.3
# A wording of a broad quality is sure if this share of its uses are in complaints.
_IN_COMPLAINTS = 0.7
# A varying quality keeps the things within this cosine of their centre, which is found in so many
# steps. It keeps those without a vector if the last share of its statements leave the thing unsaid.
_ALIKE, _RECENTRINGS, _UNSAID_SHARE = 0.35, 3, 0.45


class Pools:
    """A pool for each quality, of the statements that no thing has taken for a group of its own."""

    def __init__(self, words: Words, said: Statements, meanings: Meanings) -> None:
        self.words, self.said, self.meanings, self.rules = words, said, meanings, quality_rules()
        qualities = said.qualities
        is_sure = (said.evidence >= SURE) & (qualities > VERDICT)
        # A wording that is a problem by itself, as "drilling" is, needs no sign but its company.
        terms = words.terms[said.opinions]
        is_sure |= (
            self.rules.broad[qualities]
            & ~words.is_ambiguous[words.wordings[said.opinions]]
            & (words.uses_by_label[terms, NEGATIVE] >= _IN_COMPLAINTS * words.uses[terms])
        )
        self.is_of_thing = np.append(words.is_thing, False)[said.things]
        self.stated, self.sure, self.of_things = (
            np.bincount(qualities, chosen, len(QUALITIES))
            for chosen in (None, is_sure, self.is_of_thing)
        )
        wordings = terms.astype(np.int64) * self.rules.broad[qualities]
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
            if self.sure[quality] < _SURE_SHARE * self.stated[quality]:
                continue
            group = Group(self.words, self.said.take(rows), np.empty(0, int))
            is_varying = self.rules.varying[quality]
            groups.append(
                self._of_one_kind(group, self.main_things[quality]) if is_varying else group
            )
        return groups

    def _of_one_kind(self, group: Group, main: list[int]) -> Group:
        """A varying quality without the things that are unlike most of the others."""
        things = group.statements.things
        is_named = np.append(self.words.is_thing, False)[things]
        is_minor = is_named & ~self.words.is_general[things] & ~np.isin(things, main)
        vectors = self.meanings.of_things(np.maximum(things, 0)) * is_named[:, None]
        is_alike = is_named & ~is_minor if main else is_named
        for _ in range(_RECENTRINGS):
            is_alike = vectors @ unit_rows(vectors[is_alike].sum(axis=0)) >= _ALIKE
        if 1 - is_minor.mean() >= _UNSAID_SHARE:
            kept = ~is_minor | is_alike | ~vectors.any(axis=1)
            return replace(group, statements=group.statements.take(kept))
        if main or self.rules.kin[group.quality] != MISSING or not is_alike.any():
            return replace(group, statements=group.statements.take(~is_minor | is_alike))
        # Anything can fail, so here the statements that name no thing probably mean minor ones too.
        return Group(self.words, group.statements.take(is_alike), np.unique(things[is_alike]))
