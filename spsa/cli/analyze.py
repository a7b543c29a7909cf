"""`spsa analyze`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spsa.cli.options import (
    EncoderFromOption,
    EncoderOption,
    JobsOption,
    LabelsOption,
    LanguageOption,
    SeedOption,
    SinceOption,
    SplitOption,
    UntilOption,
    WordListOption,
    with_read_options,
)
from spsa.cli.terminal import printable, say
from spsa.tables.options import ReadOptions


def _names_option(flag: str, help_text: str) -> typer.models.OptionInfo:
    return typer.Option(flag, metavar="NAME", help=f"{help_text} Repeatable.")


@with_read_options(("title", "rating", "date"))
def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Exports: CSV, TSV, xlsx, JSON (Lines) or Parquet."),
    ],
    choices: ReadOptions,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for the results.")],
    labels: LabelsOption = None,
    model: Annotated[
        Path | None, typer.Option("--model", help="Use this saved model in place of training.")
    ] = None,
    word_lists: WordListOption = None,
    topics: Annotated[
        Path | None,
        typer.Option(
            "--topics", metavar="FILE", help="Your own topics: a name and words for each."
        ),
    ] = None,
    language: LanguageOption = None,
    group_columns: Annotated[
        list[str] | None,
        _names_option(
            "--group-column",
            "The column to compare by (hotel, product), or 'none'. Further ones become filters.",
        ),
    ] = None,
    filter_columns: Annotated[
        list[str] | None, _names_option("--filter-column", "A column to filter the results by.")
    ] = None,
    keep: Annotated[
        list[str] | None, _names_option("--keep", "A column to copy into the tables.")
    ] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    split: SplitOption = None,
    period: Annotated[
        str | None,
        typer.Option("--period", metavar="UNIT", help="day, week, month, quarter or year."),
    ] = None,
    title: Annotated[str | None, typer.Option("--title", help="A heading for the report.")] = None,
    encoder: EncoderOption = False,
    encoder_from: EncoderFromOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
) -> None:
    """Turn a review export into a report, tables and a folder to search."""
    from spsa.workflows.analyze import analyze

    analysis = analyze(
        files,
        out,
        labels=labels,
        model=model,
        word_lists=word_lists,
        topics=topics,
        language=language,
        filter_columns=filter_columns or (),
        keep=keep or (),
        since=since,
        until=until,
        split=split,
        period=period,
        title=title,
        encoder=encoder_from or encoder,
        seed=seed,
        n_jobs=jobs,
        tell=say,
        **vars(choices) | {"group_column": group_columns},
    )
    print_findings(analysis.summary)
    print(printable(f"\nOpen {analysis.report_path} in a browser."))


def print_findings(figures: dict[str, Any]) -> None:
    from spsa.results.headlines import headlines

    print(printable("\n".join(["", *headlines(figures)])))
    if figures.get("evaluation"):
        print(printable(f"\n{figures['evaluation']['verdicts'][0]}"))
