"""One list from two sources: the recogniser's guesses, and the groups of statements.

The recogniser knows many wordings of the common problems. The statements confirm its doubtful
guesses, and find the problems that it does not know.
"""

from dataclasses import replace

import numpy as np

from spsa.core.classes import NEGATIVE
from spsa.core.memory import release_memory
from spsa.core.ragged import members
from spsa.results.problems.counting import split_by, totals
from spsa.results.problems.group import Group
from spsa.results.problems.meanings import Meanings
from spsa.results.problems.qualities import MISSING
from spsa.results.problems.recogniser import Guesses
from spsa.results.problems.statements import Statements
from spsa.results.problems.weighing import LEAST_CHANCE, Signs, adapted, belonging, chances

# A group is about a known problem if its clauses have this mean probability of that one.
_ABOUT = 0.25
# Any other group is listed if less than this share of its clauses probably state a known problem
# that the export often has.
_EXPLAINED, _OFTEN = 0.4, 16
# If it is about a thing, its clauses need this mean probability of stating any known problem, since
# even an unknown one sounds a little like some. Otherwise only those clauses stay that have the
# second probability of stating one of its likeliest few: "freezes" may mean a crash or a restart.
_PLAUSIBLE, _COHERENT, _LIKELIEST = 0.3, 0.4, 3
# Unless it is a request, this share of it must be in complaints: "a small bistro" is often praise.
_BLAMED = 0.6
# With fewer clauses than this, a known problem stays inside a group that holds this share. So a
# small export lists "does not work" once, and not "stopped working" and "never worked" as well.
_STANDS_ALONE, _INSIDE = 8, 0.4
_SURE = 0.9


