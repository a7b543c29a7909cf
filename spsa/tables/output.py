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

from spsa.core.errors import InputError
from spsa.core.files import replacing

FORMATS = ("csv", "tsv", "jsonl", "parquet")

# A spreadsheet runs a cell that starts like this. An apostrophe in front keeps it text; one is also
# added before apostrophes that are already there, so that the guard can be undone exactly.
_FORMULA = r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_TEXT_TYPES = (pl.String, pl.Categorical, pl.Enum)


def guard_formulas(texts: pl.Expr) -> pl.Expr:
    return pl.when(texts.str.contains(f"^{_FORMULA}")).then("'" + texts).otherwise(texts)


def unguard_formulas(texts: pl.Expr) -> pl.Expr:
    return pl.when(texts.str.contains(f"^'{_FORMULA}")).then(texts.str.slice(1)).otherwise(texts)


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with its names and texts safe in a spreadsheet."""
    names = pl.select(guard_formulas(pl.lit(pl.Series(frame.columns, dtype=pl.String)))).to_series()
    columns = [
        guard_formulas(pl.nth(index).cast(pl.String)) if dtype in _TEXT_TYPES else pl.nth(index)
        for index, dtype in enumerate(frame.dtypes)
    ]
    return frame.select(map(pl.Expr.alias, columns, names))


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
    frames: Iterable[Any], path: str | os.PathLike[str] | None, format: str | None = None
) -> None:
    """Write one or more frames of one schema to `path`, atomically, or to standard output.

    In a text format, all but the first may come as buffers from `encode`.
    """
    format = output_format(path, format)
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if path is None else stack.enter_context(replacing(path))
        if format == "parquet":
            _write_parquet(iter(frames), file)
            return
        if str(path).lower().endswith(".gz"):
            file = stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0))
        for index, frame in enumerate(frames):
            if isinstance(frame, pl.DataFrame):
                frame = encode(frame, format, header=index == 0, bom=index == 0 and bool(path))
            file.write(frame)
        file.flush()


def encode(frame: pl.DataFrame, format: str, header: bool = False, bom: bool = False) -> bytes:
    """Rows in one of the text formats. Without the byte-order mark Excel garbles accents."""
    # Given the file, polars would write past Python, and hide a full disk or a closed pipe.
    text = io.BytesIO()
    if format == "jsonl":
        frame.write_ndjson(text)
    else:
        separator = "\t" if format == "tsv" else ","
        _guarded(frame).write_csv(text, separator=separator, include_header=header, include_bom=bom)
    return text.getvalue()


def _write_parquet(frames: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(frames)
    with ParquetWriter(file, first.to_arrow().schema, compression="zstd") as writer:
        for frame in chain([first], frames):
            writer.write_table(frame.to_arrow())
