"""Where the bytes come from: files, folders and pipes, gzipped or not, in any encoding."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from spsa.core.errors import InputError

BLOCK_BYTES = 2 << 20
MAX_ROW_BYTES = 32 << 20
MAX_BLANK_LINES = 1_000_000

GZIP_START = b"\x1f\x8b"
TABLE_SUFFIXES = ".csv .tsv .tab .xlsx .xlsm .xls .ods .json .jsonl .ndjson .parquet .pq".split()
# Stands for bytes that are not valid in a file's encoding. Unicode keeps it for such private use.
DAMAGE = "\ufdd0"
codecs.register_error("spsa.mark", lambda error: (DAMAGE, error.end))


@dataclass
class Source:
    """One file or pipe. A pipe's chunks are kept to be read again for as long as `keeping`."""

    name: str
    path: Path | None = None
    encoding: str | None = None
    pipe: Iterator[bytes] | None = None
    kept: list[bytes] = field(default_factory=list)
    keeping: bool = True
    gzipped: bool = False
    share_read: float = 0.0

    def __post_init__(self) -> None:
        # A file's name need not be valid Unicode, but it goes into tables and messages.
        self.name = self.name.encode(errors="surrogateescape").decode(errors="replace")
        self.suffix = _suffix(self.name)
        self.encoding_given = self.encoding is not None

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes, in pieces of `BLOCK_BYTES`."""
        if self.pipe is None and self.path is not None:
            with self.path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                self.gzipped = file.peek(2).startswith(GZIP_START)
                for chunk in _unpacked(file, self.name):
                    self.share_read = file.tell() / size if size else 0.0
                    yield chunk
        yield from self.kept
        while self.pipe and (chunk := next(self.pipe, b"")):
            self.kept += [chunk] * self.keeping
            yield chunk

    def whole(self, limit: int, kind: str) -> bytes:
        content = io.BytesIO()
        for chunk in self.chunks():
            if content.write(chunk) and content.tell() > limit:
                raise InputError(f"{self.name} is past the limit of {limit >> 20:,} MB for {kind}.")
        return content.getvalue()

    def text_chunks(self) -> Iterator[bytes]:
        """The text as UTF-8 without a byte-order mark. A UTF-8 file is not checked yet."""
        decoder = None
        for index, chunk in enumerate(self.chunks()):
            # ASCII says nothing about the encoding, so the choice waits for other bytes.
            if self.encoding is None and not (chunk.isascii() and b"\0" not in chunk):
                self.encoding = _detect_encoding(chunk, self.name)
            if self.encoding not in (None, "utf-8"):
                decoder = decoder or codecs.getincrementaldecoder(str(self.encoding))("spsa.mark")
                chunk = decoder.decode(chunk).encode()
            yield chunk if index else chunk.removeprefix(codecs.BOM_UTF8)
        if decoder and (cut_off := decoder.decode(b"", final=True)):
            yield cut_off.encode()

    def blocks(self) -> Iterator[bytes]:
        """Runs of whole lines in UTF-8, each line ended by a line feed."""
        rest = b""
        for chunk in self.text_chunks():
            # A final carriage return may be the first half of a Windows line end.
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if chunk[-MAX_BLANK_LINES:].isspace() and len(chunk) >= MAX_BLANK_LINES:
                raise InputError(f"{self.name} is past the limit of 1 MB of blank lines in a row.")
            if end:
                yield _clean_lines(rest + memoryview(chunk)[:end])
            rest = chunk[end:] if end else rest + chunk
            if len(rest) > MAX_ROW_BYTES:
                raise InputError(f"{self.name} has a line past the limit of 32 MB.")
        if rest:
            yield _clean_lines(rest + b"\n")


def find_sources(path: str | os.PathLike[str], encoding: str | None = None) -> list[Source]:
    """The file at `path`, the tables in the folder at `path`, or standard input for "-"."""
    name, place = os.fspath(path), Path(path).expanduser()
    if name == "-":
        name = "standard input"
        return [Source(name, None, encoding, _unpacked(sys.stdin.buffer, name))]
    if place.is_dir():
        return [Source(str(file), file.absolute(), encoding) for file in _files_in(place)]
    if not place.exists():
        raise InputError(f"There is no file or folder {name}.")
    if place.is_file():
        return [Source(name, place.absolute(), encoding)]
    return [Source(name, None, encoding, Source(name, place).chunks())]


def _files_in(folder: Path) -> list[Path]:
    """Tables at any depth, in natural order. Text files count only where there is no table."""
    files = [
        file
        for file in folder.rglob("*")
        if file.is_file()
        # Hidden files, Spark's markers and Excel's lock files hold no reviews.
        and not any(part.startswith((".", "_", "~$")) for part in file.relative_to(folder).parts)
    ]
    for suffixes in (TABLE_SUFFIXES, [".txt"]):
        if found := [file for file in files if _suffix(file.name) in suffixes]:
            return sorted(found, key=lambda f: re.sub(r"\d+", lambda m: m[0].zfill(20), str(f)))
    raise InputError(f"The folder {folder} holds no CSV, Excel, JSON, Parquet or text file.")


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _unpacked(file: Any, name: str) -> Iterator[bytes]:
    file = file if hasattr(file, "peek") else io.BufferedReader(file)
    file = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_START) else file
    try:
        while chunk := file.read(BLOCK_BYTES):
            yield chunk
            if file.isatty():
                break  # Or the user would have to end their typing twice.
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a truncated or damaged gzip file.") from None


def _clean_lines(block: bytes) -> bytes:
    try:
        pl.Series([block]).cast(pl.String)  # Far quicker than Python at checking UTF-8.
    except pl.exceptions.PolarsError:
        block = block.decode(errors="spsa.mark").encode()
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def _detect_encoding(chunk: bytes, name: str) -> str:
    # chardet takes UTF-8 with one bad byte for a code page, which would garble all the rest.
    text = codecs.utf_8_decode(chunk, "ignore")[0]
    n_invalid = len(chunk) - len(text.encode())
    if len(chunk) - n_invalid - len(text) >= n_invalid and chunk.count(0) * 8 < len(chunk):
        return "utf-8"
    import chardet

    found = chardet.detect(
        chunk,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        # Of the Mac code pages only Roman is still met; the others win over Windows-1252 by chance.
        exclude_encodings=["mac_latin2", "mac_iceland", "mac_turkish", "mac_greek", "mac_cyrillic"],
        max_bytes=len(chunk),
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise InputError(f"{name} is not a table or text.")
    return codecs.lookup(found["encoding"]).name
