"""The columns that an analysis carries besides those that it needs: to filter by, or to keep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spsa.core.errors import InputError
from spsa.results.frames import TAKEN_NAMES
from spsa.results.index import LANGUAGE, RATING
from spsa.tables.reviews import ReviewTable

# A column with more values than this holds ids or free text, which no menu can offer.
MOST_FILTER_VALUES = 1000


class FurtherColumns(NamedTuple):
    filters: list[str]
    kept: list[str]

    @classmethod
    def of(cls, filters: str | Sequence[str], kept: str | Sequence[str]) -> "FurtherColumns":
        filters, kept = ([one] if isinstance(one, str) else list(one) for one in (filters, kept))
        # Every analysis can be filtered by these two already.
        wanted = {name.casefold(): name for name in filters if name not in (LANGUAGE, RATING)}
        return cls(list(wanted.values()), kept)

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
        filters = table.extras.columns[: len(self.filters)]
        for name in filters:
            if (n_values := table.extras[name].n_unique()) > MOST_FILTER_VALUES:
                raise InputError(
                    f"The column {name!r} has {n_values:,} different values, and a filter can have"
                    f" {MOST_FILTER_VALUES:,}. To carry it into the tables, give --keep."
                )
        return replace(table, extras=table.extras.rename(names)), [names[one] for one in filters]
