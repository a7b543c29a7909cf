"""Reading a list of words with scores, such as `spsa lexicon` writes."""

import re
from typing import Any

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.columns import Chooser
from spsa.tables.formats import open_tables, without_flags
from spsa.tables.names import export_words, letters_of
from spsa.tables.options import ReadOptions
from spsa.tables.output import unguard_formulas
from spsa.tables.partitions import NO_TEXT, plain_rows
from spsa.tables.ratings import is_blank, parse_number
from spsa.tables.table import Table, listed


@without_flags("'word' and 'score'")
def read_word_list(source: Any) -> dict[str, float]:
    """Each word's score, positive above zero. Blank scores and rows of totals are left out."""
    scores: dict[str, float] = {}
    name = "the word list"
    for table in open_tables(source, ReadOptions(), whole=True, lines_allowed=False):
        name = table.name
        for row, word, skipped, cell in _read(table) if table.sample.height else ():
            if skipped in (None, NO_TEXT) and is_blank(cell):
                continue
            where, score = f"{name}, row {row}", parse_number(cell)
            if skipped:
                raise InputError(f"{where}: {skipped.replace(NO_TEXT, 'a score but no word.')}")
            if score is None:
                raise InputError(f"{where}: the score {cell[:40]!r} is not a finite number.")
            if scores.setdefault(word, score) != score:
                raise InputError(f"{where}: {word[:40]!r} is listed before, with another score.")
    if not scores:
        raise InputError(f"There are no words with scores in {name}.")
    # "Total" and "average" are words too, but as words they score like the others, in lower case.
    totals = {word for word in scores if letters_of(word) in export_words("totals")}
    words = {word: score for word, score in scores.items() if word not in totals} or scores
    strongest, lower_case = max(map(abs, words.values())), "".join(words).islower()
    sums = {w for w in totals if abs(scores[w]) > strongest or (lower_case and w != w.lower())}
    return {word: score for word, score in scores.items() if word not in sums}


def _read(table: Table) -> list[tuple[Any, ...]]:
    chooser = Chooser(table)
    word, score = chooser.named("word"), chooser.named("score")
    columns = table.sample.columns
    if len(columns) == 2 or columns[:2] == ["column 1", "column 2"]:
        score = score or chooser.by_content("score", lambda cell: parse_number(cell) is not None)
        word = word or chooser.by_content("word", re.compile(r"[^\d.,+-]").search)
    if word is None or score is None:
        raise InputError(
            f"{table.name} needs the columns 'word' and 'score', but has {listed(columns)}."
        )
    rows = plain_rows(table, (word,), {"cell": score})
    return rows.select("row", unguard_formulas(pl.col("text")), "skipped", "cell").rows()
