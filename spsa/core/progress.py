"""A progress bar that appears only once a job has proved long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 1.5


@contextmanager
def progress(
    description: str, total: float | None, verbose: bool | None = None
) -> Iterator[Callable[[float], None]]:
    """Yield `advance(amount)`. By default the bar shows if standard error is a terminal."""
    wanted = sys.stderr is not None and (sys.stderr.isatty() if verbose is None else verbose)
    due = time.monotonic() + (0 if verbose else _PATIENCE_SECONDS)
    done = 0.0
    bar = None

    def advance(amount: float) -> None:
        nonlocal bar, done
        done += amount
        if bar is None and wanted and time.monotonic() >= due:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            bar = Progress(console=console, transient=not verbose, redirect_stdout=False)
            stack.enter_context(bar).add_task(description, total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield advance
