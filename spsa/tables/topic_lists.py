"""Reading the user's own topics, each a name and a few words. docs/topics.md shows the forms."""

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from spsa.core.errors import InputError
from spsa.languages.pack import words_of_all_packs
from spsa.tables.formats import is_workbook, opening_text
from spsa.tables.grid import HEADER_ROWS
from spsa.tables.source import DAMAGE, Source, find_sources
from spsa.tables.workbook import read_sheets

MAX_TOPICS = 200
MAX_BYTES = 1 << 20

_EXAMPLE = "Write a topic a line, such as: Price: cost, fee, expensive"
_BETWEEN_WORDS = re.compile(r"[,;|\n\t，、；،]|\s/\s")
_BULLET = re.compile(r"\s*(?:[-*•–]|\d+[.)])\s+")
_NAMED_LINE = re.compile(r"""("[^"]+"|[^:=：,;|\t"]+?)\s*(?:[:=：]|\s[-–—]\s)(.*)""")

Row = Sequence[str | None]
Pairs = Iterator[tuple[Any, Any]]


def read_topics(source: Any) -> dict[str, list[str]]:
    """Each name with its words, in the order given. A name without words is its own word."""
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        if Path(source).is_dir():
            raise InputError(f"{name} is a folder, but the topics must be one file.")
        pairs = _from_file(find_sources(source)[0])
    elif isinstance(source, Mapping):
        name, pairs = "topics", iter(source.items())
    else:
        raise InputError("topics must be the path of a file, or a dict from names to words.")
    names: dict[str, str] = {}
    topics: dict[str, list[str]] = {}
    for given, cells in pairs:
        title = " ".join(_unmarked(given).split()).strip("\"' ") if isinstance(given, str) else ""
        words = _words(cells, f"{name}: the words of {title!r}")
        if not title:
            raise InputError(f"{name}: {', '.join(words)[:40]!r} has no topic's name. {_EXAMPLE}")
        topics.setdefault(names.setdefault(title.casefold(), title), []).extend(words)
        if len(topics) > MAX_TOPICS:
            raise InputError(f"{name} is past the limit of {MAX_TOPICS} topics.")
    if not topics:
        raise InputError(f"There are no topics in {name}. {_EXAMPLE}")
    return {title: list(dict.fromkeys(words)) or [title] for title, words in topics.items()}


def _words(cells: Any, where: str) -> list[str]:
    cells = [cells] if cells is None or isinstance(cells, str) else cells
    cells = sorted(cells, key=str) if isinstance(cells, set | frozenset) else cells
    if not isinstance(cells, list | tuple) or not all(isinstance(c, str | None) for c in cells):
        raise InputError(f"{where} must be text, or a list of texts.")
    pieces = (piece for cell in cells for piece in _BETWEEN_WORDS.split(_unmarked(cell or "")))
    return [word for piece in pieces if (word := " ".join(piece.split()).strip("'. "))]


def _unmarked(text: str) -> str:
    """Pasted text without its Markdown stars, terminal colours and padding."""
    return re.sub(r"\x1b\[[\d;]*m|[*\0]", "", text)


def _from_file(source: Source) -> Pairs:
    source.whole(MAX_BYTES, "a list of topics")
    if is_workbook(source):
        sheets = [frame for frame in read_sheets(source, None).values() if frame.height]
        headed = [
            frame for frame in sheets if any(_header(_cells(row)) for row in frame.head().rows())
        ]
        if len(headed or sheets) > 1:
            raise InputError(f"{source.name} has several sheets. Leave only that of the topics.")
        return _from_rows([row for frame in headed or sheets for row in frame.rows()])
    opening_text(source)
    text = b"".join(source.blocks()).decode()
    if DAMAGE in text:
        raise InputError(f"{source.name} has bytes that are not text. Save it as UTF-8.")
    if re.match(r'\s*(\{|\[\s*["{\[])', text):
        try:
            documents = text.splitlines() if re.search(r"}\s*\n\s*{", text) else [text]
            return iter(
                [p for one in filter(str.strip, documents) for p in _from_json(json.loads(one))]
            )
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source.name} is not valid JSON: {error}") from None
    lines = [line for line in text.splitlines() if line.strip()]
    rows = _delimited_rows(text, source.name)
    others = [line for line in lines if not (_NAMED_LINE.match(line) or _is_item(line))]
    n_tabular = sum(bool(_BETWEEN_WORDS.search(line)) for line in others if line[0] != "#")
    has_header = any((found := _header(_cells(row))) and found[1] for row in rows[:HEADER_ROWS])
    is_list = len(lines) - len(others) >= max(1, n_tabular) and not has_header
    return _from_lines(lines) if is_list else _from_rows(rows)


