"""`spsa analyze`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spsa.cli.options import JobsOption, LabelsOption, SeedOption, with_read_options
from spsa.cli.terminal import printable, say
from spsa.core.phrasing import counted
from spsa.tables.options import ReadOptions

_TOPICS_PRINTED = 6


@with_read_options()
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
    title: Annotated[str | None, typer.Option("--title", help="A heading for the report.")] = None,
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
        title=title,
        seed=seed,
        n_jobs=jobs,
        tell=say,
        **vars(choices),
    )
    print_findings(analysis.summary)
    print(printable(f"\nOpen {analysis.report_path} in a browser."))


def print_findings(summary: dict[str, Any]) -> None:
    overall = summary["overall"]
    shares, n_sentences = overall["shares"], sum(summary["sentences"].values())
    print(f"\n{counted(overall['reviews'], 'review')}, {counted(n_sentences, 'sentence')}.")
    if shares:
        parts = [f"{shares[c]['share']:.0%} {c}" for c in ("negative", "neutral", "positive")]
        print(f"Of the {shares['reviews']:,} that could be read: {', '.join(parts)}.")
    else:
        print(overall["withheld"])
    for title, key in [("Top complaints:", "complaints"), ("Top praise:", "praise")]:
        if names := [topic["topic"] for topic in summary[key][:_TOPICS_PRINTED]]:
            print(printable(f"{title:<15} {', '.join(names)}"))
    if summary["evaluation"]:
        print(printable(summary["evaluation"]["verdicts"][0]))
