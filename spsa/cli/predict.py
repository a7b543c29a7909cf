"""`spsa predict`: label every row of some files with a trained model."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from spsa.cli.options import JobsOption, SchedulerOption, with_read_options
from spsa.cli.terminal import say
from spsa.core.errors import InputError
from spsa.tables.destination import check_destination
from spsa.tables.options import ReadOptions

ROLES = ("title",)


@with_read_options(ROLES, duplicates=False)
def command(
    model: Annotated[Path, typer.Argument(help="A model from `spsa train` or `spsa analyze`.")],
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Tables, text files or folders. Standard input if left out or '-'."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="FILE", help="A .csv, .tsv, .jsonl or .parquet file to write."
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="csv, tsv, jsonl or parquet; by default as --out is named.",
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            "--keep",
            metavar="NAME",
            help="A column to copy to the output, such as an id. Repeatable.",
        ),
    ] = None,
    text: Annotated[bool, typer.Option(help="Whether the output repeats each text.")] = True,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    *,
    choices: ReadOptions,
) -> None:
    """Label each row negative, neutral or positive. Files of any size are streamed."""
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
    from spsa.tables.output import output_format, write_batches
    from spsa.tables.partitions import partitions
    from spsa.tables.reviews import describe_partitions

    if not files and sys.stdin.isatty():
        raise InputError("Name a file to read, or give '-' and type one text a line.")
    files = files or ["-"]
    out = None if out == Path("-") else out
    to_terminal = out is None and sys.stdout.isatty()
    if out is not None:
        check_destination(out, [model, *files])
    format = output_format(out, format)
    if format == "parquet" and to_terminal:
        raise InputError("Parquet cannot be shown in a terminal; give --out FILE.")
    fitted = SentimentModel.load(model)
    tally = Tally()
    with ExitStack() as stack:
        if scheduler is None:
            found = partitions(files, choices, ROLES, keep or ())
        else:
            from spsa.cluster.connection import connect
            from spsa.cluster.files import cluster_partitions, score_on_workers

            client = stack.enter_context(connect(scheduler, jobs))
            found = cluster_partitions(client, files, choices, ROLES, keep or ())
        if out is not None:
            check_destination(out, {partition.file for partition in found})
            check_replaceable(out)
        for line in describe_partitions(found, ROLES):
            say(line)

        total = None if "-" in files else len(found)
        advance = stack.enter_context(progress("Scoring", total, False if to_terminal else None))
        if scheduler is None:
            columns = output_columns(found, text)
            score = partial(score_batch, model=fitted)
            scored = map_ahead(score, rows_to_score(found, advance), jobs)
            write_batches((tally.add(batch).select(columns) for batch in scored), out, format)
        else:
            batches = score_on_workers(client, found, fitted, text, format, tally, advance)
            write_batches(batches, out, format)
    say(tally.describe())
