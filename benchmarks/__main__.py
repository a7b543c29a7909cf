import platform
import sys
from importlib import import_module

import typer

from benchmarks.measure import instruction_set
from spsa.core.shards import thread_count

NAMES = (
    "sampler",
    "paper",
    "quality",
    "speed",
    "orientation",
    "analysis",
    "aspects",
    "labelling",
    "sweep",
    "cluster",
    "heads",
    "problems",
    "problems_vectors",
    "problems_recogniser",
    "changes",
    "encoder",
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def benchmarks() -> None:
    """Measure spsa beside its peers. Run on an idle machine."""
    print(f"{platform.machine()}, {instruction_set()}, {thread_count(None)} cores")


# Only the chosen benchmark is imported, so the others' peers cost it no time or memory.
for name in [name for name in NAMES if name in sys.argv[1:2]] or NAMES:
    app.command(name)(import_module(f"benchmarks.{name}").main)

if __name__ == "__main__":
    app()
