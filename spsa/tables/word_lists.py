"""Reading a list of words with scores, such as `spsa lexicon` writes."""

import re
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.columns import Chooser, Columns, listed
from spsa.tables.formats import open_tables, without_flags
from spsa.tables.options import ReadOptions
from spsa.tables.output import unguard_formulas
from spsa.tables.partitions import EMPTY_ROW, NO_TEXT, Partition
from spsa.tables.ratings import is_blank
from spsa.tables.table import Table


@without_flags("'word' and 'score'")
def read_word_list(source: Any) -> dict[str, float]:
    """Each word's score, positive above zero. A word whose score is blank is left out."""
    scores: dict[str, float] = {}
    name = "the word list"
    for table in open_tables(source, ReadOptions(), lines_allowed=False):
        name = table.name
        for row, word, skipped, cell, score in _read(table) if table.sample.height else ():
            if skipped == EMPTY_ROW or (skipped in (None, NO_TEXT) and is_blank(cell)):
                continue
            where = f"{name}, row {row}"
            if skipped:
                raise InputError(f"{where}: {skipped.replace(NO_TEXT, 'a score but no word.')}")
            if score is None:
                raise InputError(f"{where}: the score {cell[:40]!r} is not a finite number.")
            if scores.setdefault(word, score) != score:
                raise InputError(f"{where}: {word[:40]!r} is listed before, with another score.")
    if not scores:
        raise InputError(f"There are no words with scores in {name}.")
    return scores


def _read(table: Table) -> list[tuple[Any, ...]]:
    chooser = Chooser(table)
    word, score = chooser.named("word"), chooser.named("score")
    columns = table.sample.columns
    if len(columns) == 2 or columns[:2] == ["column 1", "column 2"]:
        score = score or chooser.by_content("score", re.compile(r"[-+−]?[\d.,]+").fullmatch)
        word = word or chooser.by_content("word", re.compile(r"[^\d.,+-]").search)
    if word is None or score is None:
        raise InputError(
            f"{table.name} needs the columns 'word' and 'score', but has {listed(columns)}."
        )
    parts = [
        Partition(table.name, p, Columns((word,)), {"cell": score}).read() for p in table.parts
    ]
    written = pl.col("cell").str.normalize("NFKC").str.strip_chars_start("'")
    number = written.str.replace_many(["−", ","], ["-", "."]).cast(pl.Float64, strict=False)
    return (
        pl.concat(parts)
        .with_columns(
            text=unguard_formulas(pl.col("text")), score=pl.when(number.is_finite()).then(number)
        )
        .select("row", "text", "skipped", "cell", "score")
        .rows()
    )