def _from_json(document: Any) -> Pairs:
    if isinstance(document, list):
        for item in document:
            if isinstance(item, list):
                yield next(iter(item), None), item[1:]
            else:
                yield from _from_json(item)
    elif not isinstance(document, dict):
        yield document, None
    elif (columns := _header(list(document))) and columns[1]:
        cells = list(document.values())
        yield from ((cells[columns[0]], cells[column]) for column in columns[1])
    elif len(document) == 1 and _holds_topics(inner := next(iter(document.values()))):
        yield from _from_json(inner)
    else:
        yield from document.items()


def _holds_topics(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and dict in map(type, value))


def _is_item(line: str) -> bool:
    return bool(_BULLET.match(line)) or line[:1].isspace()


def _from_lines(lines: list[str]) -> Pairs:
    """`Name: word, word`, or a name with a list of its words under it."""
    name, opening = None, None  # `opening` is what followed the name's colon, if it had one.
    for line, following in zip_longest(lines, lines[1:], fillvalue=""):
        content = _without_bullet(line)
        is_named_next = bool(_NAMED_LINE.match(_without_bullet(following)))
        is_comment = content.startswith("#") and (is_named_next or not _is_item(following))
        if is_comment or re.fullmatch(r"[-=\]]*|\[\w+]", content):
            continue
        if named := _NAMED_LINE.fullmatch(content):
            name, opening = named[1], named[2].partition(" #")[0].strip()
            is_heading = _is_word_column(opening) or (is_named_next and not opening)
            if not (is_heading and _is_name_column(name)):
                yield name, _unbracketed(opening, opening)
        elif name and content[0] != "#" and (_is_item(line) or opening == ""):
            yield name, _unbracketed(content, opening or "")
        elif name or not is_named_next:  # A first line above named ones is a title.
            name, *others = _BETWEEN_WORDS.split(content.lstrip("# "))
            opening = None
            yield name, others


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() if bullet else 0 :].strip()


def _unbracketed(words: str, opening: str) -> str:
    """Quotes ask for a word's exact form, except in brackets, where they are only syntax."""
    return re.sub(r'[\[\]"]', "", words) if opening.startswith("[") else words


def _delimited_rows(text: str, name: str) -> list[list[str]]:
    text = re.sub(r'(?im)\A"?sep=.*\n|^#.*\n', "", text)
    firsts = Counter(re.findall(r"(?m)^[^,;|\t\n]*([,;|\t])", re.sub(r'"[^"]*"', "", text)))
    separator = max(firsts, key=firsts.__getitem__, default=",")
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}.") from None


def _from_rows(given: Sequence[Row]) -> Pairs:
    """A row for each topic or each of its words, or a column for each topic."""
    rows = list(map(_cells, given))
    rows = [row for row in rows if re.search(r"\w", "".join(row))]
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    for number, row in enumerate(rows):
        found = _header(row)
        if found and (found[1] or number == 0):
            return _under_header(rows[number + 1 :], *found)
    if len(columns) > 1 and _runs_down(rows):
        return ((column[0], column[1:]) for column in columns)
    return _under_header(rows, 0, [])


def _cells(row: Row) -> list[str]:
    return [(cell or "").strip() for cell in row]


def _under_header(rows: list[list[str]], name_column: int, word_columns: list[int]) -> Pairs:
    name = ""
    for row in rows:
        name = row[name_column] or name  # A name may be written once beside all its words.
        others = [column for column in range(len(row)) if column != name_column]
        yield name, [row[column] for column in word_columns or others]


def _header(row: Sequence[str]) -> tuple[int, list[int]] | None:
    """If the row is a header: the column of names, and those of words where it says which."""
    words = [at for at, cell in enumerate(row) if _is_word_column(cell)]
    names = [at for at, cell in enumerate(row) if _is_name_column(cell)]
    if not words:
        return (0, []) if names[:1] == [0] else None
    # Words that were typed without quotes run on into the columns that have no heading.
    words += [at for at in range(words[-1], len(row)) if not row[at]]
    name = next((at for at in [*names, *range(len(row))] if at not in words), None)
    return None if name is None else (name, words)


def _is_name_column(cell: str) -> bool:
    return _plain(cell) in words_of_all_packs("topics", "name_columns")


def _is_word_column(cell: str) -> bool:
    return _plain(cell) in words_of_all_packs("topics", "word_columns")


def _plain(cell: str) -> str:
    return " ".join(re.sub(r"\(.*\)|[-\d_*:#]", " ", cell.lower()).split())


def _runs_down(rows: list[list[str]]) -> bool:
    """Whether the first row holds the names, and each has its words below it."""
    top, *others = rows
    if not (others and all(top)) or any(_BETWEEN_WORDS.search(c) for row in rows for c in row):
        return False
    has_gaps = any(not row[at] and any(row[at:]) for row in others for at in range(1, len(row)))
    only_top_is_capitalised = all(cell[0].isupper() for cell in top) and not any(
        row[0][:1].isupper() for row in others
    )
    return has_gaps or only_top_is_capitalised
