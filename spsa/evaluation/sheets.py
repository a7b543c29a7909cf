"""Labelling in a spreadsheet: the picks go out as a sheet, and come back filled in."""

from pathlib import Path
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.core.forking import check_polars_usable
from spsa.evaluation.answers import (
    Answer,
    Location,
    answers_in,
    as_analysis,
    as_label_table,
    editing_answers,
    load_answers,
    updated,
)
from spsa.evaluation.questions import Questions
from spsa.results.analysis import Analysis
from spsa.tables.output import output_format, write_table

SHEET_ROWS = 150
_COLUMNS = ("text", "label", "surroundings", "review_id", "picked")


def write_sheet(
    analysis: Analysis | Location,
    path: Location,
    *,
    count: int = SHEET_ROWS,
    seed: int = 0,
) -> int:
    """Write the next picks to a new file, with an empty column of labels; return how many."""
    check_polars_usable()
    analysis = as_analysis(analysis)
    output_format(path)
    if count < 1:
        raise InputError(f"count must be at least 1, not {count}.")
    if Path(path).exists():
        raise InputError(f"{path} already exists and may hold your labels; choose another name.")
    answers = load_answers(analysis.folder)
    questions = Questions(analysis, seed).following(answers, count)
    if not questions:
        raise InputError(f"No sentence in {analysis.folder} is left to label.")
    rows = [
        (
            question.text,
            None,
            f"{question.before}»{question.text}«{question.after}",
            question.review_id,
            "random",
        )
        for question in questions
    ]
    write_table(pl.DataFrame(rows, dict.fromkeys(_COLUMNS, pl.String), orient="row"), path)
    return len(rows)


def add_labels(analysis: Analysis | Location, labels: Any) -> list[Answer]:
    """Keep the labels of a filled sheet, or any others, in the folder; return all its answers."""
    folder = as_analysis(analysis).folder
    table = as_label_table(labels)
    if table is None:
        raise InputError("There are no labels to add.")
    with editing_answers(folder) as answers:
        answers[:] = updated(answers, answers_in(table))
    return answers
