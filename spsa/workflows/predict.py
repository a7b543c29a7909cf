"""From files of texts to a table of predictions, as a stream."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.core.files import naming_errors
from spsa.core.progress import progress
from spsa.results.predictions import (
    Tally,
    check_replaceable,
    map_ahead,
    output_columns,
    rows_to_score,
    score_batch,
)
from spsa.sentiment.model import SentimentModel
from spsa.tables.destination import check_destination
from spsa.tables.options import ReadOptions
from spsa.tables.output import encode, output_format, write_batches
from spsa.tables.partitions import partitions
from spsa.tables.reviews import describe_partitions

# The encoder is slow. Batches this small keep every core busy, the rows coming and Ctrl-C prompt.
_ENCODER_ROWS = 512


def predict_files(
    model_path: Path,
    files: Sequence[str],
    out: Path | None,
    *,
    choices: ReadOptions,
    roles: Sequence[str],
    format: str | None,
    keep: Sequence[str],
    with_text: bool,
    language: str | None,
    n_jobs: int | None,
    scheduler: str | None,
    tell: Callable[[str], None],
    show: Callable[[str], None] | None,
) -> Tally:
    """Score every row of `files`, here or on a Dask `scheduler`, and write the rows to `out`.

    Without `out` they go to standard output or, where that is a terminal, as text to `show`.
    `tell` receives what the reader chose.
    """
    if out is not None:
        check_destination(out, [model_path, *files])
    format = output_format(out, format)
    if format == "parquet" and show:
        raise InputError("Parquet cannot be shown in a terminal; give --out FILE.")
    model = SentimentModel.load(model_path)
    if language is not None:
        model = model.in_language(language)
    tally = Tally()
    with ExitStack() as stack:
        if scheduler is None:
            found = partitions(files, choices, roles, keep)
        else:
            from spsa.cluster.connection import connect
            from spsa.cluster.files import cluster_partitions, score_on_workers

            client = stack.enter_context(connect(scheduler, n_jobs))
            found = cluster_partitions(client, files, choices, roles, keep)
        if out is not None:
            check_destination(out, {partition.file for partition in found})
            check_replaceable(out)
        for line in describe_partitions(found, roles):
            tell(line)

        total = None if "-" in files else len(found)
        advance = stack.enter_context(progress("Scoring", total, False if show else None))
        batches: Iterable[Any]
        if scheduler is None:
            columns = output_columns(found, with_text)
            score = partial(score_batch, model=model)
            rows = rows_to_score(found, advance)
            if model.settings.encoder:
                model.settings.verbose = False  # Each batch would show a bar of its own.
                rows = (
                    batch.slice(start, _ENCODER_ROWS)
                    for batch in rows
                    for start in range(0, max(batch.height, 1), _ENCODER_ROWS)
                )
            scored = map_ahead(score, rows, n_jobs)
            batches = (tally.add(batch).select(columns) for batch in scored)
        else:
            batches = score_on_workers(client, found, model, with_text, format, tally, advance)

        with naming_errors(out or "standard output"):
            if show:
                _show_batches(batches, format, show)
            else:
                write_batches(batches, out, format)
    return tally


def _show_batches(batches: Iterable[Any], format: str, show: Callable[[str], None]) -> None:
    for index, batch in enumerate(batches):
        if isinstance(batch, pl.DataFrame):  # A Dask worker's batch is encoded already.
            batch = encode(batch, format, header=index == 0)
        show(str(batch, "utf-8"))
