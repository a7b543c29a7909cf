"""JSON and JSON Lines, read value by value."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.grid import find_header, grid_table
from spsa.tables.json_shapes import MAX_DEPTH, Keys, Record, find_route, records_in, rows_of
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import ROW, SAMPLE_ROWS, Table, loaded_table, numbered, strings, unique_names

MAX_OBJECT_BYTES = 256 << 20
MAX_KEYS = 500  # More than this, and the keys are data such as ids: only the commonest count.

# Numbers stay as they were written, and raw line breaks in a string are let through.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)
_BETWEEN_VALUES = re.compile(r"[\s,]*")


@dataclass(frozen=True)
class Records:
    """The values of a JSON array or of JSON Lines, one row each unless `route` leads further in."""

    source: Source
    one_a_line: bool
    route: tuple[Keys, ...]
    keys: dict[str, Keys]

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        keys = {name: self.keys[name] for name in names}
        if not self.one_a_line:
            records = enumerate(records_in(_values(self.source), self.route), 1)
            while batch := list(islice(records, 4 * SAMPLE_ROWS)):
                yield _frame(batch, keys)
            return
        line = 1
        for block in self.source.blocks():
            n_lines = block.count(b"\n")
            frame = None if self.route else _parse_regular(block, keys)
            if frame is not None and frame.height == n_lines:
                yield numbered(frame, line)
            else:
                values = _lines(block.decode(), line, self.source.name)
                found = [(row, r) for row, value in values for r in records_in([value], self.route)]
                yield _frame(found, keys)
            line += n_lines


def open_json(source: Source, text: str, complete: bool) -> Table:
    first_line, _, others = text.lstrip().partition("\n")
    is_array = first_line.startswith("[")
    one_a_line = not (is_array or first_line.rstrip().endswith(("{", "[", ","))) and (
        source.suffix in (".jsonl", ".ndjson") or others.lstrip().startswith("{")
    )
    values = []
    if one_a_line and (complete or text.endswith("\n")):
        values = _varied([value for _, value in _lines(text, 1, source.name)])
    elif is_array and not complete:
        values = _varied(list(_values(source, text)))
    streamed = bool(values) and not isinstance(values[0], list)
    if not streamed:
        values = list(_values(source))
        values = rows_of(values[0]) if len(values) == 1 and not is_array else values
    _check_depth(values[:SAMPLE_ROWS], source.name)
    if values and all(isinstance(value, list) for value in values):
        rows = [dict(zip(map(str, range(MAX_KEYS)), row, strict=False)) for row in values]
        grid = _all_cells(records_in(rows, ()))[0].drop(ROW)
        if (header := find_header(grid.head(100).rows())).names:
            return grid_table(source.name, grid, header)
        values = []
    route = find_route(values[:SAMPLE_ROWS])
    frame, keys = _all_cells(records_in(values, route))
    notes = [f"reviews are taken from {'.'.join(sum(route, ()))!r}"] if route else []
    if not keys:
        return Table(source.name, pl.DataFrame(), [])
    if streamed:
        return Table(
            source.name, frame.drop(ROW), [Records(source, one_a_line, route, keys)], notes
        )
    return loaded_table(source.name, frame, notes)


def _varied(values: list[Any]) -> list[Any]:
    """A sample with an object for each set of keys, since blank ones are often left out."""
    kinds = {tuple(value): value for value in values if isinstance(value, dict)}
    sample = values[:: len(values) // SAMPLE_ROWS + 1]
    return sample if len(sample) == len(values) else sample + list(kinds.values())[:SAMPLE_ROWS]


def _all_cells(records: Iterator[Record]) -> tuple[pl.DataFrame, dict[str, Keys]]:
    rows = list(enumerate(records, 1))
    counts = Counter(key for _, record in rows for key in record)
    common = {key for key, _ in counts.most_common(MAX_KEYS)}
    kept = [key for key in counts if key in common]
    keys = dict(zip(unique_names(strings("", [".".join(key) for key in kept])), kept, strict=True))
    return _frame(rows, keys), keys


def _parse_regular(block: bytes, keys: dict[str, Keys]) -> pl.DataFrame | None:
    """Polars' fast parser, for lines that are all objects with plain values under `keys`."""

    def schema(paths: list[Keys]) -> dict[str, Any]:
        inner = {path[0]: [p[1:] for p in paths if p[0] == path[0] and p[1:]] for path in paths}
        return {key: pl.Struct(schema(rest)) if rest else pl.String for key, rest in inner.items()}

    try:
        frame = pl.read_ndjson(block, schema=schema(list(keys.values())))
        columns = []
        for name, (first, *rest) in keys.items():
            column = frame[first]
            for key in rest:
                column = column.struct.field(key)
            if column.str.contains(r'^[\[{]["\[\]{}]').any():
                return None
            # Polars turns half an emoji into a NUL.
            columns.append(column.str.replace_all("\0", "", literal=True).alias(name))
    except (pl.exceptions.PolarsError, OSError, UnicodeError):
        return None
    return pl.DataFrame(columns)


