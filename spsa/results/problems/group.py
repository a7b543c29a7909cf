"""One problem or strength while it is being found."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from spsa.core.ragged import is_first, owners
from spsa.results.problems.qualities import OTHER, VERDICT
from spsa.results.problems.statements import Statements
from spsa.results.problems.words import Words


@dataclass(eq=False)
class Group:
    """The statements of one problem or strength."""

    words: Words
    statements: Statements
    things: np.ndarray  # the terms that its name may speak of

    # The clauses that say the same in other words.
    paraphrases: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    known: int = -1  # its place among the problems that the recogniser knows, if it is one

    @cached_property
    def clauses(self) -> np.ndarray:
        return np.union1d(self.words.clauses[self.statements.opinions], self.paraphrases)

    @cached_property
    def unstated_clauses(self) -> np.ndarray:
        """Those that have none of its statements."""
        return np.setdiff1d(self.paraphrases, self.words.clauses[self.statements.opinions])

    @cached_property
    def n_reviews(self) -> int:
        return int(is_first(owners(self.words.index.clauses_by_review, self.clauses)).sum())

    @cached_property
    def quality(self) -> int:
        """The quality of half of its statements or more, or else OTHER."""
        tally = np.bincount(self.statements.qualities, minlength=1)
        return int(tally.argmax()) if 2 * tally.max() >= tally.sum() else OTHER

    @cached_property
    def thing(self) -> int:
        """The term of the thing that most of its statements name, or -1."""
        things = self.statements.things
        things = things[np.append(self.words.is_thing, False)[things]]
        return int(np.bincount(things).argmax()) if len(things) else -1

    @property
    def is_verdict(self) -> bool:
        """Whether more of its statements only judge the thing than say what it is like."""
        qualities = self.statements.qualities
        return bool((qualities == VERDICT).sum() > (qualities > VERDICT).sum())

    def joined(self, other: "Group") -> "Group":
        return Group(
            self.words,
            self.statements.joined(other.statements),
            np.append(self.things, other.things),
            np.union1d(self.paraphrases, other.paraphrases),
            self.known,
        )


def largest_first(groups: list[Group], least: float) -> list[Group]:
    """Those of the groups that at least so many reviews state."""
    return sorted((one for one in groups if one.n_reviews >= least), key=lambda one: -one.n_reviews)
