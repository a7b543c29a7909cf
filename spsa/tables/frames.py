"""Typed columns as strings: Parquet files, and pandas and polars frames."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.source import Source
from spsa.tables.table import (
    SAMPLE_ROWS,
    Table,
    loaded_table,
    strings,
    unique_names,
    with_row_numbers,
)

MAX_PIPED_BYTES = 1 << 30
# A piece holds about this many bytes of text, so that memory does not grow with the file.
PIECE_BYTES = 64 << 20


def _parquet_rows(
    name: str, path: Path, start: int, n_rows: int, names: Sequence[str]
) -> Iterator[pl.DataFrame]:
    with _reading(name):
        rows = _scan(path).slice(start, n_rows)
        columns = _as_strings(rows.collect_schema())
        frame = rows.select(columns[wanted] for wanted in names).collect()
    yield with_row_numbers(frame, start + 1)


def open_parquet(source: Source) -> Table:
    with _reading(source.name):
        if source.path is None or source.gzipped:
            content = source.whole(MAX_PIPED_BYTES, "piped or gzipped Parquet")
            return open_frame(pl.read_parquet(io.BytesIO(content)), source.name)
        rows = _scan(source.path)
        n_rows = rows.select(pl.len()).collect().item()
        # Columns that were added to an export later are filled only at one end.
        ends = [
            rows.head(SAMPLE_ROWS // 2),
            rows.slice(max(n_rows - SAMPLE_ROWS // 2, SAMPLE_ROWS // 2)),
        ]
        sample = pl.concat(ends).select(_as_strings(rows.collect_schema()).values()).collect()
    row_bytes = int(sample.estimated_size() / max(sample.height, 1)) + 32
    step = max(PIECE_BYTES // row_bytes, 1)
    pieces = [
        partial(_parquet_rows, source.name, source.path, at, step) for at in range(0, n_rows, step)
    ]
    return Table(source.name, sample, pieces)


def open_frame(frame: Any, name: str = "the data frame") -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return loaded_table(name, frame.select(_as_strings(frame.schema).values()))
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise InputError(
            f"Expected a path or a pandas or polars data frame, not {type(frame).__name__}."
        )
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    # By way of Python objects, because a pandas column may mix types.
    columns = [
        strings(
            name, frame.iloc[:, index].astype("string[python]").to_numpy(na_value=None).tolist()
        )
        for index, name in enumerate(unique_names(frame.columns))
    ]
    return loaded_table(name, pl.DataFrame(columns))


def _as_strings(schema: pl.Schema) -> dict[str, pl.Expr]:
    """An expression for each column that can be a string. Structs give `outer.inner`."""

    def leaves(name: str, column: pl.Expr, dtype: Any) -> Iterator[tuple[str, pl.Expr]]:
        if isinstance(dtype, pl.Struct):
            for field in dtype.fields:
                yield from leaves(f"{name}.{field.name}", column.struct[field.name], field.dtype)
        elif dtype == pl.List(pl.String):
            yield name, column.list.join("\n")
        elif dtype.is_float():
            yield name, column.fill_nan(None).cast(pl.String)
        elif dtype == pl.Binary:  # Older writers store text so, but it may as well be pictures.
            yield name, column.map_elements(lambda value: value.decode(errors="replace"), pl.String)
        elif not dtype.is_nested() and dtype not in (pl.Object, pl.Duration):
            yield name, column.cast(pl.String, strict=False)

    found = [
        leaf for i, (n, dtype) in enumerate(schema.items()) for leaf in leaves(n, pl.nth(i), dtype)
    ]
    names = unique_names(name for name, _ in found)
    return {name: column.alias(name) for name, (_, column) in zip(names, found, strict=True)}


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise InputError(f"{name} is a truncated or damaged Parquet file.") from None