def _lines(text: str, first_line: int, name: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), first_line):
        if line.strip():
            try:
                yield number, _DECODER.decode(line.lstrip("\ufeff"))
            except json.JSONDecodeError as error:
                raise _invalid(name, number, error) from None
            except RecursionError:
                raise _too_deep(name) from None


def _values(source: Source, head: str | None = None) -> Iterator[Any]:
    """The items of a top-level array, or else the top-level values, without holding them all.

    Given the `head` of the text, only those that are whole in it.
    """
    chunks = codecs.iterdecode(source.text_chunks(), "utf-8")
    text, lines_before = head or next(chunks, ""), 0
    in_array = text.lstrip().startswith("[")
    at = text.index("[") + 1 if in_array else 0
    limit = MAX_ROW_BYTES if in_array else MAX_OBJECT_BYTES
    ended = False
    while True:
        at = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
        if in_array and text.startswith("]", at):
            in_array, at = False, at + 1
            continue
        if ended and at == len(text) and not in_array:
            return
        try:
            value, end = _DECODER.raw_decode(text, at)
            if end < len(text) or ended:
                yield value
                at = end
                continue
        except json.JSONDecodeError as error:
            cut_off = error.pos > len(text) - 16 or error.msg.startswith("Unterminated")
            if ended or not cut_off:
                raise _invalid(source.name, lines_before + error.lineno, error) from None
        except RecursionError:
            raise _too_deep(source.name) from None
        if head:
            return
        lines_before += text.count("\n", 0, at)
        pieces, size = [text[at:]], len(text) - at
        if size > limit:
            raise InputError(
                f"{source.name} has one JSON value past the limit of {limit >> 20} MB."
                " Save the reviews as JSON Lines."
            )
        # Reading as much again each time keeps the retries on one large value linear.
        wanted = min(2 * size, limit)
        while size <= wanted and not ended:
            pieces.append(next(chunks, ""))
            size, ended = size + len(pieces[-1]), not pieces[-1]
        text, at = "".join(pieces), 0


def _frame(records: list[tuple[int, Record]], keys: dict[str, Keys]) -> pl.DataFrame:
    rows = pl.Series(ROW, [row for row, _ in records], pl.Int64)
    columns = [
        strings(name, [record.get(key) for _, record in records]) for name, key in keys.items()
    ]
    return pl.DataFrame([*columns, rows])


def _check_depth(values: list[Any], name: str) -> None:
    for _ in range(MAX_DEPTH):
        values = [
            inner
            for value in values
            if isinstance(value, dict | list)
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
    if any(isinstance(value, dict | list) for value in values):
        raise _too_deep(name)


def _invalid(name: str, line: int, error: json.JSONDecodeError) -> InputError:
    reason = error.msg.removesuffix(" at").removesuffix(" starting")
    return InputError(f"{name}, line {line}: not valid JSON ({reason[0].lower()}{reason[1:]}).")


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested past the limit of {MAX_DEPTH} levels.")
