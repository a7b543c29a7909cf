"""CSV, TSV and plain lines, read block by block."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.tables import names as column_names
from spsa.tables.grid import Header, find_header, under_header
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import EMPTY, PROBLEM, ROW, SAMPLE_ROWS, Table, numbered, strings

MAX_COLUMNS = 20_000
_ONE_COLUMN = "\x1f"  # A separator that no text holds.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_WORDS_AND_SCORES = re.compile(r"(?:\S+ \S+\n)?\S+ [-+]?[\d.]+$", re.MULTILINE)
_EVEN_ENOUGH = 0.85  # The share of equally long rows at which a separator beats having none.
_QUOTE, _NEWLINE = b'"\n'

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))


@dataclass(frozen=True)
class Lines:
    """One text a line."""

    source: Source

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        row = 1
        for block in self.source.blocks():
            frame = numbered(_split_lines(block), row)
            row += frame.height
            yield frame.with_columns((pl.col("text").str.strip_chars() == "").alias(EMPTY))


def _split_lines(block: bytes) -> pl.DataFrame:
    whole = pl.Series("text", [block[:-1]]).cast(pl.String)
    return whole.str.split("\n").explode().to_frame()


@dataclass(frozen=True)
class Delimited:
    source: Source
    separator: str
    header: Header
    has_separator_line: bool

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        return (under_header(frame, self.header, names) for frame in self.rows(self._blocks()))

    def _blocks(self) -> Iterator[bytes]:
        blocks = self.source.blocks()
        if self.has_separator_line:
            yield next(blocks).partition(b"\n")[2]  # Excel hides it, so it has no row number.
        yield from blocks

    def rows(self, blocks: Iterator[bytes], to_the_end: bool = True) -> Iterator[pl.DataFrame]:
        """Numbered rows. A row that runs past the end of a block waits for the next."""
        row, rest = 1, b""
        block = next(blocks, None)
        while block is not None:
            block, following = rest + block, next(blocks, None)
            last = following is None and to_the_end
            if last and len(self.header.names) > 1:
                block = block.rstrip(b"\n") + b"\n" * bool(block.strip(b"\n"))
            frame, rest = self._parse_regular(block, last) or self._parse_any(block, last, row)
            yield numbered(frame, row)
            row += frame.height
            if len(rest) > MAX_ROW_BYTES:
                raise self._unclosed(row)
            block = following

    def _parse_regular(self, block: bytes, last: bool) -> tuple[pl.DataFrame, bytes] | None:
        """Polars' fast parser, which is right only where every quote is where the RFC puts it."""
        end = len(block)
        if b'"' in block:
            data = np.frombuffer(block, np.uint8)
            quotes = np.flatnonzero(data == _QUOTE)
            outside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
            if not np.isin(outside, [_QUOTE, _NEWLINE, ord(self.separator)]).all():
                return None
            while (n_before := np.searchsorted(quotes, end)) % 2:
                if last:
                    return None
                end = block.rfind(b"\n", 0, quotes[n_before - 1]) + 1
        # One spare column takes a trailing separator, or shows that a row has too many cells.
        positions = [str(index) for index in range(len(self.header.names) + 1)]
        content = b"".join(
            [self.separator.join(positions).encode(), b"\n", memoryview(block)[:end]]
        )
        try:
            frame = pl.read_csv(content, separator=self.separator, infer_schema=False)
        except pl.exceptions.PolarsError:
            return None
        if frame[positions[-1]].null_count() < frame.height:
            return None
        return frame.drop(positions[-1]), block[end:]

    def _parse_any(self, block: bytes, last: bool, first_row: int) -> tuple[pl.DataFrame, bytes]:
        lines = io.StringIO(block.decode(), newline="\n").readlines()
        width = len(self.header.names)
        rows: list[list[str]] = []
        done = 0
        while done < len(lines):
            start, reader = done, self._reader(lines, done)
            try:
                for cells in reader:
                    rows.append(cells)
                    done = start + reader.line_num
            except csv.Error as error:
                if "end of data" in str(error) and not last:
                    break
                cells, n_lines = self._repair(lines, done, first_row + len(rows))
                rows.append(cells)
                done += n_lines
        problems = [
            f"more cells than the {width} columns; is a {self.separator!r} not in quotes?"
            if len(cells) > width and "".join(cells[width:]).strip()
            else None
            for cells in rows
        ]
        columns = [
            strings(str(index), [cells[index] if index < len(cells) else None for cells in rows])
            for index in range(width)
        ]
        return pl.DataFrame([*columns, strings(PROBLEM, problems)]), "".join(lines[done:]).encode()

    def _reader(self, lines: list[str], start: int, **dialect: Any) -> Any:
        rest = map(lines.__getitem__, range(start, len(lines)))
        return csv.reader(
            rest, delimiter=self.separator, skipinitialspace=True, strict=True, **dialect
        )

    def _repair(self, lines: list[str], start: int, row: int) -> tuple[list[str], int]:
        """A row with stray quotes, read in the first way that gives it the header's width."""
        line, separator = lines[start].rstrip("\n"), re.escape(self.separator)
        width = len(self.header.names)
        if row <= self.header.n_rows:
            return [], 1
        if '\\"' in line:
            with suppress(csv.Error):
                reader = self._reader(lines, start, escapechar="\\")
                if len(cells := next(reader)) == width:
                    return cells, reader.line_num
        # Quotes inside a quoted cell that were not doubled; then quotes that are just text.
        cell = rf' *(?:"(.*?)"(?!{separator} [^"])|([^{separator}]*)){separator}'
        found = ["".join(parts) for parts in re.findall(cell, line + self.separator)]
        for cells in (found, line.split(self.separator)):
            if len(cells) == width:
                return cells, 1
        raise self._unclosed(row)

    def _unclosed(self, row: int) -> InputError:
        return InputError(
            f"{self.source.name}, row {row}: a quotation mark is not closed, so the cells cannot"
            ' be told apart. Close it, and write a quote inside a quoted cell as "".'
        )


