"""Widening groups by meaning: "the smell is awful" joins "it stinks"."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.problems.counting import best_rows
from spsa.results.problems.evidence import LIKELY
from spsa.results.problems.group import Group
from spsa.results.problems.meanings import Meanings, directions, evenly, in_blocks, unit
from spsa.results.problems.qualities import OTHER, VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words

# A clause's fit to a group is the cosine of their meanings, plus this much of that of their
# predicates, and this much of that between the group's opinions and the clause's nearest word.
_PREDICATE, _NEAREST_WORD = 0.45, 0.3
# The fit that it takes to join a group, for a clause that is at least this near to it.
_JOINS, _NEAR = 0.76, 0.35
# The fit that a statement needs to stay, and what each unit of evidence for its quality takes off.
_STAYS, _EVIDENCE = 0.7, 0.3
# Vectors barely tell "fast" from "slow". So a clause's fit falls if it is no complaint, if it has
# an ambiguous word, and if it has praise or a denied fault.
_NO_COMPLAINT, _AMBIGUOUS, PRAISE = 0.05, 0.15, 0.35
# To join a group that is about a thing, a clause's nouns need this cosine with the group's.
_SAME_THING = 0.3
# A small group's centre is close to each of its few clauses, which says little. When two groups
# claim a clause, this much of the logarithm of each one's size is added to its cosine.
_SIZE = 0.15
# Compliments that fit a group show that its words are those of a topic, as in "cold drinks". It
# takes in clauses, the best first, only while it meets at most this many compliments for each.
_COMPLIMENTS = 0.2
# It takes in at most this many for each of its statements, so that a weak group cannot drift away.
_GROWTH = 1.25
# From this cosine on, a group without a quality of its own joins a larger one.
_SAME = 0.7
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 3, 500  # for a centre
_LONGEST = 20  # tokens; a longer clause seldom says only one thing


class _Centres(NamedTuple):
    """The mean directions of each group's parts."""

    clauses: np.ndarray
    nouns: np.ndarray
    predicates: np.ndarray
    words: np.ndarray  # the cosine of every word with the group's opinions


