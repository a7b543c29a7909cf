"""JSON and JSON Lines."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, islice
from typing import Any, NamedTuple

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.delimited import split_lines
from spsa.tables.grid import find_header, grid_table
from spsa.tables.json_shapes import Keys, cells_of, find_keys, find_route, records_in, rows_of
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import ROW, Table, loaded_table, with_row_numbers

MAX_OBJECT_BYTES = 256 << 20
MAX_LOADED_LIST_BYTES = 16 << 20  # A longer list is streamed.
_SAMPLED = 100  # Values from each block, to choose columns by.
_VALUE_START = re.compile(r"[^\s,\ufeff]")

# Numbers stay as they were written, and raw line breaks in a string are let through.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)


class Records(NamedTuple):
    """The values of a long list or of JSON Lines, one row each unless `route` leads further in."""

    source: Source
    one_a_line: bool
    route: tuple[Keys, ...]
    keys: dict[str, Keys]

    def batches(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        keys, row = {name: self.keys[name] for name in names}, 1
        for values in () if self.one_a_line else _list_items(self.source):
            frame = cells_of(records_in(values, self.route), keys)
            yield with_row_numbers(frame, row)
            row += frame.height
        for block in self.source.blocks() if self.one_a_line else ():
            n_lines, regular = block.count(b"\n"), None if self.route else _read_flat(block, keys)
            if regular is not None and regular.height == n_lines:
                yield with_row_numbers(regular, row)
            else:
                found = [
                    (number, record)
                    for number, line in enumerate(split_lines(block), row)
                    for record in records_in(_decode(line, self.source, number), self.route)
                ]
                numbers = pl.Series(ROW, [number for number, _ in found], pl.Int64)
                yield cells_of([record for _, record in found], keys).hstack([numbers])
            row += n_lines


def open_json(source: Source, text: str, whole: bool) -> Table:
    first_line, _, others = text.lstrip().partition("\n")
    is_list = first_line.startswith("[")
    one_a_line = not (is_list or first_line.rstrip().endswith(("{", "[", ","))) and (
        source.suffix in (".jsonl", ".ndjson") or others.lstrip().startswith("{")
    )
    if whole and source.pipe is None:  # So that it is unpacked only once.
        source.pipe = Source(source.name, source.path).chunks()
    content = b"" if one_a_line else _load(source, is_list)
    if content:
        values = _decode(content.decode(errors="spsa.mark"), source, 1)
        values = values[0] if is_list else rows_of(values[0]) if len(values) == 1 else values
    else:
        samples = _line_samples(source) if one_a_line else map(_varied, _list_items(source))
        values = list(chain.from_iterable(islice(filter(None, samples), None if whole else 1)))
    if values and all(isinstance(value, list) for value in values):
        rows = values if content else chain.from_iterable(_list_items(source))
        records = [dict(enumerate(row)) for row in rows]
        grid = cells_of(records, find_keys(records))
        header = find_header(grid.head(100).rows())
        return grid_table(source.name, grid, header) if header.names else Table(source.name)
    route = find_route(values)
    records = records_in(values, route)
    if not (keys := find_keys(records)):
        return Table(source.name)
    notes = [f"reviews are taken from {'.'.join(sum(route, ()))!r}"] if route else []
    table = loaded_table(source.name, cells_of(records, keys), notes)
    return table if content else table._replace(pieces=[Records(source, one_a_line, route, keys)])


def _load(source: Source, is_list: bool) -> bytes:
    """The whole document, or nothing if it is a list so long that it is better streamed."""
    content = bytearray()
    for chunk in source.text_chunks():
        content += chunk
        if is_list and len(content) > MAX_LOADED_LIST_BYTES:
            return b""
        if len(content) > MAX_OBJECT_BYTES:
            raise _too_large(source, MAX_OBJECT_BYTES)
    return bytes(content)


def _decode(text: str, source: Source, first_line: int) -> list[Any]:
    """The values that stand one after another in `text`."""
    values, at = [], 0
    try:
        while start := _VALUE_START.search(text, at):
            value, at = _DECODER.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        line = first_line + error.lineno - 1
        raise InputError(f"{source.name}, line {line}: not valid JSON ({reason}).") from None
    return values


def _list_items(source: Source) -> Iterator[list[Any]]:
    """The items of a long list, a chunk's worth at a time."""
    import ijson

    items, n_bytes = ijson.sendable_list(), 0
    parser = ijson.items_coro(items, "item")
    try:
        for chunk in codecs.iterdecode(source.text_chunks(), "utf-8", "spsa.mark"):
            parser.send(chunk.replace(": NaN", ": null").encode())  # Python writes NaN into JSON.
            n_bytes = 0 if items else n_bytes + len(chunk)
            if n_bytes > MAX_ROW_BYTES:
                raise _too_large(source, MAX_ROW_BYTES)
            yield items[:]
            items.clear()
        parser.close()
    except ijson.JSONError as error:
        reason = " ".join(str(error).split())[:120]
        raise InputError(f"{source.name} is not valid JSON ({reason}).") from None


def _varied(values: list[Any]) -> list[Any]:
    """Some values, with an object for each set of keys, since blank ones are often left out."""
    kinds = {tuple(value): value for value in values[_SAMPLED:] if isinstance(value, dict)}
    return values[:_SAMPLED] + list(kinds.values())[:_SAMPLED]


def _line_samples(source: Source) -> Iterator[list[Any]]:
    """As `_varied` for each block of lines, going by how many keys a line has."""
    row = 1
    for block in source.blocks():
        lines = split_lines(block)
        new_kind = lines.str.count_matches('":', literal=True).is_first_distinct().arg_true()
        picked = sorted({*range(min(len(lines), _SAMPLED)), *new_kind, len(lines) - 1})
        yield [value for i in picked for value in _decode(lines[i], source, row + i)]
        row += len(lines)


def _read_flat(block: bytes, keys: dict[str, Keys]) -> pl.DataFrame | None:
    """Polars reads lines several times faster, if they have only plain values under `keys`."""

    def schema(paths: list[Keys]) -> dict[str, Any]:
        inner = {path[0]: [p[1:] for p in paths if p[0] == path[0] and p[1:]] for path in paths}
        return {key: pl.Struct(schema(rest)) if rest else pl.String for key, rest in inner.items()}

    with suppress(pl.exceptions.PolarsError, OSError, UnicodeError):
        nested = pl.read_ndjson(block, schema=schema(list(keys.values())))
        frame = pl.DataFrame(
            {
                name: reduce(lambda c, key: c.struct[key], rest, nested[first])
                for name, (first, *rest) in keys.items()
            }
        )
        # A list comes back as its JSON, and half an emoji as a NUL.
        if not any(column.str.contains(r'^[\[{]["\[\]{}]').any() for column in frame):
            return frame.select(pl.all().str.replace_all("\0", "", literal=True))
    return None


def _too_large(source: Source, limit: int) -> InputError:
    return InputError(
        f"{source.name} has one JSON value past the limit of {limit >> 20} MB."
        " Save the reviews as JSON Lines."
    )
