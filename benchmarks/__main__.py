import sys
from importlib import import_module

import typer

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
    "changes",
    "encoder",
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def benchmarks() -> None:
    """Measure spsa beside its peers. Run on an idle machine."""


# Only the chosen benchmark is imported, so the others' peers cost it no time or memory.
for name in [name for name in NAMES if name in sys.argv[1:2]] or NAMES:
    app.command(name)(import_module(f"benchmarks.{name}").main)

if __name__ == "__main__":
    app()