def open_delimited(source: Source, text: str, complete: bool, lines_allowed: bool) -> Table:
    """A table, or plain lines if neither the file's name nor its start says that it is one."""
    declared = _SEPARATOR_LINE.match(text)
    text = text[declared.end() :] if declared else text
    separators = declared[1] if declared and declared[1].isascii() else ",;\t|"
    layouts = [_layout(text, separator) for separator in _ONE_COLUMN + separators]
    _, separator, header, tabular = max(layouts, key=lambda layout: layout.rank)
    if separator == _ONE_COLUMN and not lines_allowed and _WORDS_AND_SCORES.match(text):
        _, separator, header, tabular = _layout(text, " ")
    if len(header.names) > MAX_COLUMNS:
        raise InputError(f"{source.name} is past the limit of {MAX_COLUMNS:,} columns.")
    if not header.names:
        return Table(source.name, pl.DataFrame(), [])
    if lines_allowed and not tabular and source.suffix not in (".csv", ".tsv", ".tab"):
        sample = strings("text", text.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]).to_frame()
        return Table(source.name, sample, [Lines(source)], ["read as one text a line"])
    first_cell = re.split("[,;]", text.partition("\n")[0].strip('",;'))
    if len(header.names) == 1 and sum(map(column_names.is_known, first_cell)) > 1:
        raise InputError(
            f"{source.name} has each whole row in one cell, as when a spreadsheet opens a file with"
            " the wrong separator. Split it (Data, Text to Columns), or use the original export."
        )
    cells = Delimited(source, separator, header, bool(declared))
    block = text.removesuffix("\n").encode() + b"\n"
    frame = under_header(next(cells.rows(iter([block]), complete)), header, header.names)
    if PROBLEM in frame.columns:
        frame = frame.filter(pl.col(PROBLEM).is_null())
    sample = frame.drop(ROW, EMPTY, PROBLEM, strict=False)
    return Table(
        source.name, sample.gather_every(frame.height // SAMPLE_ROWS + 1), [cells], header.notes()
    )


class _Layout(NamedTuple):
    rank: tuple[float, ...]  # The right separator's is the highest.
    separator: str
    header: Header
    tabular: bool  # Whether it is too plainly a table to be lines of text.


def _layout(text: str, separator: str) -> _Layout:
    text = text[:200_000]
    if separator != _ONE_COLUMN and separator not in text:
        return _Layout((-1,), separator, Header([], 0, 0, False), False)
    spaced = f'{separator} "' in text
    rows = list(
        islice(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=spaced), 100)
    )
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
        return _Layout((-1,), separator, header, False)
    regular = even == 1 and all(tight) and (separator == "\t" or (header.present and len(body) > 2))
    headed = named and (header.n_known > 1 or even == 1 or _is_tight(rows[header.n_rows - 1]))
    return _Layout((header.n_known, even, width), separator, header, regular or headed)


def _is_tight(row: list[str]) -> bool:
    """Whether some separator is not followed by a space and a word, as every comma in prose is."""
    return any(not re.match(r" [^\W\d]", cell) for cell in row[1:])
