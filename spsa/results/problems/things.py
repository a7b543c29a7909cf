"""Dividing what is said of one thing into its problems: "walls are thin", "walls are dirty"."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.results.problems.evidence import LIKELY
from spsa.results.problems.qualities import MISSING, OTHER, VERDICT, quality_rules
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words
from spsa_kernels.results.statements import STEP

# A fault without a quality recurs if it is said so often of a thing, and so far beyond chance.
_RECURRING, _RECURRING_LIFT = 3, 30
# A word that is no thing needs to draw a quality this many times as often as chance,
_LIFT_OF_A_WORD = 10
# and in this share of its complaints; or to fail in some way in the second share of them.
_QUALITY_OF_A_WORD, _FAILING_OF_A_WORD = 0.1, 0.45
# A quality leads with this share of a thing's qualities, unless it is outnumbered so many times by
# the statements that have none.
_LEADING, _OUTNUMBERED = 0.55, 2
# Below this share of a thing's qualities, one is taken for another way to word its failing.
_STRAY = 0.2
# The shares of a thing's complaints that make it one problem: those that statements and patterns
# account for, those that statements alone do, and those in which it plainly fails.
_EXPLAINED, _STATED, _FAILING = 0.48, 0.2, 0.15
# The share of the complaints or compliments about a thing that must be bare verdicts, for a verdict
# to be all that there is to say of it: "poor management", "great location".
_VERDICTS = {NEGATIVE: 0.1, POSITIVE: 0.25}
# This share of the opinions of an unlisted word must stand apart from it, for verdicts to count.
_FROM_AFAR = 0.45


@dataclass(eq=False)
class ThingStatements:
    """The statements about one term. Its methods choose among them by masks."""

    words: Words
    said: Statements
    label: int

    def divide(self) -> list[np.ndarray]:
        """The statements of each problem or strength of the thing."""
        kinds = [kind for kind in np.flatnonzero(self._counts).tolist() if kind != MISSING]
        parts = {kind: self._of_kind(kind) for kind in kinds}
        if not self.words.is_thing[self._thing]:
            return self._of_a_word(list(parts.values()))
        lead = int(self._counts.argmax())
        if lead in parts and self._leads(lead):
            is_open = not self._is_general or self._has_phrases(parts[lead])
            if is_open and not quality_rules().partial[lead]:
                parts[lead] |= self._loose
            return [*parts.values(), self._commonest_failing()]
        failing = self._failing()
        return [failing, *(part & ~failing for part in parts.values())]

    def _of_a_word(self, parts: list[np.ndarray]) -> list[np.ndarray]:
        """The same for "customers", "hours" or "English", which few complaints are about."""
        is_vague, attracts = self.words.is_vague[self._thing], self.said.lifts >= _LIFT_OF_A_WORD
        parts = [part & attracts for part in parts if is_vague]
        parts = [part for part in parts if self._share(part) >= _QUALITY_OF_A_WORD]
        failing = self._recurring | (self._of_kind(MISSING) & attracts)
        wanted = self.words.negated[self.said.opinions] | (self.said.qualities == MISSING)
        if self._share(failing if is_vague else failing & wanted) >= _FAILING_OF_A_WORD:
            parts.append(failing)
        return parts

    def _failing(self) -> np.ndarray:
        """The statements that the thing fails its user, as far as they make one problem."""
        plain = self._of_kind(MISSING)
        uses = self.words.uses_by_label[self._thing]
        is_one_sided = uses[self.label] >= 2 * uses[POSITIVE + NEGATIVE - self.label]
        is_judged = self._share(self._verdicts) >= _VERDICTS[self.label] and is_one_sided
        if self.label == POSITIVE or self._is_general:
            return (plain | self._verdicts) & is_judged
        stray = (self._counts[self._kinds] < _STRAY * self._counts.sum()) & self._in_pattern
        whole = plain | self._loose | stray
        stated = self._share(whole & ~self.said.are_patterns)
        if is_judged or (self._share(whole) >= _EXPLAINED and stated >= _STATED):
            return whole
        if self._share(plain | self._recurring) >= _FAILING:
            return plain | self._recurring
        return self._commonest_failing()

    def _commonest_failing(self) -> np.ndarray:
        plain = self._of_kind(MISSING)
        tally = np.bincount(self.said.qualities[plain], minlength=MISSING + 1)
        tally[MISSING] = 0  # "No" and "lack of" are too common to stand without that share.
        return plain & (self.said.qualities == tally.argmax())

    def _leads(self, kind: int) -> bool:
        least = max(_LEADING * self._counts.sum(), self._mentions(self._loose) / _OUTNUMBERED)
        return self._counts[kind] >= least

    def _has_phrases(self, part: np.ndarray) -> bool:
        """Whether a pack has this opinion of this thing as a phrase, as it has "low pay"."""
        inner = self.words.things_inside(self.said.opinions[part])
        return bool(10 * np.count_nonzero(inner >= 0) > len(inner))

    def _of_kind(self, kind: int) -> np.ndarray:
        return (self._kinds == kind) & ((self.said.evidence >= LIKELY) | self._in_pattern)

    def _mentions(self, chosen: np.ndarray) -> int:
        return len(set(self.said.subjects[chosen].tolist()))

    def _share(self, chosen: np.ndarray) -> float:
        """Beside the thing's uses in clauses of this label."""
        return self._mentions(chosen) / max(self.words.uses_by_label[self._thing, self.label], 1)

    @property
    def _thing(self) -> int:
        return self.said.things[0]

    @property
    def _is_general(self) -> bool:
        return self.words.is_general[self._thing]

    @cached_property
    def _kinds(self) -> np.ndarray:
        return quality_rules().kin[self.said.qualities]

    @cached_property
    def _counts(self) -> np.ndarray:
        """Statements by kind, without those that have no quality."""
        return np.bincount(self._kinds, self._kinds > VERDICT, MISSING + 1)

    @cached_property
    def _in_pattern(self) -> np.ndarray:
        return self._shares_subject(self.said.are_patterns)

    @cached_property
    def _verdicts(self) -> np.ndarray:
        said, places = self.said, self.words.places
        verdicts = (self._kinds == VERDICT) & (said.evidence >= LIKELY)
        # An unlisted word that only stands next to opinions is part of them, as in "major flaw".
        from_afar = (
            np.abs(places[said.opinions] - places[said.subjects])[self._kinds != OTHER] > STEP
        )
        is_subject = from_afar.sum() >= _FROM_AFAR * len(from_afar)
        return verdicts & (is_subject or self.words.is_listed_thing[self._thing])

    @cached_property
    def _recurring(self) -> np.ndarray:
        recurs = (self.said.together >= _RECURRING) & (self.said.lifts >= _RECURRING_LIFT)
        return recurs & (self._kinds == OTHER) & ~self.said.are_patterns

    @cached_property
    def _loose(self) -> np.ndarray:
        """Statements that find fault with the thing, and do not say which of its faults it is."""
        unexplained = self._in_pattern & ~self._shares_subject(self._kinds > VERDICT)
        return self._verdicts | self._recurring | unexplained

    def _shares_subject(self, chosen: np.ndarray) -> np.ndarray:
        marked = set(self.said.subjects[chosen].tolist())
        return np.array([subject in marked for subject in self.said.subjects.tolist()])
