"""Writing tables, whole or batch by batch, so that users' text stays text."""

import gzip
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

import polars as pl
from polars.io.plugins import register_io_source

from spsa.errors import InputError
from spsa.files import replacing

FORMATS = ("csv", "tsv", "jsonl", "parquet")

# A spreadsheet runs a cell that starts like this. An apostrophe in front keeps it text; one is also
# added before apostrophes that are already there, so that the guard can be undone exactly.
_FORMULA = r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])"


def guard_formulas(texts: pl.Expr) -> pl.Expr:
    return pl.when(texts.str.contains(f"^{_FORMULA}")).then("'" + texts).otherwise(texts)


def unguard_formulas(texts: pl.Expr) -> pl.Expr:
    return pl.when(texts.str.contains(f"^'{_FORMULA}")).then(texts.str.slice(1)).otherwise(texts)


def write_csv(
    frame: pl.DataFrame,
    file: IO[bytes],
    *,
    separator: str = ",",
    header: bool = True,
    bom: bool = True,
) -> None:
    """CSV that is safe in a spreadsheet. Without the byte-order mark Excel garbles accents."""
    names = pl.DataFrame({"name": frame.columns}).select(guard_formulas(pl.col("name")))
    columns = [
        (
            guard_formulas(pl.nth(index).cast(pl.String))
            if dtype in (pl.String, pl.Categorical, pl.Enum)
            else pl.nth(index)
        ).alias(name)
        for index, (name, dtype) in enumerate(zip(names.to_series(), frame.dtypes, strict=True))
    ]
    frame.select(columns).write_csv(
        file, separator=separator, include_header=header, include_bom=bom and header
    )


def output_format(path: str | os.PathLike[str] | None, given: str | None = None) -> str:
    """The format that was asked for, or else the one that the file's name implies."""
    if given is not None:
        if given not in FORMATS:
            raise InputError(f"The format must be one of {', '.join(FORMATS)}, not {given!r}.")
        return given
    suffix = Path(str(path or "").lower().removesuffix(".gz")).suffix[1:]
    suffix = {"": "csv", "txt": "csv", "ndjson": "jsonl", "pq": "parquet"}.get(suffix, suffix)
    if suffix not in FORMATS:
        raise InputError(f"Cannot write {path}: end its name in .{', .'.join(FORMATS)}.")
    return suffix


def write_table(frame: pl.DataFrame, path: str | os.PathLike[str]) -> None:
    write_batches([frame], path)


def write_batches(
    frames: Iterable[pl.DataFrame], path: str | os.PathLike[str] | None, format: str | None = None
) -> None:
    """Write one or more frames of one schema to `path`, atomically, or to standard output."""
    format = output_format(path, format)
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if path is None else stack.enter_context(replacing(path))
        if format == "parquet":
            _write_parquet(iter(frames), file)
            return
        if str(path).lower().endswith(".gz"):
            file = stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0))
        for index, frame in enumerate(frames):
            # Polars would write past Python, and lose which error a full disk or closed pipe is.
            text = io.BytesIO()
            if format == "jsonl":
                frame.write_ndjson(text)
            else:
                separator = "\t" if format == "tsv" else ","
                write_csv(frame, text, separator=separator, header=index == 0, bom=path is not None)
            file.write(text.getbuffer())
        file.flush()


def _write_parquet(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    first = next(frames)
    failures: list[BaseException] = []

    def source(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from chain([first], frames)
        except (Exception, KeyboardInterrupt) as failure:
            failures.append(failure)  # Polars 1 would turn it into an error of its own.

    register_io_source(source, schema=first.schema).sink_parquet(file)
    if failures:
        raise failures[0]
