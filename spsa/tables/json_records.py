"""JSON and JSON Lines: finding the list of reviews, and flattening each into named cells."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import polars as pl

from spsa.errors import InputError
from spsa.tables import names as column_names
from spsa.tables.source import MAX_ROW_BYTES, Source
from spsa.tables.table import ROW, SAMPLE_ROWS, Table, loaded_table, numbered, strings

MAX_DEPTH = 100
MAX_OBJECT_BYTES = 256 << 20
MAX_KEYS = 2_000

Keys = tuple[str, ...]
Record = dict[Keys, str]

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
            records = enumerate(_records(_values(self.source), self.route), 1)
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
                found = [(row, r) for row, value in values for r in _records([value], self.route)]
                yield _frame(found, keys)
            line += n_lines


def open_json(source: Source, text: str) -> Table:
    first_line = text.lstrip().partition("\n")[0]
    is_array = first_line.startswith("[")
    one_a_line = not is_array and (
        source.suffix in (".jsonl", ".ndjson") or text.lstrip().startswith(first_line + "\n{")
    )
    one_a_line = one_a_line and first_line.strip() != "{" and not first_line.endswith(",")
    if one_a_line:
        lines = text.split("\n")
        step = len(lines) // SAMPLE_ROWS + 1
        spread = "\n".join(line if i % step == 0 else "" for i, line in enumerate(lines))
        values = [value for _, value in _lines(spread, 1, source.name)]
    elif is_array and source.pipe is None:
        values = list(islice(_values(source), SAMPLE_ROWS))
    else:
        values = list(_values(source))
        values = _rows_of(values[0]) if len(values) == 1 and not is_array else values
    if values and all(isinstance(value, list) for value in values):
        raise InputError(f'{source.name} holds lists, not objects such as {{"text": ...}}.')
    _check_depth(values[:SAMPLE_ROWS], source.name)
    route = _find_route(values[:SAMPLE_ROWS])
    records = list(enumerate(_records(values, route), 1))
    common = Counter(key for _, record in records for key in record)
    kept = {key for key, _ in common.most_common(MAX_KEYS)}
    keys = {strings("", [".".join(key)])[0]: key for key in common if key in kept}
    notes = [f"reviews are taken from {'.'.join(sum(route, ()))!r}"] if route else []
    if one_a_line or (is_array and source.pipe is None):
        cells = Records(source, one_a_line, route, keys)
        return Table(source.name, _frame(records, keys).drop(ROW), [cells], notes)
    return loaded_table(source.name, _frame(records, keys), notes)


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
            columns.append(column.alias(name))
    except (pl.exceptions.PolarsError, OSError):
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


def _values(source: Source) -> Iterator[Any]:
    """The items of a top-level array, or else the top-level values, without holding them all."""
    chunks = codecs.iterdecode(source.text_chunks(), "utf-8")
    text, lines_before = next(chunks, ""), 0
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


def _rows_of(document: Any) -> list[Any]:
    """The rows of a document that is one object: pandas' layouts, or reviews keyed by their id."""
    if not isinstance(document, dict) or not document:
        return [document]
    header, data = document.get("columns"), document.get("data")
    if isinstance(header, list) and isinstance(data, list) and all(type(r) is list for r in data):
        return [dict(zip(map(str, header), row, strict=False)) for row in data]
    values = list(document.values())
    if all(isinstance(value, list) and not _is_record_list(value) for value in values):
        values = [dict(enumerate(value)) for value in values]
    if all(isinstance(value, dict) for value in values) and not _routes([document]):
        inner = dict.fromkeys(key for value in values for key in value)
        if not all(str(key).isdigit() for key in inner):
            return values
        return [dict(zip(document, (v.get(key) for v in values), strict=True)) for key in inner]
    if all(isinstance(value, str) and re.fullmatch(r"[-+.\deE]+", value) for value in values):
        return [{"word": word, "score": score} for word, score in document.items()]
    return [document]


def _is_record_list(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value[:5])


def _routes(values: Iterable[Any], prefix: Keys = ()) -> dict[Keys, list[Any]]:
    """The lists of objects inside `values`, joined by the keys that lead to them."""
    found: dict[Keys, list[Any]] = {}
    for value in values:
        for key, inner in value.items() if isinstance(value, dict) else ():
            if _is_record_list(inner):
                found.setdefault((*prefix, key), []).extend(inner[:SAMPLE_ROWS])
            elif isinstance(inner, dict):
                for keys, items in _routes([inner], (*prefix, key)).items():
                    found.setdefault(keys, []).extend(items)
    return found


def _find_route(values: list[Any]) -> tuple[Keys, ...]:
    """The way to the objects that look most like reviews: for each list on it, the keys."""

    def candidates(items: list[Any], route: tuple[Keys, ...]) -> Iterator[tuple[Any, ...]]:
        records = list(_records(items[:50], ()))
        fits = [column_names.fit(".".join(key), "text") for key in set().union(*records)]
        named = max(((fit.exact, fit.score > 0) for fit in fits if fit), default=(False, False))
        called_reviews = bool(route) and "review" in column_names.words_of(route[-1][-1])
        size = sum(len(cell) for record in records for cell in record.values())
        has_text = named[1]
        yield (has_text and called_reviews, named, -len(route) * has_text, size), route
        for keys, inner in _routes(items).items():
            yield from candidates(inner, (*route, keys))

    return max(candidates(values, ()), key=lambda candidate: candidate[0])[1]


def _records(values: Iterable[Any], route: tuple[Keys, ...], of: Keys = ()) -> Iterator[Record]:
    for value in values:
        if not route:
            yield _flatten(value if isinstance(value, dict) else {"text": value}, (), {})
            continue
        inner = value
        for key in route[0]:
            inner = inner.get(key) if isinstance(inner, dict) else None
        if isinstance(inner, list):
            # The hotel around its reviews may name their group, but its rating is not theirs.
            around = _flatten(value, ("parent", *of), {})
            yield from (record | around for record in _records(inner, route[1:], route[0][-1:]))


def _flatten(value: dict[str, Any], prefix: Keys, record: Record) -> Record:
    for key, inner in value.items():
        if isinstance(inner, str):
            record[*prefix, key] = inner
        elif isinstance(inner, dict) and len(prefix) < MAX_DEPTH:
            _flatten(inner, (*prefix, key), record)
        elif isinstance(inner, list):
            record[*prefix, key] = "\n".join(item for item in inner if isinstance(item, str))
        else:
            record[*prefix, key] = str(inner).lower() if isinstance(inner, bool) else ""
    return record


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
