"""CSV, TSV and plain lines, read block by block."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.tables import names as column_names
from spsa.tables.grid import Header, find_header, under_header
from spsa.tables.mending import NUMERIC_CELL, read_irregular, unclosed_quote
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import EMPTY, Table, loaded_table, sample_of, with_row_numbers

MAX_COLUMNS = 20_000
_ONE_COLUMN = "\x1f"  # A separator that no text holds.
_SEPARATOR_LINE = re.compile(r'"?sep=([ -~\t])"?\n', re.IGNORECASE)
_WORDS_AND_SCORES = re.compile(r"(?:\S+ \S+\n)?\S+ [-+]?[\d.]+$", re.MULTILINE)
_EVEN_ENOUGH = 0.85  # The share of equally long rows at which a separator beats having none.


class Lines(NamedTuple):
    """One text a line."""

    source: Source

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        row = 1
        for block in self.source.blocks():
            whole = pl.Series("text", [block[:-1]]).cast(pl.String)
            lines = whole.str.split("\n").explode().to_frame()
            yield with_row_numbers(lines, row).with_columns(
                (~pl.col("text").str.contains(r"\S")).alias(EMPTY)
            )
            row += lines.height


class Delimited(NamedTuple):
    source: Source
    separator: str
    header: Header
    n_hidden_bytes: int  # Excel hides a `sep=` line, so it has no row number.

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        row, rest, blocks = 1, b"", self.source.blocks()
        start = [next(blocks)[self.n_hidden_bytes :]]
        for block, following in pairwise(chain(start, blocks, [b""])):
            block = rest + block
            if not following and len(self.header.names) > 1:
                block = block.rstrip(b"\n") + b"\n" * (not block.isspace())
            frame, rest = self._read_regular(block, not following) or read_irregular(
                block, not following, row, self.separator, self.header, self.source.name
            )
            yield under_header(with_row_numbers(frame, row), self.header, names)
            row += frame.height
            # A row that runs past the end of a block waits for the next.
            if len(rest) > MAX_ROW_BYTES:
                raise unclosed_quote(self.source.name, row)

    def _read_regular(self, block: bytes, last: bool) -> tuple[pl.DataFrame, bytes] | None:
        """Polars pads short rows and trusts every quote, so it gets only blocks with no fault."""
        data, edges = np.frombuffer(block, np.uint8), list(f'"\n{self.separator}'.encode())
        quotes, line_ends = (np.flatnonzero(data == edge) for edge in edges[:2])
        row_ends = line_ends[np.searchsorted(quotes, line_ends) % 2 == 0]
        outside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
        if not len(row_ends) or (last and len(quotes) % 2) or not np.isin(outside, edges).all():
            return None
        # One spare column takes a trailing separator.
        header = self.separator.join(map(str, range(len(self.header.names) + 1)))
        content = f"{header}\n".encode() + memoryview(block)[: row_ends[-1] + 1]
        with suppress(pl.exceptions.PolarsError):
            frame = pl.read_csv(content, separator=self.separator, infer_schema=False)
            ends_blank = pl.Series(np.isin(data[row_ends - 1], edges[1:]))
            last_blank = frame[:, -2].is_null()
            # A trailing separator may be the last cell, pushed out by a comma in the text.
            shifted = frame.filter(~last_blank & ends_blank).select(pl.all().str.starts_with(" "))
            # Two stray quotes make one cell of the rows between them.
            cut = re.escape(self.separator)
            swallowed = pl.all().str.contains(rf"\n(.*{cut})?{NUMERIC_CELL}({cut}[^\s\d]|\n)")
            merged = (frame if len(row_ends) < len(line_ends) else frame.clear()).select(swallowed)
            faults = [frame[:, -1].is_not_null(), last_blank & ~ends_blank, *shifted, *merged]
            if not any(fault.any() for fault in faults):
                return frame[:, :-1], block[row_ends[-1] + 1 :]
        return None


def open_delimited(source: Source, text: str, whole: bool, lines_allowed: bool) -> Table:
    """A table, or plain lines if neither the file's name nor its start says that it is one."""
    declared = _SEPARATOR_LINE.match(text)
    hidden, separators = (declared.end(), declared[1]) if declared else (0, ",;\t|")
    layouts = [_layout(text[hidden:], separator) for separator in _ONE_COLUMN + separators]
    _, separator, header, tabular = max(layouts, key=lambda layout: layout.rank)
    if separator == _ONE_COLUMN and not lines_allowed and _WORDS_AND_SCORES.match(text):
        _, separator, header, tabular = _layout(text, " ")
    if len(header.names) > MAX_COLUMNS:
        raise InputError(f"{source.name} is past the limit of {MAX_COLUMNS:,} columns.")
    if not header.names:
        return Table(source.name)
    if lines_allowed and not tabular and source.suffix not in (".csv", ".tsv", ".tab"):
        sample = pl.DataFrame({"text": text.split("\n")[:200]})
        return Table(source.name, sample, [Lines(source)], ["read as one text a line"])
    first_cell = re.split("[,;]", text.partition("\n")[0].strip('",;'))
    if len(header.names) == 1 and sum(map(column_names.is_known, first_cell)) > 1:
        raise InputError(
            f"{source.name} has each whole row in one cell, as when a spreadsheet opens a file with"
            " the wrong separator. Split it (Data, Text to Columns), or use the original export."
        )
    cells = Delimited(source, separator, header, hidden)
    batches = cells.batches(header.names)
    if whole:
        return loaded_table(source.name, pl.concat(batches, how="diagonal"), header.notes())
    first = next((batch for batch in batches if batch.height), pl.DataFrame(schema=header.names))
    return Table(source.name, sample_of(first.cast({pl.Null: pl.String})), [cells], header.notes())


class _Layout(NamedTuple):
    rank: tuple[float, ...]  # The right separator's is the highest.
    separator: str
    header: Header = Header([], 0, 0, False)
    tabular: bool = False  # Whether it is too plainly a table to be lines of text.


def _layout(text: str, separator: str) -> _Layout:
    """How well the start of a file reads as a table with this separator."""
    if separator != _ONE_COLUMN and separator not in text:
        return _Layout((-1,), separator)
    spaced = f'{separator} "' in text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=spaced)
    rows = list(islice(reader, 100))
    header = find_header(rows)
    width = len(header.names)
    named = any((fit := column_names.fit(n, "text")) and fit >= (True, 1) for n in header.names)
    if separator == _ONE_COLUMN:
        rank = (min(header.n_known, 1) * 0.5, _EVEN_ENOUGH, 1)
        return _Layout(rank, separator, header, named and header.n_rows == 1)
    body = [row for row in rows[header.n_rows :] if any(row)]
    even = sum(len(row) == width for row in body) / len(body) if body else 1
    tight = [_is_tight(row) for row in body]
    if width < 2 or not (any(tight) or header.n_known > 1 or named):
        return _Layout((-1,), separator)
    regular = even == 1 and all(tight) and (separator == "\t" or (header.present and len(body) > 2))
    headed = named and (header.n_known > 1 or even == 1 or _is_tight(rows[header.n_rows - 1]))
    return _Layout((header.n_known, even, width), separator, header, regular or headed)


def _is_tight(row: list[str]) -> bool:
    """Whether some separator is not followed by a space and a word, as every comma in prose is."""
    return any(not re.match(r" [^\W\d]", cell) for cell in row[1:])
