"""CSV rows whose texts were written without quoting their commas, line breaks or quotes."""

import csv
import io
import re
from contextlib import suppress
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.tables import names
from spsa.tables.grid import Header
from spsa.tables.source import MAX_ROW_BYTES
from spsa.tables.table import PROBLEM, REMARK

NUMERIC_CELL = r"[0-9][0-9./:-]*"

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))


def read_irregular(
    block: bytes, last: bool, first_row: int, separator: str, header: Header, file: str
) -> tuple[pl.DataFrame, bytes]:
    """The block's rows, with how each was mended or why it could not be, and the bytes left."""
    lines, width = io.StringIO(block.decode(), newline="\n").readlines(), len(header.names)
    texts = [bool(names.fit(name, "text") or names.fit(name, "side")) for name in header.names]
    rows: list[list[str]] = []
    problems: dict[int, str] = {}
    remarks: dict[int, str] = {}
    done = latest = 0
    while done < len(lines):
        # Sound rows of one line need none of what follows.
        with suppress(csv.Error):
            reader = _reader(lines, done, separator)
            for count, cells in enumerate(reader, 1):
                if len(cells) != width or reader.line_num != count:
                    break
                latest, done = len(rows), done + 1
                rows.append(cells)
        if done == len(lines):
            break
        cells, n_lines = _next_row(lines, done, separator, width)
        if cells is None and n_lines + done == len(lines) and not last:
            break
        index, n_lines = len(rows), 1 if cells is None else n_lines
        if index + first_row <= header.n_rows:
            cells = []
        elif cells is None:
            cells = lines[done].rstrip("\n").split(separator)
            cells = cells if lines[done].count('"') % 2 else _rejoined(cells, separator, width)
            if len(cells) != width:
                raise unclosed_quote(file, first_row + index)
            cells = [re.sub(r'^ *"(.*)"$', r"\1", cell) for cell in cells]
            remarks[index] = "a quotation mark that closes no cell was read as text"
        elif len(cells) > width:
            spaced = next(csv.reader(lines[done : done + n_lines], delimiter=separator))
            if len(rejoined := _rejoined(spaced, separator, width)) == width:
                cells = rejoined
                remarks[index] = f"a {separator!r} outside quotes was read as part of the text"
            elif any(map(str.strip, cells[width:])) and texts[-1]:
                cells[width - 1 :] = [separator.join(spaced[width - 1 :]).rstrip(separator)]
                remarks[index] = "cells past the last column were read as part of the text"
            elif any(map(str.strip, cells[width:])):
                problems[index] = f"more cells than columns; is a {separator!r} not in quotes?"
        elif len(cells) < width and any(map(str.strip, cells)):
            if rows and _continues(rows[latest], cells, texts, index - latest):
                rows[latest][-1:] = [f"{rows[latest][-1]}\n{cells[0]}", *cells[1:]]
                remarks[latest] = "a line break outside quotes was read as part of the text"
                cells, problems[index] = [], "the rest of the row above"
            else:
                remarks[index] = "fewer cells than columns; the last are taken as blank"
        latest = index if any(cells) else latest
        rows.append(cells)
        done += n_lines
    columns: list[Any] = [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]
    columns += [list(map(notes.get, range(len(rows)))) for notes in (problems, remarks)]
    schema = dict.fromkeys([*map(str, range(width)), PROBLEM, REMARK], pl.String)
    return pl.DataFrame(columns, schema, orient="col"), "".join(lines[done:]).encode()


def _next_row(lines: list[str], at: int, separator: str, width: int) -> tuple[Any, int]:
    """A row's cells, or None if its quotes are astray, and how many lines were read for it."""
    for escape in (None, "\\") if '\\"' in lines[at] else (None,):
        reader = _reader(lines, at, separator, escapechar=escape)
        with suppress(csv.Error):
            cells = next(reader)
            spanned = lines[at : at + reader.line_num]
            if len(spanned) > 1 and are_rows(spanned, separator, width):
                return None, 0
            if len(cells) == width or escape or '\\"' not in lines[at]:
                return cells, reader.line_num
    return None, reader.line_num


def _reader(lines: list[str], at: int, separator: str, **dialect: Any) -> Any:
    rest = map(lines.__getitem__, range(at, len(lines)))
    return csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True, **dialect)


def are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of a quoted cell each have all the columns, with numbers in the same."""
    rows = [_rejoined(line.strip().split(separator), separator, width) for line in lines]
    shapes = {tuple(bool(re.fullmatch(NUMERIC_CELL, cell)) for cell in row) for row in rows}
    decimal = width == 2 and any(re.match(r"\d+,\d", line) for line in lines[1:])
    return len(shapes) == 1 and len(rows[0]) == width and any(shapes.pop()) and not decimal


def _rejoined(cells: list[str], separator: str, width: int) -> list[str]:
    """A separator that a space follows is prose, if joining all such leaves just enough cells."""
    joined = cells[:1]
    for cell in cells[1:]:
        joined.append(joined.pop() + separator + cell if re.match(r" \S", cell) else cell)
    return joined if len(joined) == width else cells


def _continues(above: list[str], cells: list[str], texts: list[bool], distance: int) -> bool:
    """Whether a short line goes on with the text in which the row above it ends."""
    if len(above) < 2 or len(above) + len(cells) - 1 > len(texts) or not texts[len(above) - 1]:
        return False
    start = cells[0].strip()
    sentence = start[:1].islower() or start.endswith(tuple(".!?…。！？"))
    if len(above) == len(texts):
        return sentence and distance == 1  # Otherwise it may be a footnote under the table.
    own_text = "".join(cells[len(above) - 1 : len(above)])
    return (sentence or (" " in start and not start.istitle())) and len(start) > len(own_text)


def unclosed_quote(file: str, row: int) -> InputError:
    return InputError(
        f"{file}, row {row}: a quotation mark is not closed, so the cells cannot be told apart."
        ' Close it, and write a quote inside a quoted cell as "".'
    )