class KnownProblems:
    """The guesses for an export's clauses, beside its groups of statements."""

    def __init__(
        self,
        alone: Guesses,
        is_read: np.ndarray,
        groups: list[Group],
        said: Statements,
        meanings: Meanings,
    ) -> None:
        """`is_read` tells which clauses are in a language that the recogniser reads."""
        self.words, self.said, self.is_read = meanings.words, said, is_read
        self.alone, self.guesses = alone.probabilities, adapted(alone)
        release_memory()
        clauses = np.arange(len(is_read) + 1, dtype=alone.bags.dtype)
        self.by_clause = np.searchsorted(alone.bags, clauses)
        self.groups = {group: self._mean_probabilities(group) for group in groups}
        signs = self._signs(~meanings.is_readable[alone.bags])
        release_memory()
        self.chances = chances(alone, self.guesses.probabilities, signs)

    def entries(self) -> list[Group]:
        """The known problems, and those of the groups that are none of them."""
        known, others = self._known(), []
        is_stated, is_explained = np.zeros(len(self.is_read), bool), self._is_explained()
        for entry in known.values():
            is_stated[entry.clauses] |= len(entry.clauses) >= _STANDS_ALONE
        for group, means in self.groups.items():
            clauses, home = self.words.clauses[group.statements.opinions], known.get(_about(means))
            if home and len(home.clauses) >= _STANDS_ALONE:
                kept = np.isin(clauses, home.clauses) | ~self.is_read[clauses]
                entry = self._with_small_ones(home.joined(_keeping(group, kept)), group, known)
                known[home.known] = entry
            elif (is_stated[group.clauses] | is_explained[group.clauses]).mean() < _EXPLAINED:
                kept = ~is_stated[clauses] & (self._plausible(group) | ~self.is_read[clauses])
                if kept.any():
                    others.append(self._with_small_ones(_keeping(group, kept), group, known))
        return [*known.values(), *others]

    def doubtful_clauses(self) -> np.ndarray:
        """Those that may go into an entry, but not surely enough to be quoted first."""
        clauses = self.guesses.bags
        return np.setdiff1d(clauses[self.chances >= LEAST_CHANCE], clauses[self.chances >= _SURE])

    def _known(self) -> dict[int, Group]:
        found, none = {}, np.empty(0, np.int64)
        for rows in split_by(np.where(self.chances >= LEAST_CHANCE, self.guesses.problems, -1), 2):
            problem = int(self.guesses.problems[rows[0]])
            if len(clauses := self.guesses.bags[rows[belonging(self.chances[rows])]]):
                found[problem] = Group(self.words, self.said.take(none), none, clauses, problem)
        return found

    def _with_small_ones(self, entry: Group, group: Group, known: dict[int, Group]) -> Group:
        """The entry with the small known problems inside the group, which then leave `known`."""
        for problem in np.unique(self.guesses.problems[self._rows(group)]).tolist():
            small = known.get(problem)
            if small and len(small.clauses) < _STANDS_ALONE:
                at = group.clauses.searchsorted(small.clauses).clip(max=len(group.clauses) - 1)
                if (group.clauses[at] == small.clauses).mean() >= _INSIDE:
                    entry = entry.joined(known.pop(problem))
        return entry

    def _is_explained(self) -> np.ndarray:
        """(C,) whether each clause probably states a known problem that the export often has."""
        likely = self.guesses.take(self.guesses.probabilities > 0.5)
        is_explained = np.zeros(len(self.is_read), bool)
        is_explained[likely.bags[totals(likely.problems) >= _OFTEN]] = True
        return is_explained

    def _plausible(self, group: Group) -> np.ndarray:
        """Which statements may stay in a group that is about no one known problem."""
        rows, clauses = self._rows(group), self.words.clauses[group.statements.opinions]
        if len(group.things):
            is_named = not group.is_verdict or self.words.is_listed_thing[group.things[0]]
            is_plausible = self.alone[rows].sum() >= _PLAUSIBLE * len(group.clauses)
            blamed = (self.words.index.clauses.labels[clauses] == NEGATIVE).mean()
            is_plausible &= blamed >= _BLAMED or group.quality == MISSING
            return np.full(len(clauses), is_named and is_plausible)
        likeliest = np.argsort(-self.groups[group], kind="stable")[:_LIKELIEST]
        rows = rows[np.isin(self.guesses.problems[rows], likeliest)]
        sums = totals(group.clauses.searchsorted(self.guesses.bags[rows]), self.alone[rows])
        return np.isin(clauses, self.guesses.bags[rows][sums >= _COHERENT])

    def _rows(self, group: Group) -> np.ndarray:
        """Those of the guesses that are for the group's clauses."""
        return members(self.by_clause, group.clauses)

    def _mean_probabilities(self, group: Group) -> np.ndarray:
        """By known problem, over those of the group's clauses that the recogniser read."""
        own = self.guesses.take(self._rows(group))
        sums = np.bincount(own.problems, own.probabilities, 1)
        return sums / max(self.is_read[group.clauses].sum(), 1)

    def _signs(self, is_glossed: np.ndarray) -> Signs:
        words, clauses = self.words, self.guesses.bags

        def has(chosen: np.ndarray) -> np.ndarray:
            marked = np.zeros(len(self.is_read), bool)
            marked[words.clauses[chosen]] = True
            return marked[clauses]

        is_confirmed = np.zeros(len(clauses), bool)
        for group, means in self.groups.items():
            rows = self._rows(group)
            is_confirmed[rows] |= self.guesses.problems[rows] == _about(means)
        two_sided = words.where(words.is_two_sided[words.usage_wordings] & ~words.usages.negated)
        return Signs(
            is_complaint=words.index.clauses.labels[clauses] == NEGATIVE,
            has_statement=has(self.said.opinions),
            is_confirmed=is_confirmed,
            is_glossed=is_glossed,
            is_two_sided=has(two_sided),
        )


def _about(means: np.ndarray) -> int:
    """The known problem that a group with these mean probabilities is about, or -1."""
    return int(means.argmax()) if means.max() >= _ABOUT else -1


def _keeping(group: Group, kept: np.ndarray) -> Group:
    return replace(group, statements=group.statements.take(kept))
