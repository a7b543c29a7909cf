"""Where the bytes come from: files, folders and pipes, gzipped or not, in any encoding."""

import codecs
import gzip
import io
import math
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spsa.core.errors import InputError

BLOCK_BYTES = 2 << 20
MAX_ROW_BYTES = 32 << 20

GZIP_START = b"\x1f\x8b"
TABLE_SUFFIXES = frozenset(
    ".csv .tsv .tab .xlsx .xlsm .xls .ods .json .jsonl .ndjson .parquet .pq".split()
)
# What spreadsheets save. Telling other code pages apart is guesswork, so they must be named.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


@dataclass
class Source:
    """One file or pipe. A file can be read again and pickled; a pipe is read through once."""

    name: str
    path: Path | None = None
    encoding: str | None = None
    pipe: Iterator[bytes] | None = None
    first_chunk: bytes | None = None
    share_read: float = 0.0

    def __post_init__(self) -> None:
        # A file's name need not be valid Unicode, but it goes into tables and messages.
        self.name = self.name.encode(errors="surrogateescape").decode(errors="replace")

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes, in pieces of `BLOCK_BYTES`."""
        if self.pipe is None:
            assert self.path is not None
            with self.path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                for chunk in _unpacked(file, self.name):
                    self.share_read = file.tell() / size if size else 0.0
                    yield chunk
            return
        if self.first_chunk is None:
            self.first_chunk = next(self.pipe, b"")
        yield self.first_chunk
        # Not `yield from`, which would close the pipe when a reader only looks at the start.
        while chunk := next(self.pipe, b""):
            yield chunk

    def head(self) -> bytes:
        return next(self.chunks(), b"")

    def whole(self, limit: int, kind: str) -> bytes:
        content = io.BytesIO()
        for chunk in self.chunks():
            content.write(chunk)
            if content.tell() > limit:
                raise InputError(f"{self.name} is past the limit of {limit >> 20:,} MB for {kind}.")
        return content.getvalue()

    def text_head(self) -> tuple[str, bool]:
        """The start as text, cut after a line if it has one, and whether that is all there is."""
        head = self.head()
        text = b"".join(self._utf8(iter([head]), final=False)).decode(errors="ignore")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        complete = len(head) < BLOCK_BYTES
        return text if complete else text[: text.rfind("\n") + 1] or text, complete

    def text_chunks(self) -> Iterator[bytes]:
        """The text as UTF-8 without a byte-order mark."""
        return self._utf8(self.chunks(), final=True)

    def blocks(self) -> Iterator[bytes]:
        """Runs of whole lines in UTF-8, each line ended by a line feed."""
        rest = b""
        for chunk in self.text_chunks():
            # A final carriage return may be the first half of a Windows line end.
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if end:
                yield _unix_lines(rest + chunk[:end])
                rest = b""
            rest += chunk[end:]
            if len(rest) > MAX_ROW_BYTES:
                raise InputError(
                    f"{self.name} has a line past the limit of {MAX_ROW_BYTES >> 20} MB."
                )
        if rest:
            yield _unix_lines(rest + b"\n")

    def _utf8(self, chunks: Iterator[bytes], final: bool) -> Iterator[bytes]:
        decoder = None
        done = 0
        try:
            for chunk in chunks:
                # ASCII says nothing about the encoding, so the choice waits for other bytes.
                if self.encoding is None and not (chunk.isascii() and b"\0" not in chunk):
                    self.encoding = _detect_encoding(chunk, self.name)
                size = len(chunk)
                if self.encoding is not None:
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    text = decoder.decode(chunk)
                    chunk = chunk if self.encoding == "utf-8" else text.encode()
                yield chunk if done else chunk.removeprefix(codecs.BOM_UTF8)
                done += size
            if decoder and final:
                decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not valid {self.encoding} text near byte"
                f" {done + getattr(error, 'start', 0):,}. Save it as UTF-8, or give --encoding."
            ) from None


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
    for suffixes in (TABLE_SUFFIXES, {".txt"}):
        if found := [file for file in files if _suffix(file.name) in suffixes]:
            return sorted(found, key=lambda f: re.sub(r"\d+", lambda m: m[0].zfill(20), str(f)))
    raise InputError(f"The folder {folder} holds no CSV, Excel, JSON, Parquet or text file.")


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _unpacked(file: Any, name: str) -> Iterator[bytes]:
    if not hasattr(file, "peek"):
        file = io.BufferedReader(file)
    with ExitStack() as stack:
        if file.peek(2).startswith(GZIP_START):
            file = stack.enter_context(gzip.GzipFile(fileobj=file))
        try:
            while chunk := file.read(BLOCK_BYTES):
                yield chunk
                if file.isatty():
                    break  # Or the user would have to end their typing twice.
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{name} is a truncated or damaged gzip file.") from None


def _unix_lines(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def _detect_encoding(chunk: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    end = len(chunk)
    while len(chunk) == BLOCK_BYTES and end > 4 and chunk[end - 1] > 127:
        end -= 4  # A block may end inside a character.
    matches = from_bytes(
        chunk[:end], cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Valid Unicode is taken however odd it looks; nearly any bytes are valid Windows-1252.
    for match in sorted(matches, key=lambda match: _ENCODINGS.index(match.encoding)):
        wide = chunk.count(0) * 8 > len(chunk) and not match.byte_order_mark
        if (match.encoding != "cp1252" or match.chaos < 0.2) and not wide:
            return codecs.lookup(match.encoding).name
    raise InputError(f"{name} is not text in a known encoding. If it is text, give --encoding.")
