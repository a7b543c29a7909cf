"""Reading sentences with their labels, also from a sheet that has been only partly filled in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.core.phrasing import counted
from spsa.tables import names
from spsa.tables.columns import Chooser
from spsa.tables.formats import open_tables, without_flags
from spsa.tables.options import ReadOptions
from spsa.tables.output import unguard_formulas
from spsa.tables.partitions import NO_TEXT, plain_rows
from spsa.tables.ratings import is_blank, label_code, parse_number
from spsa.tables.table import Table, listed

_NUMBERS = (-1, 0, 1, 2)


@dataclass(frozen=True)
class LabelTable:
    """The rows that have a label. Codes are 0 for negative, 1 for neutral and 2 for positive."""

    name: str
    texts: list[str]
    codes: np.ndarray
    rows: np.ndarray
    review_ids: list[str] | None
    random: np.ndarray | None  # Whether the sentence was picked at random, not by the model.
    n_blank: int
    columns: tuple[str, str]

    def __len__(self) -> int:
        return len(self.texts)

    def describe(self) -> str:
        negative, neutral, positive = np.bincount(self.codes, minlength=3)
        blank = f"; {counted(self.n_blank, 'row')} without a label" if self.n_blank else ""
        return (
            f"Read {counted(len(self), 'label')} from {self.name}: {negative:,} negative,"
            f" {neutral:,} neutral, {positive:,} positive{blank}.\n"
            f"  text: {self.columns[0]!r}, label: {self.columns[1]!r}"
        )


@without_flags("'text' and 'label'")
def read_labels(source: Any) -> LabelTable:
    """Read a path, a folder or a data frame."""
    tables = list(open_tables(source, ReadOptions(), whole=True, lines_allowed=False))
    name = tables[0].name if len(tables) == 1 else counted(len(tables), "file")
    read = [_read(table) for table in tables if table.sample.height]
    if not read:
        raise InputError(f"There are no rows in {name}.")
    rows = pl.concat([frame for frame, _ in read], how="diagonal")
    labelled = rows.drop_nulls("code")
    if labelled.is_empty():
        raise InputError(
            f"{name} has no labels yet. Write negative, neutral or positive in the column"
            f" {read[0][1][1]!r}."
        )
    ids = random = None
    if "review_id" in rows.columns:
        # A sentence of no known review stands alone, so that it is grouped with no other.
        alone = pl.format("row {}", pl.int_range(pl.len()))
        known = unguard_formulas(pl.col("review_id")).replace("", None)
        ids = labelled.select(pl.coalesce(known, alone)).to_series().to_list()
    if "picked" in rows.columns:
        random = labelled["picked"].str.contains("(?i)^random$").fill_null(False).to_numpy()
    return LabelTable(
        name,
        labelled.select(unguard_formulas(pl.col("text")))["text"].to_list(),
        labelled["code"].to_numpy(writable=True),
        labelled["row"].to_numpy(),
        ids,
        random,
        rows.height - labelled.height,
        read[0][1],
    )


def _read(table: Table) -> tuple[pl.DataFrame, tuple[str, str]]:
    chooser = Chooser(table)
    by_name = {names.letters_of(name): name for name in table.sample.columns}
    label = chooser.named("label") or chooser.by_content(
        "label", lambda c: label_code(c) is not None
    )
    if label is None and table.sample.columns == ["column 1", "column 2"]:
        label = chooser.by_content("label", lambda cell: parse_number(cell) in _NUMBERS)
    if label is None:
        raise InputError(
            f"{table.name} has no column of labels among {listed(table.sample.columns)}."
            " Call it 'label'."
        )
    beside_text = "sentence" in by_name or "text" in by_name
    review_id = by_name.get("reviewid") or (by_name.get("review") if beside_text else None)
    found = {"label": label, "review_id": review_id, "picked": by_name.get("picked")}
    extras = {alias: name for alias, name in found.items() if name}
    chooser.take(*extras.values())
    text = chooser.text()
    rows = plain_rows(table, text, extras).filter(pl.col("label") != label)
    rows = rows.with_columns(code=_codes(rows, table.name))
    labelled = pl.col("code").is_not_null() & (pl.col("text") == "")
    for row, why in rows.filter((pl.col("skipped") != NO_TEXT) | labelled)["row", "skipped"].rows():
        raise InputError(f"{table.name}, row {row}: {why.replace(NO_TEXT, 'a label but no text.')}")
    return rows, (" + ".join(text), label)


def _codes(rows: pl.DataFrame, name: str) -> pl.Expr:
    usable = rows.filter(pl.col("skipped").fill_null(NO_TEXT) == NO_TEXT)
    codes, numbers = {}, {}
    for cell, row in usable.filter(pl.col("label").is_first_distinct())["label", "row"].rows():
        if (code := label_code(cell)) is not None:
            codes[cell] = code
        elif (number := parse_number(cell)) is not None and number in _NUMBERS:
            numbers[cell] = int(number)
        elif not is_blank(cell):
            raise InputError(
                f"{name}, row {row}: {cell[:40]!r} is not a label. Write negative, neutral or"
                " positive (or -1, 0, 1), or leave it blank."
            )
    # A dash among words may as well mean "passed over"; beside a plus it is a minus.
    if not any(cell.endswith("+") for cell in codes):
        codes = {cell: code for cell, code in codes.items() if names.letters_of(cell)}
    used = set(numbers.values())
    if used and ((-1 in used) == (2 in used) or used == {1, 2}):
        raise InputError(
            f"The labels {' and '.join(map(str, sorted(used)))} in {name} are ambiguous: numbers"
            " must be -1/0/1 or 0/1/2, and show which. Write negative, neutral or positive."
        )
    codes |= {cell: number + (-1 in used) for cell, number in numbers.items()}
    if not codes:
        return pl.lit(None, pl.Int8)
    return pl.col("label").replace_strict(codes, default=None, return_dtype=pl.Int8)
