"""What every format is read into: named columns of strings, with the user's row numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import polars as pl

# Columns that a batch has besides the user's. No real header starts with a NUL.
ROW = "\0row"
PROBLEM = "\0problem"  # Why the row's cells cannot be trusted; absent if no row has a problem.
EMPTY = "\0empty"  # True for a spreadsheet row with nothing in it; absent in other formats.

BATCH_ROWS = 32_768
BATCH_BYTES = 3 << 20
SAMPLE_ROWS = 1_000


class Cells(Protocol):
    """The rows of a file, or of a part of one."""

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        """`ROW` and the columns `names`, as strings, in the file's order."""


class Table(NamedTuple):
    """An opened file: some rows to choose columns by, and its parts, which are read later."""

    name: str
    sample: pl.DataFrame
    parts: Sequence[Cells]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class LoadedCells:
    """Rows that are already in memory."""

    frame: pl.DataFrame

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        own = [name for name in (ROW, EMPTY) if name in self.frame.columns]
        return iter([self.frame[[*own, *names]]])


def loaded_table(name: str, frame: pl.DataFrame, notes: Sequence[str] = ()) -> Table:
    if ROW not in frame.columns:
        frame = numbered(frame, 1)
    sample = frame.drop(ROW, EMPTY, strict=False).gather_every(frame.height // SAMPLE_ROWS + 1)
    return Table(name, sample, [LoadedCells(frame)], notes)


def in_batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Slices of about equal size, none much past `BATCH_ROWS` or `BATCH_BYTES` of `text`."""
    size = int(frame["text"].str.len_bytes().cast(pl.Int64).sum())
    n_batches = max(frame.height // BATCH_ROWS, size // BATCH_BYTES) + 1
    return frame.iter_slices(frame.height // n_batches + 1)


def numbered(frame: pl.DataFrame, first_row: int) -> pl.DataFrame:
    rows = pl.int_range(first_row, first_row + frame.height, eager=True)
    return frame.hstack([rows.alias(ROW)])


def strings(name: str, values: Sequence[str | None]) -> pl.Series:
    try:
        return pl.Series(name, values, pl.String)
    except UnicodeEncodeError:
        # Half an emoji, as left by a tool that cut a text to length.
        whole = [value and value.encode(errors="ignore").decode() for value in values]
        return pl.Series(name, whole, pl.String)


def unique_names(header: Iterable[object]) -> list[str]:
    """Column names with the blank and repeated ones told apart."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        base = " ".join(str("" if cell is None else cell).replace("\0", "").split())
        name = base = base or f"column {position}"
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            name = base = f"({name})"  # Polars would take it for a pattern.
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return list(names)


def filled(column: pl.Series) -> pl.Series:
    """A column's values, trimmed, without the blank ones."""
    values = column.str.strip_chars()
    return values.filter(values != "")
