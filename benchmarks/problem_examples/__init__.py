"""Model-written wordings of common problems, which the recogniser of problems is fitted on.

In each file a problem is three lines of wordings, with " | " between them. "=" starts its short
names, "+" clauses that state it, and "-" clauses that share its words but state no problem.
"""

from pathlib import Path
from typing import NamedTuple


class Examples(NamedTuple):
    names: list[list[str]]  # by problem
    statements: list[list[str]]  # by problem, its names included
    others: list[str]  # clauses that state no problem

    @property
    def clauses(self) -> list[str]:
        return [clause for own in self.statements for clause in own] + self.others


def read_examples() -> Examples:
    found = Examples([], [], [])
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in filter(None, path.read_text("utf-8").splitlines()):
            mark, wordings = line[0], line[2:].split(" | ")
            if mark == "=":
                found.names.append(wordings)
                found.statements.append([])
            (found.others if mark == "-" else found.statements[-1]).extend(wordings)
    return found
