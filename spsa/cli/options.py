"""Options that several commands share."""

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from spsa.core.errors import InputError
from spsa.tables.options import ReadOptions

SeedOption = Annotated[
    int, typer.Option("--seed", metavar="N", min=0, help="The same seed gives the same result.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on this Dask scheduler; 'local' starts --jobs workers on this machine.",
    ),
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", metavar="N", help="Threads to use; every core if left out.")
]
SinceOption = Annotated[
    str | None,
    typer.Option("--since", metavar="DATE", help="From this day, month or year on: 2024-03-15."),
]
UntilOption = Annotated[
    str | None,
    typer.Option("--until", metavar="DATE", help="Up to and including this day, month or year."),
]
SplitOption = Annotated[
    str | None,
    typer.Option("--split", metavar="DATE", help="Compare before this date with from it on."),
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--language", metavar="CODE", help="The language of every text, such as fr; else detected."
    ),
]
LabelsOption = Annotated[
    Path | None,
    typer.Option(
        "--labels", metavar="FILE", help="Sentences labelled negative, neutral or positive."
    ),
]
EncoderOption = Annotated[
    bool,
    typer.Option(
        "--encoder",
        help="Ask a multilingual encoder too: more accurate, far slower. Downloads 480 MB once.",
    ),
]
EncoderFromOption = Annotated[
    str | None,
    typer.Option(
        "--encoder-from",
        metavar="FOLDER",
        help="The same, with the encoder in this folder, or of this name on the Hugging Face hub.",
    ),
]
WordListOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--word-list",
        metavar="FILE",
        help="Words with scores, as `spsa lexicon` writes. Repeatable.",
    ),
]

Command = Callable[..., None]

# Field of ReadOptions: the role that it belongs to, what its value looks like, and its help.
_READ_FLAGS = {
    "text_columns": (None, "NAME", "The column of text. Repeat it to join several."),
    "title_column": ("title", "NAME", "The column of titles, or 'none'."),
    "rating_column": ("rating", "NAME", "The column of ratings, or 'none'."),
    "rating_scale": ("rating", "LOW-HIGH", "The worst and best possible rating, such as 1-10."),
    "date_column": ("date", "NAME", "The column of dates, or 'none'."),
    "date_order": ("date", "ORDER", "How to read 03/04/2024: dmy, mdy or ymd."),
    "worksheet": (None, "NAME", "The sheet of a workbook, by name or position."),
    "encoding": (None, "NAME", "The encoding of a text file, such as cp1250."),
    "keep_duplicates": ("duplicates", "", "Count a review that is repeated every time."),
}
_AS_GIVEN = ("text_columns", "keep_duplicates")  # Every other flag takes one value.


def with_read_options(
    roles: Sequence[str], duplicates: bool = True
) -> Callable[[Command], Command]:
    """Show a command's `choices: ReadOptions` parameter to Typer as one flag per field."""
    flags = [
        _flag(field, metavar, help_text)
        for field, (role, metavar, help_text) in _READ_FLAGS.items()
        if role is None or role in roles or (role == "duplicates" and duplicates)
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            given = {
                flag.name: _single(flag.name, value) if flag.name not in _AS_GIVEN else value
                for flag in flags
                if (value := arguments.pop(flag.name)) and value != [""]
            }
            if "rating_scale" in given:
                given["rating_scale"] = _parse_scale(given["rating_scale"])
            command(choices=ReadOptions(**given), **arguments)

        own = inspect.signature(command, eval_str=True).parameters.values()
        parameters = [parameter for parameter in own if parameter.name != "choices"] + flags
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _flag(field: str, metavar: str, help_text: str) -> inspect.Parameter:
    option = typer.Option(
        _flag_name(field),
        metavar=metavar,
        help=help_text,
        rich_help_panel="Reading the files (worked out if left out)",
    )
    # A list, because Typer would keep only the last of a repeated flag.
    kind = bool if field == "keep_duplicates" else list[str]
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        field, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _flag_name(field: str) -> str:
    return "--" + field.replace("columns", "column").replace("_", "-")


def _single(field: str, values: list[str]) -> Any:
    first, *others = dict.fromkeys(values)
    if others:
        raise InputError(
            f"{_flag_name(field)} takes one value, but was given {first!r} and {others[0]!r}."
        )
    return first


def _parse_scale(text: str) -> tuple[float, float]:
    number = r"(-?\d+(?:\.\d+)?)"
    match = re.fullmatch(rf"{number}\s*(?:-|–|,|:|\.\.|to|\s)\s*{number}", text.strip())
    if not match:
        raise InputError(f"--rating-scale takes two numbers, such as 1-10, not {text!r}.")
    return float(match[1]), float(match[2])
