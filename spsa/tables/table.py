"""What every format is read into: named columns of strings, with the user's row numbers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import polars as pl

from spsa.tables.source import Source

# Columns that a batch may have besides the user's. No real header starts with a NUL.
ROW = "\0row"
PROBLEM = "\0problem"  # Why the row's cells cannot be trusted.
REMARK = "\0remark"  # How a row that was badly written has been read.
EMPTY = "\0empty"  # True for a spreadsheet row with nothing in it.
OWN_COLUMNS = pl.selectors.starts_with("\0")

BATCH_ROWS = 32_768
BATCH_BYTES = 3 << 20
SAMPLE_ROWS = 1_000
_RUN_ROWS = 50  # A sample takes runs of rows, to show what stays the same from row to row.

# Reads a file, or a part of one: `ROW` and at least the named columns, as strings, in order.
# It is a partial of a plain function, so that it can be sent to another process.
Cells = Callable[[Sequence[str]], Iterator[pl.DataFrame]]


class Table(NamedTuple):
    """An opened file: some rows to choose columns by, and its pieces, which are read later."""

    name: str
    sample: pl.DataFrame = pl.DataFrame()
    pieces: Sequence[Cells] = ()
    notes: Sequence[str] = ()
    source: Source | None = None  # Only for a text file, which is always one piece.


def loaded_table(name: str, frame: pl.DataFrame, notes: Sequence[str] = ()) -> Table:
    frame = frame if ROW in frame.columns else with_row_numbers(frame, 1)
    return Table(name, sample_of(frame), [partial(_loaded, frame)], notes)


def _loaded(frame: pl.DataFrame, names: Sequence[str]) -> Iterator[pl.DataFrame]:
    yield frame


def text_table(
    source: Source, batches: Iterator[pl.DataFrame], streamed: Cells | None, notes: Sequence[str]
) -> Table:
    """All the batches loaded, or only the first as a sample if the rows are to be `streamed`."""
    if streamed is None:
        return loaded_table(source.name, pl.concat(batches, how="diagonal"), notes)
    first = next(batches)
    sample = sample_of(first if first.height else next(filter(len, batches), first))
    return Table(source.name, sample, [streamed], notes)


def sample_of(frame: pl.DataFrame) -> pl.DataFrame:
    """Rows from all over a table, among them some that fill each column that is mostly blank."""
    if PROBLEM in frame.columns:
        frame = frame.filter(pl.col(PROBLEM).is_null())
    frame = frame.drop(OWN_COLUMNS)
    step = frame.height // SAMPLE_ROWS + 1
    picked = pl.int_range(frame.height, eager=True) // _RUN_ROWS % step == 0
    for column in frame.filter(picked) if step > 1 else ():
        if (column != "").sum() < _RUN_ROWS:
            is_filled = frame[column.name].fill_null("") != ""
            picked |= is_filled & (is_filled.cum_sum() <= _RUN_ROWS)
    return frame.filter(picked)


def in_batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Slices of about equal size, none much past `BATCH_ROWS` or `BATCH_BYTES` of `text`."""
    size = int(frame["text"].str.len_bytes().cast(pl.Int64).sum())
    n_batches = max(frame.height // BATCH_ROWS, size // BATCH_BYTES) + 1
    return frame.iter_slices(frame.height // n_batches + 1)


def with_row_numbers(frame: pl.DataFrame, first: int) -> pl.DataFrame:
    return frame.hstack([pl.int_range(first, first + frame.height, eager=True).alias(ROW)])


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
        written = str("" if cell is None else cell).encode(errors="ignore").decode()
        name = base = " ".join(written.replace("\0", "").split()) or f"column {position}"
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            name = base = f"({name})"  # Polars would take it for a pattern.
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return list(names)


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:20])
    return shown + (f" and {len(names) - 20} more" if len(names) > 20 else "")
