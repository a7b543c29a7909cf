"""Opening a source as tables. The content decides the format, since names often mislead."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spsa.core.errors import InputError
from spsa.core.forking import check_polars_usable
from spsa.tables.delimited import open_delimited
from spsa.tables.frames import open_frame, open_parquet
from spsa.tables.json_records import open_json
from spsa.tables.options import ReadOptions
from spsa.tables.source import Source, find_sources
from spsa.tables.table import Table
from spsa.tables.workbook import open_workbook

_START_BYTES = 200_000  # Enough of a text file to tell its format and its header.
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*([{\[\]]|"(\\.|[^"\\])*"\s*[,\]]))')
_NOT_TABLES = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[ \0]": (
        "an archive; unpack it first"
    ),
    rb"(?i:(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table))": "a web page or XML; save it as CSV",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"SQLite format 3\0": "a database; export the reviews as CSV",
    rb'(?s:.{8})\{"__metadata__"': "a model",
}


def open_tables(
    sources: Any, choices: ReadOptions, whole: bool = False, lines_allowed: bool = True
) -> Iterator[Table]:
    """The tables in a path, a folder, a data frame or a list of those. Each file counts once.

    Text files are sampled all over if they are read `whole`, and otherwise only at the start.
    `lines_allowed` is false where one text a line would be of no use, as for labels.
    """
    check_polars_usable()
    if isinstance(sources, list | tuple) and not sources:
        raise InputError("No file was given.")
    seen = set()
    for item in sources if isinstance(sources, list | tuple) else [sources]:
        if not isinstance(item, str | os.PathLike):
            yield open_frame(item)
            continue
        for source in find_sources(item, choices.encoding):
            identity = source.path.resolve() if source.path else source.name
            if identity not in seen:
                seen.add(identity)
                yield from _open(source, choices, whole, lines_allowed)
                source.keeping = False


@contextmanager
def without_flags(columns: str) -> Iterator[None]:
    """Replace advice about the reading flags, for a file that those flags do not apply to."""
    try:
        yield
    except InputError as error:
        cause, found = re.subn(r"\. [^.]* --(text-column|worksheet|encoding).*", ".", str(error))
        if not found:
            raise
        raise InputError(f"{cause} Save it as a UTF-8 CSV with the columns {columns}.") from None


def is_workbook(source: Source) -> bool:
    return next(source.chunks(), b"").startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def opening_text(source: Source) -> str:
    """The start of a text file. A file of any other kind is refused."""
    head = next(source.chunks(), b"")
    for start, kind in _NOT_TABLES.items():
        if re.match(start, head):
            raise InputError(f"{source.name} is not a table: it is {kind}.")
    if source.suffix in (".parquet", ".pq", ".xlsx"):
        raise InputError(f"{source.name} is damaged, or is not what its name says.")
    opening = next(source.text_chunks(), b"")[:_START_BYTES].decode(errors="ignore")
    text = io.StringIO(opening, newline=None).read()
    if len(re.findall(r"[\0-\x08\x0e-\x19]", text[:4096])) > 3 + len(text[:4096]) // 50:
        raise InputError(f"{source.name} is not a table or text.")
    return text


def _open(source: Source, choices: ReadOptions, whole: bool, lines_allowed: bool) -> list[Table]:
    head = next(source.chunks(), b"")
    if head.startswith(b"PAR1") and (b"\0" in head or source.suffix == ".parquet"):
        return [open_parquet(source)]
    if is_workbook(source):
        return open_workbook(source, choices.worksheet)
    text = opening_text(source)
    if _JSON_START.match(text) or (
        text.strip() and source.suffix in (".json", ".jsonl", ".ndjson")
    ):
        try:
            table = open_json(source, text, whole)
        except RecursionError:
            raise InputError(f"{source.name} is nested past the limit of 100 levels.") from None
    else:
        asks_for_columns = bool(set(choices.text_columns) - {"text"} or choices.rating_column)
        table = open_delimited(source, text, whole, lines_allowed and not asks_for_columns)
    if not source.encoding_given and not (source.encoding or "utf").startswith("utf"):
        note = f"read as {source.encoding}; if letters look wrong, give --encoding"
        table = table._replace(notes=[*table.notes, note])
    return [table._replace(source=source)]
