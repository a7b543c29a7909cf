"""`spsa predict`: label every row of some files with a trained model."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spsa.cli.options import JobsOption, LanguageOption, SchedulerOption, with_read_options
from spsa.cli.terminal import printable, say
from spsa.core.errors import InputError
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
    language: LanguageOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    *,
    choices: ReadOptions,
) -> None:
    """Label each row negative, neutral or positive. Files of any size are streamed."""
    from spsa.workflows.predict import predict_files

    if not files and sys.stdin.isatty():
        raise InputError("Name a file to read, or give '-' and type one text a line.")
    out = None if out == Path("-") else out
    tally = predict_files(
        model,
        files or ["-"],
        out,
        choices=choices,
        roles=ROLES,
        format=format,
        keep=keep or (),
        with_text=text,
        language=language,
        n_jobs=jobs,
        scheduler=scheduler,
        tell=say,
        show=_show if out is None and sys.stdout.isatty() else None,
    )
    say(tally.describe())


def _show(rows: str) -> None:
    print(printable(rows), end="", flush=True)
