"""The topics, problems and strengths of an analysis, each with the reviews that it covers."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from spsa.core.errors import InputError
from spsa.core.ragged import without_repeats
from spsa.results.index import FindingTable, Index
from spsa.results.matching import Matches
from spsa.results.shares import Mentions, mentions_at

TOPIC, PROBLEM, STRENGTH = "topic", "problem", "strength"


@dataclass(eq=False)
class Finding:
    """A topic ("walls"), a problem ("walls are thin") or a strength ("staff are friendly")."""

    index: Index
    kind: str
    name: str  # no two of a kind have the same, nor a problem and a strength
    topic: str | None  # the name of the topic that a problem or a strength belongs to
    matches: Matches  # the words that mention or state it

    @property
    def mentions(self) -> Mentions:
        return mentions_at(self.index, self.matches.starts)

    @property
    def clauses(self) -> np.ndarray:
        return without_repeats(self.index.clauses_at(self.matches.starts))

    @cached_property
    def reviews(self) -> np.ndarray:
        return without_repeats(self.index.clause_reviews[self.clauses])


def finding_table(findings: Iterable[Finding]) -> FindingTable:
    """The findings as the index stores them."""
    findings = list(findings)
    none = np.empty(0, np.int64)
    return FindingTable(
        [[one.kind, one.name, one.topic] for one in findings],
        np.cumsum([0, *(len(one.matches.starts) for one in findings)]),
        np.concatenate([none, *(one.matches.starts for one in findings)]),
        np.concatenate([none, *(one.matches.lengths for one in findings)]).astype(np.int32),
    )


def findings_of(index: Index, *kinds: str) -> list[Finding]:
    table = index.findings
    return [
        Finding(index, kind, name, topic, Matches(table.starts[a:b], table.lengths[a:b]))
        for (kind, name, topic), a, b in zip(
            table.entries, table.offsets[:-1], table.offsets[1:], strict=True
        )
        if kind in kinds
    ]


def problem_named(index: Index, name: str) -> Finding:
    """A problem or a strength, by its name in any case."""
    found = {one.name.casefold(): one for one in findings_of(index, PROBLEM, STRENGTH)}
    wanted = name.strip().casefold()
    if wanted not in found:
        nearest = ", ".join(repr(found[key].name) for key in get_close_matches(wanted, found, 5, 0))
        raise InputError(
            f"There is no problem or strength {name!r}. The nearest: {nearest or 'none'}."
        )
    return found[wanted]
