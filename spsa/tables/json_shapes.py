"""Finding the reviews in a JSON document, and flattening them into named columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

import polars as pl

from spsa.tables import names
from spsa.tables.table import SAMPLE_ROWS, strings, unique_names

MAX_DEPTH = 100
MAX_KEYS = 500  # More than this, and the keys are data such as ids: only the commonest count.

Keys = tuple[Any, ...]


def rows_of(document: Any) -> list[Any]:
    """The rows of a document: a list, one of pandas' layouts, or reviews keyed by their id."""
    if not isinstance(document, dict) or not document:
        return document if isinstance(document, list) else [document]
    header, data = document.get("columns"), document.get("data")
    if isinstance(header, list) and isinstance(data, list) and all(type(r) is list for r in data):
        return [dict(zip(map(str, header), row, strict=False)) for row in data]
    values = list(document.values())
    grids = [v for v in values if isinstance(v, list) and v and all(type(r) is list for r in v)]
    if len(grids) == 1 and sum(isinstance(value, list | dict) for value in values) == 1:
        return grids[0]
    if all(isinstance(value, list) and not _is_record_list(value) for value in values):
        values = [dict(enumerate(value)) for value in values]
    if all(isinstance(value, dict) for value in values) and not _routes([document]):
        inner = dict.fromkeys(key for value in values for key in value)
        if not all(str(key).isdigit() for key in inner):
            return values
        return [dict(zip(document, (v.get(key) for v in values), strict=True)) for key in inner]
    if all(re.fullmatch(r"[-+.\deE]+", str(value)) for value in values):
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


def find_route(values: list[Any]) -> tuple[Keys, ...]:
    """The way to the objects that look most like reviews: for each list on it, the keys."""

    def candidates(items: list[Any], route: tuple[Keys, ...]) -> Iterator[tuple[Any, ...]]:
        records = records_in(items[:50], ())
        _, keys = flatten(records)
        fits = [
            (role, names.fit(key, role)) for role in ("text", "rating", "title") for key in keys
        ]
        roles = {role for role, fit in fits if fit and fit.exact and fit.score >= (role == "text")}
        called_reviews = bool(route) and names.has(route[-1][-1], "review")
        plainly = "text" in roles and (called_reviews or "rating" in roles)
        likeness = len(roles) + ("text" in roles)
        rank = (plainly, bool(roles) and len(items) > 1, likeness, -len(route) * bool(roles))
        yield (*rank, len(items)), route
        for path, inner in _routes(items[:SAMPLE_ROWS]).items():
            yield from candidates(inner, (*route, path))

    return max(candidates(values, ()), key=lambda candidate: candidate[0])[1]


def records_in(values: list[Any], route: tuple[Keys, ...], of: str = "") -> list[dict[Any, Any]]:
    if not route:
        return [value if type(value) is dict else {"text": value} for value in values]
    records = []
    for value, inner in zip(values, _under(values, route[0]), strict=True):
        if isinstance(inner, list):
            # The hotel around its reviews may name their group, but its rating is not theirs.
            around = {f"parent.{of}".rstrip("."): _without_lists(value)}
            records += [record | around for record in records_in(inner, route[1:], route[0][-1])]
    return records


def flatten(records: list[Any]) -> tuple[pl.DataFrame, dict[str, Keys]]:
    """A column for each plain value or list in the records, and the keys that lead to each."""

    def leaves(column: list[Any], objects: list[Any], prefix: Keys) -> Iterator[tuple[Any, ...]]:
        if len(prefix) >= MAX_DEPTH:
            raise RecursionError
        keys = list(dict.fromkeys(chain.from_iterable(objects)))
        if len(keys) > MAX_KEYS:
            common = dict(Counter(chain.from_iterable(objects)).most_common(MAX_KEYS))
            keys = [key for key in keys if key in common]
        for key in keys:
            values, path = _under(column, (key,)), (*prefix, key)
            if dict in (types := _types(values)):
                yield from leaves(values, [value for value in values if type(value) is dict], path)
            if types != {dict}:
                of_objects = list in types and any(map(_is_record_list, values))
                name = ".".join(map(str, path)) + " (list)" * of_objects
                yield name, path, _column("", values, types)

    found = list(leaves(records, records, ()))
    named = dict(zip(unique_names(leaf[0] for leaf in found), found, strict=True))
    cells = pl.DataFrame({name: column for name, (_, _, column) in named.items()})
    return cells, {name: path for name, (_, path, _) in named.items()}


def cells_under(records: list[Any], keys: dict[str, Keys]) -> pl.DataFrame:
    columns = {name: _under(records, path) for name, path in keys.items()}
    return pl.DataFrame([_column(name, cells, _types(cells)) for name, cells in columns.items()])


def _types(values: list[Any]) -> set[type]:
    return set(map(type, values)) - {type(None)}


def _column(name: str, values: list[Any], types: set[type]) -> pl.Series:
    if types in ({int}, {float}, {bool}):
        with suppress(OverflowError, TypeError):
            return pl.Series(name, values).cast(pl.String)
    plain = types <= {str}
    return strings(
        name, values if plain else [v if type(v) is str else _as_text(v) for v in values]
    )


def _under(values: list[Any], path: Keys) -> list[Any]:
    for key in path:
        try:
            values = list(map(dict.get, values, repeat(key)))
        except TypeError:  # Not all are objects.
            values = [value.get(key) if type(value) is dict else None for value in values]
    return values


def _without_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_lists(inner) for key, inner in value.items() if type(inner) is not list}


def _as_text(value: Any) -> str | None:
    """A list gives its strings, a line each. Of an object in it, only the prose counts."""
    if not isinstance(value, list):
        return None if value is None or isinstance(value, dict) else str(value).lower()
    lines = [item for item in value if isinstance(item, str)]
    for item in filter(lambda item: isinstance(item, dict), value):
        texts = {str(key): text for key, text in item.items() if isinstance(text, str)}
        named = [text for key, text in texts.items() if names.fit(key, "text")]
        lines += named or [t for t in texts.values() if re.search(r"\w \w|[\u0e00-\uffff]", t)]
    return "\n".join(lines)
