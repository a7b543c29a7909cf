"""JSON and JSON Lines."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, TypedDict

import msgspec
import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.tables.grid import find_header, grid_table
from spsa.tables.json_shapes import (
    MAX_KEYS,
    Keys,
    cells_under,
    find_route,
    flatten,
    records_in,
    rows_of,
)
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import ROW, Table, text_table

MAX_OBJECT_BYTES = 256 << 20
MAX_LOADED_LIST_BYTES = 8 << 20  # A longer list is streamed.
_RECORDS_FOR_A_LATER_KEY = 50  # As many as the sample of a loaded table has of a rare column.

# Some values, and the line of each if they stand one a line.
Values = tuple[list[Any], Sequence[int] | None]
Route = tuple[Keys, ...]
_LENIENT = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_VALUE_START = re.compile(r"[^\s,\ufeff]")


def open_json(source: Source, text: str, whole: bool) -> Table:
    first_line, _, others = text.lstrip().partition("\n")
    one_a_line = not re.search(r"^\[|[{\[,]\s*$", first_line) and (
        source.suffix in (".jsonl", ".ndjson") or others.lstrip().startswith("{")
    )
    rest = filter(lambda batch: batch[0], _lines(source) if one_a_line else _document(source))
    values, _ = first = next(rest, ([], None))
    if values and all(isinstance(value, list) for value in values):
        records = [dict(enumerate(row)) for rows, _ in chain([first], rest) for row in rows]
        grid, _ = flatten(records)
        header = find_header(grid.head(100).rows())
        return grid_table(source.name, grid, header) if header.names else Table(source.name)
    route = find_route(values)
    notes = [f"reviews are taken from {'.'.join(sum(route, ()))!r}"] if route else []
    if whole:
        table = text_table(source, _frames(chain([first], rest), route), None, notes)
    else:
        later = rest if source.pipe is None else ()  # A pipe cannot be read twice.
        sample, keys = flatten(_with_later_keys(records_in(values, route), later, route))
        cells = partial(_streamed, source, one_a_line, route, keys)
        table = text_table(source, iter([sample]), cells, notes)
    return table if table.sample.width else Table(source.name)


def _with_later_keys(records: list[Any], later: Iterable[Values], route: Route) -> list[Any]:
    """The first records, and some of those further on that bring a key which these lack."""
    seen = set().union(*records)
    for values, _ in later:
        if len(seen) > MAX_KEYS:
            break
        batch = records_in(values, route)
        for key in sorted(set().union(*batch) - seen)[:MAX_KEYS]:
            seen.add(key)
            records += islice((one for one in batch if key in one), _RECORDS_FOR_A_LATER_KEY)
    return records


def _streamed(
    source: Source, one_a_line: bool, route: Route, keys: dict[str, Keys], names: Sequence[str]
) -> Iterator[pl.DataFrame]:
    """The rows of a file by the route and the keys that its sample showed."""
    keys = {name: keys[name] for name in names}
    # Told which fields are wanted, the decoder passes over the others without building them.
    wanted = TypedDict("wanted", {path[0]: Any for path in keys.values()}, total=False)  # type: ignore[misc]
    batches = _lines(source, Any if route else wanted) if one_a_line else _document(source)
    return _frames(batches, route, keys)


def _frames(batches: Iterable[Values], route: Route, keys: Any = None) -> Iterator[pl.DataFrame]:
    """The cells under `keys`, or else under every key of each batch."""
    row = 1
    for values, lines in batches:
        records = records_in(values, route)
        if lines and route:
            lines = [
                n
                for n, value in zip(lines, values, strict=True)
                for _ in records_in([value], route)
            ]
        numbers = pl.Series(ROW, lines or range(row, row + len(records)), pl.Int64)
        yield pl.DataFrame(
            [*(cells_under(records, keys) if keys else flatten(records)[0]), numbers]
        )
        row += len(records)


def _lines(source: Source, shape: Any = Any) -> Iterator[Values]:
    first, decoder = 1, msgspec.json.Decoder(shape)
    for block in source.blocks():
        n_lines = int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        lines: Sequence[int] = range(first, first := first + n_lines)
        values = []
        with suppress(msgspec.DecodeError):
            values = decoder.decode_lines(block)
        if len(values) != len(lines):
            texts = zip(lines, block.decode().split("\n"), strict=False)
            found = [(n, value) for n, text in texts for value in _decode(text, source, n)]
            values, lines = [value for _, value in found], [n for n, _ in found]
        yield values, lines


def _document(source: Source) -> Iterator[Values]:
    """The rows of a document, all at once unless it is a long list."""
    chunks, read, size = codecs.iterdecode(source.text_chunks(), "utf-8", "spsa.mark"), [], 0
    for chunk in chunks:
        read.append(chunk)
        if (size := size + len(chunk)) > MAX_OBJECT_BYTES:
            raise _too_large(source, MAX_OBJECT_BYTES)
        if size > MAX_LOADED_LIST_BYTES and read[0].lstrip().startswith("["):
            yield from _list_items(chain(read, chunks), source)
            return
    values = _decode("".join(read), source, 1)
    yield rows_of(values[0]) if len(values) == 1 else values, None


def _decode(text: str, source: Source, first_line: int) -> list[Any]:
    """The values in `text`, even with the NaN, raw line breaks or half emoji that JSON forbids."""
    values, at = [], 0
    try:
        while start := _VALUE_START.search(text, at):
            value, at = _LENIENT.raw_decode(text, start.start())
            values.append(value)
    except ValueError as error:
        reason = getattr(error, "msg", "a number is too long").removesuffix(" at").lower()
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(f"{source.name}, line {line}: not valid JSON ({reason}).") from None
    return values


def _list_items(chunks: Iterator[str], source: Source) -> Iterator[Values]:
    import ijson

    items, n_bytes = ijson.sendable_list(), 0
    parser = ijson.items_coro(items, "item")
    try:
        for chunk in chunks:
            parser.send(chunk.replace(": NaN", ": null").encode())  # Python writes NaN into JSON.
            if (n_bytes := 0 if items else n_bytes + len(chunk)) > MAX_ROW_BYTES:
                raise _too_large(source, MAX_ROW_BYTES)
            yield items[:], None
            items.clear()
        parser.close()
    except ijson.JSONError as error:
        reason = " ".join(str(error).split())[:120]
        raise InputError(f"{source.name} is not valid JSON ({reason}).") from None


def _too_large(source: Source, limit: int) -> InputError:
    return InputError(
        f"{source.name} has one JSON value past the limit of {limit >> 20} MB."
        " Save the reviews as JSON Lines."
    )
