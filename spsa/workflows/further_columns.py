"""The columns that an analysis carries besides those that it needs: to filter by, or to keep."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spsa.core.errors import InputError
from spsa.results.frames import TAKEN_NAMES
from spsa.results.index import LANGUAGE, RATING
from spsa.tables.reviews import ReviewTable
from spsa.tables.table import listed

# A column with more values than this holds ids or free text, which no menu can offer.
MOST_FILTER_VALUES = 1000

Names = str | Sequence[str] | None


class FurtherColumns(NamedTuple):
    filters: list[str]
    kept: list[str]
    groups: list[str]  # The first is the group, and the others are among the filters.

    @classmethod
    def of(cls, filters: Names, kept: Names, groups: Names) -> "FurtherColumns":
        filters, kept, groups = map(_each_once, (filters, kept, groups))
        # Every analysis can be filtered by these two already.
        filters = [name for name in filters + groups[1:] if name not in (LANGUAGE, RATING)]
        return cls(filters, kept, groups)

    @property
    def group(self) -> str | None:
        return self.groups[0] if self.groups else None

    @property
    def to_read(self) -> list[str]:
        return list(dict.fromkeys(self.filters + self.kept))

    def named_in(self, table: ReviewTable) -> tuple[ReviewTable, list[str]]:
        """The table with these columns named as in the results, and the names of the filters."""
        names = {}
        for name in table.extras.columns:
            names[name] = name
            while names[name] in TAKEN_NAMES or (
                names[name] != name and names[name] in table.extras
            ):
                names[name] = f"input_{names[name]}"
        filters = list(dict.fromkeys(table.kept_as[name] for name in self.filters))
        for name in filters:
            if (n_values := table.extras[name].n_unique()) > MOST_FILTER_VALUES:
                raise InputError(
                    f"The column {name!r} has {n_values:,} different values, and a filter can have"
                    f" {MOST_FILTER_VALUES:,}. To carry it into the tables, give --keep."
                )
        notes = [*table.notes, *self._notes(table)]
        named = replace(table, extras=table.extras.rename(names), notes=notes)
        return named, [names[one] for one in filters]

    def _notes(self, table: ReviewTable) -> Iterator[str]:
        if others := self.groups[1:]:
            yield (
                f"there can be one group column, so the first is the group and {listed(others)}"
                f" became {'filters' if len(others) > 1 else 'a filter'}"
            )
        unused = [name for name in table.categories if name not in table.extras]
        if offered := [name for name in unused if name.casefold() not in (LANGUAGE, RATING)]:
            yield f"to filter the results by {listed(offered)}, give --filter-column NAME"


def _each_once(names: Names) -> list[str]:
    if not isinstance(names, Iterable) or isinstance(names, str):
        return [] if names is None else [names]
    return list(dict.fromkeys(names))
