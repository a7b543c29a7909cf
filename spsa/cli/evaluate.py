"""`spsa evaluate`"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spsa.cli.options import (
    EncoderFromOption,
    EncoderOption,
    JobsOption,
    LabelsOption,
    SeedOption,
    with_read_options,
)
from spsa.cli.terminal import printable, say
from spsa.tables.options import ReadOptions

if TYPE_CHECKING:
    from spsa.evaluation.results import Evaluation


_LONGEST_QUOTE = 200


@with_read_options(roles=("title", "rating"))
def command(
    reviews: Annotated[
        list[Path], typer.Argument(help="Files of reviews, or one folder that analyze wrote.")
    ],
    choices: ReadOptions,
    labels: LabelsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    encoder: EncoderOption = False,
    encoder_from: EncoderFromOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
) -> None:
    """Measure the model on your own labelled sentences, beside simpler methods."""
    from spsa.workflows.evaluate import evaluate

    source = reviews[0] if len(reviews) == 1 else reviews
    evaluation = evaluate(
        source,
        labels,
        encoder=encoder_from or encoder,
        seed=seed,
        n_jobs=jobs,
        tell=say,
        **vars(choices),
    )
    if as_json:
        print(json.dumps(evaluation.to_dict(), indent=1))
        return
    if evaluation.methods:
        _print_tables(evaluation)
    print("\n".join(evaluation.verdicts))


def _print_tables(evaluation: "Evaluation") -> None:
    print(f"{evaluation.n_folds}-fold cross-validation by review, with 95% intervals\n")
    _print_table(
        ("Method", "Sentences", "Macro-F1", "spsa's lead"),
        (
            (method.name, method.n_scored, method.macro_f1, method.lead and f"{method.lead:+z.2f}")
            for method in evaluation.methods
        ),
    )
    _print_table(
        ("Class", "Sentences", "Precision", "Recall"),
        ((score.name, score.n, score.precision, score.recall) for score in evaluation.classes),
    )
    names = list(evaluation.class_counts)
    _print_table(
        ("Your label", *(f"said {name}" for name in names)),
        ((name, *row) for name, row in zip(names, evaluation.confusion, strict=True)),
    )
    _print_table(
        ("Training labels", "Macro-F1", ""),
        (
            (point.n_labels, point.macro_f1, "#" * round(40 * point.macro_f1.value))
            for point in evaluation.learning_curve
        ),
    )
    if evaluation.mistakes:
        _print_table(
            ("Your label", "spsa said", "Most confident mistakes"),
            (
                (wrong.label, f"{wrong.predicted} {wrong.probability:.0%}", _quote(wrong.text))
                for wrong in evaluation.mistakes
            ),
        )


def _quote(text: str) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def _print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    cells = [["-" if cell is None else f"{cell}" for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print()
