"""Finding the header among the first rows of a spreadsheet or a delimited file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

import polars as pl

from spsa.tables import names
from spsa.tables.ratings import label_code
from spsa.tables.table import (
    EMPTY,
    OWN_COLUMNS,
    ROW,
    Table,
    loaded_table,
    unique_names,
    with_row_numbers,
)

Row = Sequence[str | None]

HEADER_ROWS = 30
_NUMERIC = re.compile(r"[-+★☆]?[\d★☆][\d\s.,:/TZ+★☆-]*")


class Header(NamedTuple):
    names: list[str]
    n_rows: int  # Rows before the data: any title, and the header itself.
    n_known: int  # Names that were recognised.
    present: bool

    def notes(self) -> list[str]:
        if not self.present:
            return ["no header row was found, so the columns are numbered"]
        return [f"the header is in row {self.n_rows}"] if self.n_rows > 1 else []


def find_header(rows: Sequence[Row]) -> Header:
    cells = [[(cell or "").strip() for cell in row] for row in rows]
    widths = [sum(map(bool, row)) for row in cells]
    if not any(widths):
        return Header([], len(rows), 0, True)
    # Qualtrics has three header rows: codes, questions and settings. SurveyMonkey has two.
    for index, (above, row) in enumerate(pairwise(cells[:3]), 2):
        asks = any(cell.endswith("?") for cell in above) and widths[index - 2] > widths[index - 1]
        if "".join(row).startswith('{"ImportId"') or (asks and "Open-Ended Response" in row):
            return Header(unique_names(above), index, len(above), True)
    usual = median_high(width for width in widths if width)
    top = next(index for index, width in enumerate(widths) if width >= usual)
    known = [_count_names(row) for row in cells[: top + HEADER_ROWS]]
    # A lone known word further down is a review that says "Hotel", unless a gap sets it apart.
    candidates = [
        index
        for index, count in enumerate(known)
        if count > 1
        or (count and widths[index] >= usual and (index == top or not widths[index - 1]))
    ]
    if candidates:
        index = max(candidates, key=lambda i: (known[i], widths[i], any(widths[i + 1 : i + 2])))
    else:
        index = top
        if not _is_header(cells[top], cells[top + 1 :]):
            start = next(i for i, width in enumerate(widths) if width)
            width = median_high(len(row) for row in cells if any(row))
            return Header(unique_names([None] * width), start, 0, False)
    return Header(unique_names(cells[index]), index + 1, known[index], True)


def _count_names(row: list[str]) -> int:
    known = [cell for cell in row if names.is_known(cell)]
    # "Hotel" or "Date" beside a number is a row of data, or a note above the table.
    if len(known) == 1 and not names.fit(known[0], "text") and any(map(_NUMERIC.fullmatch, row)):
        return 0
    return len(known)


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unknown words differs from the rows under it as names differ from data."""
    columns = [[other[i] for other in below if other[i : i + 1] > [""]] for i in range(len(row))]
    for cell, column in zip(row, columns, strict=True):
        labels = all(label_code(word) is not None for word in (cell, *column))
        if _NUMERIC.fullmatch(cell) or cell in column or labels:
            return False
    if any(
        c and cell and all(map(_NUMERIC.fullmatch, c)) for cell, c in zip(row, columns, strict=True)
    ):
        return True
    if len(row) == 1:
        identifier = re.fullmatch(r"[a-z]\w*|\w+_\w+", row[0]) and all(" " in c for c in columns[0])
        named = names.fit(row[0], "text") and len(row[0].split()) < 4
        return bool(row[0].endswith("?") or named or (identifier and columns[0]))
    return all(cell.endswith("?") or (len(cell.split()) < 4 and cell[-1:] != ".") for cell in row)


def under_header(frame: pl.DataFrame, header: Header, wanted: Sequence[str]) -> pl.DataFrame:
    """The wanted columns of numbered rows that hold the header's columns by position."""
    frame = frame.slice(int((frame[ROW] <= header.n_rows).sum()))
    empty = pl.repeat(True, frame.height, eager=True)
    for column in frame[:, : len(header.names)]:
        if empty.any():
            empty &= column.str.contains(r"\S").ne_missing(True)
    positions = {name: index for index, name in enumerate(header.names)}
    return frame.select(
        OWN_COLUMNS,
        empty.alias(EMPTY),
        *(pl.nth(positions[name]).alias(name) for name in wanted),
    )


def grid_table(name: str, frame: pl.DataFrame, header: Header, notes: Sequence[str] = ()) -> Table:
    """A table from all the rows of a grid, the header and any title among them."""
    rows = under_header(with_row_numbers(frame, 1), header, header.names)
    return loaded_table(name, rows, [*notes, *header.notes()])