class Widening:
    """Takes the strays out of problems, and puts in the clauses that mean the same."""

    def __init__(self, words: Words, said: Statements, meanings: Meanings) -> None:
        self.meanings, self.labels = meanings, words.index.clauses.labels
        is_short = np.diff(words.index.tokens.by_clause) <= _LONGEST
        self.candidates = np.flatnonzero(meanings.is_readable & is_short)
        stated = said.take((said.evidence >= LIKELY) & (said.qualities > VERDICT))
        # (C,) a fault that each clause states, and what it loses in fit if it states none.
        self.qualities = np.full(len(self.labels), OTHER, np.uint8)
        self.qualities[words.clauses[stated.opinions]] = quality_rules().kin[stated.qualities]
        self.doubts = np.zeros(len(self.labels), np.float16)
        usages = words.usages
        for doubt, has in [
            (_AMBIGUOUS, words.is_ambiguous[words.usage_wordings]),
            (PRAISE, np.where(usages.negated, usages.scores < 0, usages.scores > 0)),
            (np.inf, words.is_two_sided[words.usage_wordings]),
        ]:
            self.doubts[words.clauses[words.where(has)]] = doubt
        self.doubts[words.clauses[stated.opinions]] = 0

    def widen(self, groups: list[Group]) -> list[Group]:
        unread = [one for one in groups if len(self._stated(one).opinions) < _FEWEST_EXAMPLES]
        groups = [one for one in groups if one not in unread]
        if not groups:
            return unread
        groups = self._merged(groups)
        centres = self._centres(groups)
        groups = [self._without_strays(one, centres, at) for at, one in enumerate(groups)]
        return self._joined(groups, centres) + unread

    def _stated(self, group: Group) -> Statements:
        """Some of the group's statements in the language of the vectors."""
        is_readable = self.meanings.is_readable[group.words.clauses[group.statements.opinions]]
        return group.statements.take(evenly(np.flatnonzero(is_readable), _MOST_EXAMPLES))

    def _examples(self, group: Group) -> np.ndarray:
        return group.words.clauses[self._stated(group).opinions]

    def _centres(self, groups: list[Group]) -> _Centres:
        meanings, stated = self.meanings, list(map(self._stated, groups))
        examples = list(map(self._examples, groups))
        opinions = directions([one.opinions for one in stated], meanings.of_words)
        subjects = directions([one.subjects for one in stated], meanings.of_words)
        # The words that state the problem count again, so that the rest of a clause counts less.
        return _Centres(
            unit(directions(examples, meanings.of_clauses) + unit(opinions + subjects) / 2),
            directions(examples, meanings.of_nouns),
            unit(directions(examples, meanings.of_predicates) + opinions),
            meanings.word_cosines(opinions),
        )

    def _merged(self, groups: list[Group]) -> list[Group]:
        groups = sorted(groups, key=lambda one: -one.n_reviews)
        centres = directions(list(map(self._examples, groups)), self.meanings.of_clauses)
        are_alike, kept = centres @ centres.T >= _SAME, dict[int, Group]()
        for place, group in enumerate(groups):
            alike = [other for other in kept if are_alike[place, other]]
            if alike and group.quality == OTHER:
                kept[alike[0]] = kept[alike[0]].joined(group)
            else:
                kept[place] = group
        return list(kept.values())

    def _rest_of_fit(self, clauses: np.ndarray, centres: _Centres, homes: np.ndarray) -> np.ndarray:
        """What each clause's fit to the group in that place of `homes` adds to their cosine."""
        predicates = np.vecdot(self.meanings.of_predicates(clauses), centres.predicates[homes])
        words = self.meanings.nearest_words(clauses, centres.words, homes)
        return _PREDICATE * predicates + _NEAREST_WORD * words

    def _without_strays(self, group: Group, centres: _Centres, place: int) -> Group:
        said = group.statements
        clauses = group.words.clauses[said.opinions]
        least = _STAYS - _EVIDENCE * np.where(said.qualities > VERDICT, said.evidence.clip(0), 0)
        fits = self.meanings.of_clauses(clauses) @ centres.clauses[place]
        stays = fits + self._rest_of_fit(clauses, centres, np.full(len(clauses), place)) >= least
        return replace(group, statements=said.take(stays | ~self.meanings.is_readable[clauses]))

    def _joined(self, groups: list[Group], centres: _Centres) -> list[Group]:
        """Each group with those of the clauses that fit it, as its paraphrases."""
        found = [self._fitting(groups, centres, part) for part in in_blocks(self.candidates)]
        clauses, homes, fits = map(np.concatenate, zip(*found, strict=True))
        joined = []
        for place, group in enumerate(groups):
            stated = group.words.clauses[group.statements.opinions]
            rows = np.flatnonzero(homes == place)
            rows = rows[~np.isin(clauses[rows], stated)]
            rows = rows[np.argsort(-fits[rows], kind="stable")]
            own = clauses[rows[: int(_GROWTH * len(stated))]]
            is_compliment = self.labels[own] == POSITIVE
            is_safe = is_compliment.cumsum() <= _COMPLIMENTS * (~is_compliment).cumsum()
            taken = np.flatnonzero(is_safe).max(initial=-1) + 1
            joined.append(replace(group, paraphrases=own[:taken][~is_compliment[:taken]]))
        return joined

    def _fitting(
        self, groups: list[Group], centres: _Centres, clauses: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The clauses that fit the group with the best claim to them, its place, and the fits."""
        cosines = self.meanings.of_clauses(clauses) @ centres.clauses.T
        rows, homes = np.divmod(np.flatnonzero(cosines >= _NEAR), len(groups))
        cosines = cosines[rows, homes]
        claims = cosines + _SIZE * np.log1p([len(one.clauses) for one in groups])[homes]
        lacks_thing = np.array([one.needs_thing for one in groups])[homes]
        nouns = self.meanings.of_nouns(clauses[rows[lacks_thing]])
        lacks_thing[lacks_thing] = np.vecdot(nouns, centres.nouns[homes[lacks_thing]]) < _SAME_THING
        kept = np.flatnonzero(~lacks_thing)
        kept = kept[best_rows(rows[kept], claims[kept])]
        clauses, homes = clauses[rows[kept]], homes[kept]
        own, labels = self.qualities[clauses], self.labels[clauses]
        wanted = quality_rules().kin[[one.quality for one in groups]][homes]
        doubts = _NO_COMPLAINT * (labels != NEGATIVE) + self.doubts[clauses]
        doubts[(own != OTHER) & (wanted > VERDICT) & (own != wanted)] = np.inf
        fits = cosines[kept] + self._rest_of_fit(clauses, centres, homes)
        fits -= np.where(labels == POSITIVE, 0, doubts)
        return clauses[fits >= _JOINS], homes[fits >= _JOINS], fits[fits >= _JOINS]
