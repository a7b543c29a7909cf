"""Finding the reviews in a JSON document, and flattening each into named cells."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from spsa.tables import names as column_names
from spsa.tables.table import SAMPLE_ROWS

MAX_DEPTH = 100

Keys = tuple[str, ...]
Record = dict[Keys, str]


def rows_of(document: Any) -> list[Any]:
    """The rows of a document that is one object: pandas' layouts, or reviews keyed by their id."""
    if not isinstance(document, dict) or not document:
        return [document]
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


def find_route(values: list[Any]) -> tuple[Keys, ...]:
    """The way to the objects that look most like reviews: for each list on it, the keys."""

    def candidates(items: list[Any], route: tuple[Keys, ...]) -> Iterator[tuple[Any, ...]]:
        records = list(records_in(items[:50], ()))
        fits = [column_names.fit(".".join(key), "text") for key in set().union(*records)]
        named = max(((fit.exact, fit.score > 0) for fit in fits if fit), default=(False, False))
        called_reviews = bool(route) and "review" in column_names.words_of(route[-1][-1])
        size = sum(len(cell) for record in records for cell in record.values())
        has_text = named[1]
        yield (has_text and called_reviews, named, -len(route) * has_text, size), route
        for keys, inner in _routes(items).items():
            yield from candidates(inner, (*route, keys))

    return max(candidates(values, ()), key=lambda candidate: candidate[0])[1]


def records_in(values: Iterable[Any], route: tuple[Keys, ...], of: Keys = ()) -> Iterator[Record]:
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
            yield from (record | around for record in records_in(inner, route[1:], route[0][-1:]))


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
