"""The `spsa` command. Each module holds one command and imports its machinery when it runs."""

import atexit
import functools
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

import typer

from spsa.cli.terminal import say
from spsa.core.errors import InputError
from spsa.core.files import naming_errors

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
                try:
                    command(*args, **kwargs)
                finally:
                    _flush_output()
            except BrokenPipeError:
                raise  # Typer ends quietly when the reader of a pipe has left.
            except (InputError, OSError) as error:
                say(f"Error: {_describe(error)}")
                raise typer.Exit(1) from None

    return run


def _flush_output() -> None:
    """Meet a full disk here, where it can be reported in one line, and not as Python exits."""
    try:
        with naming_errors("standard output"):
            sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()  # Drops what cannot be written, or Python would try again.
        raise


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and not error.filename2:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def _unwind(number: int, frame: object) -> None:
    """End as Ctrl-C does, through every `finally`, so that no unfinished file stays behind."""
    signal.signal(number, signal.SIG_DFL)  # A second signal ends the process at once.
    sys.exit(128 + number)


for _name in COMMANDS:
    app.command(_name)(_with_plain_messages(import_module(f"spsa.cli.{_name}").command))


def main() -> None:
    # Idle BLAS threads spin on the cores that the kernels' own threads need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports make a million lasting objects, which the collector would walk again and again.
    gc.set_threshold(2_000_000, 50, 100)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives pipes and files a code page that lacks most of the world's letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP, and `nohup` ignores it.
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _unwind)
    app(prog_name="spsa")
