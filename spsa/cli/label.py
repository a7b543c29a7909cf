"""`spsa label`"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spsa.cli.options import SeedOption
from spsa.cli.terminal import printable, say
from spsa.core.errors import InputError

if TYPE_CHECKING:
    from spsa.evaluation.answers import Answer
    from spsa.evaluation.questions import Question

_REPLIES = {
    **dict.fromkeys("1-", "negative"),
    **dict.fromkeys("2", "neutral"),
    **dict.fromkeys("3+", "positive"),
    **dict.fromkeys("s ", "skip"),
    **dict.fromkeys("u\x7f\x08", "undo"),
    **dict.fromkeys("q", None),
}
_KEYS = "1 negative   2 neutral   3 positive   s skip   u undo   q quit"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that analyze wrote.")],
    sheet: Annotated[
        Path | None, typer.Option(help="Write the picks to this new CSV file, and ask nothing.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(help="Keep the labels of a filled sheet, and ask nothing.")
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=1, help="How many sentences: no limit, or 150 for a sheet.")
    ] = None,
    seed: SeedOption = 0,
) -> None:
    """Label sentences of an analysis, one key each, to check and improve the model."""
    from spsa.evaluation.answers import load_answers
    from spsa.evaluation.labelling import count_labels, label
    from spsa.evaluation.sheets import SHEET_ROWS, add_labels, write_sheet
    from spsa.results.analysis import Analysis
    from spsa.tables.labels import read_labels

    analysis = Analysis(folder)
    if labels:
        table = read_labels(labels)
        say(table.describe())
        _sum_up(folder, add_labels(analysis, table))
    if sheet:
        n = write_sheet(analysis, sheet, count=count or SHEET_ROWS, seed=seed)
        next_step = shlex.join(["spsa", "label", str(folder), "--labels", str(sheet)])
        say(
            f"Wrote {n:,} sentences to {sheet}. Put negative, neutral or positive in its label"
            f" column, then run:\n  {next_step}"
        )
    if labels or sheet:
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("Labelling needs a terminal. For a spreadsheet, add --sheet FILE.csv.")

    reply: str | None = ""

    def ask(question: "Question") -> str | None:
        nonlocal reply
        _show(question, count_labels(load_answers(folder)))
        reply = _read_reply()
        print(reply or "quit", flush=True)
        return reply

    print("Is the highlighted sentence negative, neutral or positive? Each key is saved at once.")
    answers = label(analysis, ask, count=count, seed=seed)
    if reply is not None and count is None:
        say("No sentence is left to label.")
    _sum_up(folder, answers)


def _show(question: "Question", n_labelled: int) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    console.print(f"\n{n_labelled} labelled so far", style="cyan")
    review = Text.assemble(
        (printable(question.before), "dim"),
        (f"»{printable(question.text)}«", "bold reverse"),
        (printable(question.after), "dim"),
    )
    console.print(review, width=min(console.width, 100))
    print(f"{_KEYS} > ", end="", flush=True)


def _read_reply() -> str | None:
    try:
        # An arrow key or a paste arrives as several characters at once, and so matches nothing.
        while (key := typer.getchar().lower()) not in _REPLIES:
            if not key:
                return None  # The terminal has gone.
    except (KeyboardInterrupt, EOFError):
        return None
    return _REPLIES[key]


def _sum_up(folder: Path, answers: "list[Answer]") -> None:
    from spsa.evaluation.labelling import count_labels

    say(
        f"Labels kept in {folder}: {count_labels(answers):,}.\n"
        f"`spsa evaluate {shlex.quote(str(folder))}` measures the model, and the next"
        " `spsa analyze` into that folder trains with them."
    )
