"""CSV, TSV and plain lines, read block by block."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.tables import names as column_names
from spsa.tables.grid import Header, find_header, under_header
from spsa.tables.mending import NUMERIC_CELL, are_rows, read_irregular, unclosed_quote
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import EMPTY, Table, text_table, with_row_numbers

MAX_COLUMNS = 20_000
_ONE_COLUMN = "\x1f"  # A separator that no text holds.
_SEPARATOR_LINE = re.compile(r'"?sep=([ -~\t])"?\n', re.IGNORECASE)
_WORDS_AND_SCORES = re.compile(r"(?:\S+ \S+\n)?\S+ [-+]?[\d.]+$", re.MULTILINE)
_EVEN_ENOUGH = 0.85  # The share of equally long rows at which a separator beats having none.


def _lines(source: Source, names: Sequence[str]) -> Iterator[pl.DataFrame]:
    """One text a line."""
    row = 1
    for block in source.blocks():
        lines = pl.Series("text", [block[:-1]]).cast(pl.String).str.split("\n").explode()
        empty = (lines.str.strip_chars_start() == "").alias(EMPTY)
        yield with_row_numbers(pl.DataFrame([lines, empty]), row)
        row += len(lines)


def _rows(
    source: Source, separator: str, header: Header, n_hidden_bytes: int, names: Sequence[str]
) -> Iterator[pl.DataFrame]:
    row, rest, blocks = 1, b"", source.blocks()
    start = [next(blocks)[n_hidden_bytes:]]  # Excel hides a `sep=` line, so it has no row number.
    for block, following in pairwise(chain(start, blocks, [b""])):
        block, last = rest + block, not following
        if last and len(header.names) > 1:
            block = block.rstrip(b"\n") + b"\n" * (not block.isspace())
        regular = _read_regular(block, last, separator, len(header.names))
        frame, rest = regular or read_irregular(block, last, row, separator, header, source.name)
        yield under_header(with_row_numbers(frame, row), header, names)
        row += frame.height
        # A row that runs past the end of a block waits for the next.
        if len(rest) > MAX_ROW_BYTES:
            raise unclosed_quote(source.name, row)


def _read_regular(
    block: bytes, last: bool, separator: str, width: int
) -> tuple[pl.DataFrame, bytes] | None:
    """Polars pads short rows and trusts every quote, so it gets only blocks with no fault."""
    data, edges = np.frombuffer(block, np.uint8), list(f'"\n{separator}'.encode())
    quotes, line_ends = (np.flatnonzero(data == edge) for edge in edges[:2])
    row_ends = line_ends[np.searchsorted(quotes, line_ends) % 2 == 0]
    outside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
    if not len(row_ends) or (last and len(quotes) % 2) or not np.isin(outside, edges).all():
        return None
    # One spare column takes a trailing separator.
    header = separator.join(map(str, range(width + 1)))
    content = f"{header}\n".encode() + memoryview(block)[: row_ends[-1] + 1]
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_csv(content, separator=separator, infer_schema=False)
        ends_blank = pl.Series(np.isin(data[row_ends - 1], edges[1:]))
        last_blank = frame[:, -2].is_null()
        # A trailing separator may be the last cell, pushed out by a comma in the text.
        shifted = frame.filter(~last_blank & ends_blank).select(pl.all().str.starts_with(" "))
        faults = [frame[:, -1].is_not_null(), last_blank & ~ends_blank, *shifted]
        merged = len(row_ends) < len(line_ends) and _has_merged_rows(
            frame, block, row_ends, line_ends, separator
        )
        if not merged and not any(fault.any() for fault in faults):
            return frame[:, :-1], block[row_ends[-1] + 1 :]
    return None


def _has_merged_rows(
    frame: pl.DataFrame, block: bytes, row_ends: np.ndarray, line_ends: np.ndarray, separator: str
) -> bool:
    """Whether two stray quotes have made one cell of the rows between them."""
    cut = re.escape(separator)
    swallowed = pl.all().str.contains(rf"\n(.*{cut})?{NUMERIC_CELL}({cut}[^\s\d]|\n)")
    tall = np.flatnonzero(np.diff(np.searchsorted(line_ends, row_ends), prepend=-1) > 1)
    suspects = tall[frame[tall].select(pl.any_horizontal(swallowed).arg_true()).to_series()]
    spans = (block[row_ends[i - 1] + 1 if i else 0 : row_ends[i]] for i in suspects)
    return any(are_rows(span.decode().split("\n"), separator, frame.width - 1) for span in spans)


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
        return Table(source.name, sample, [partial(_lines, source)], ["read as one text a line"])
    first_cell = re.split("[,;]", text.partition("\n")[0].strip('",;'))
    if len(header.names) == 1 and sum(map(column_names.is_known, first_cell)) > 1:
        raise InputError(
            f"{source.name} has each whole row in one cell, as when a spreadsheet opens a file with"
            " the wrong separator. Split it (Data, Text to Columns), or use the original export."
        )
    cells = partial(_rows, source, separator, header, hidden)
    return text_table(source, cells(header.names), None if whole else cells, header.notes())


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
