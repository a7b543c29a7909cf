"""The `spsa` command. Each module holds one command and imports its machinery when it runs."""

import atexit
import functools
import gc
import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

import typer

from spsa.cli.terminal import say
from spsa.core.errors import InputError

COMMANDS = ("demo", "analyze", "search", "evaluate", "label", "train", "predict", "lexicon")

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("spsa-sentiment"))
        raise typer.Exit


@app.callback()
def spsa(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, help="Print the version and exit."
    ),
) -> None:
    """What your reviews say, sentence by sentence, learned from their star ratings."""


def _with_plain_messages(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            try:
                command(*args, **kwargs)
            except BrokenPipeError:
                raise  # Typer ends quietly when the reader of a pipe has left.
            except (InputError, OSError) as error:
                say(f"Error: {error}")
                raise typer.Exit(1) from None

    return run


for _name in COMMANDS:
    app.command(_name)(_with_plain_messages(import_module(f"spsa.cli.{_name}").command))


def main() -> None:
    # Idle BLAS threads spin on the cores that the kernels' own threads need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports make a million lasting objects, which the collector would walk again and again.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    app(prog_name="spsa")
