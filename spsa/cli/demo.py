"""`spsa demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from spsa.cli.analyze import print_findings
from spsa.cli.search import print_result
from spsa.cli.terminal import printable, say

_QUERY = "renovation"
_REOPENING = "2025-04-01"


def command(
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="The folder for the results.")
    ] = Path("spsa-demo"),
) -> None:
    """Analyse a small bundled example of invented hotel reviews, and search it."""
    from spsa.example import LABELS, REVIEWS
    from spsa.results.search import search
    from spsa.workflows.analyze import analyze

    print("The example's hotels and reviews are invented, and its labels are model-labelled.")
    title = "Four invented hotels"
    analysis = analyze(
        REVIEWS, out, labels=LABELS, filter_columns="traveller", title=title, tell=say
    )
    print_findings(analysis.summary)
    print(printable(f"\n$ spsa search {shlex.quote(str(out))} {_QUERY} --split {_REOPENING}\n"))
    print_result(search(analysis, _QUERY, split=_REOPENING, quotes=2))
    print(printable(f"\nOpen {analysis.report_path} in a browser."))
    print("Then try your own export: spsa analyze FILE --out DIR")
