"""Pieces of the input that can be read on their own, in any process, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from spsa.core.arguments import MAX_TEXT_CHARACTERS
from spsa.core.errors import InputError
from spsa.core.scales import Scale
from spsa.tables.columns import Chooser, Columns
from spsa.tables.conventions import Conventions, FileValues, count_values, settle
from spsa.tables.dates import without_times
from spsa.tables.formats import open_tables
from spsa.tables.options import ALL_ROLES, ReadOptions
from spsa.tables.parts import PART, is_listed, joined, says_nothing
from spsa.tables.source import DAMAGE, Source
from spsa.tables.table import EMPTY, PROBLEM, REMARK, ROW, SAMPLE_ROWS, Cells, Table

NO_TEXT = "no text"
EMPTY_ROW = "empty row"
KEPT = "kept:"  # A batch holds a kept column under this prefix and the name that the user gave.
_NO_FAULTS = {
    EMPTY: pl.lit(False),
    PROBLEM: pl.lit(None, pl.String),
    REMARK: pl.lit(None, pl.String),
}


@dataclass(frozen=True)
class Partition:
    """A file, or a run of a Parquet file's rows, with every choice already made."""

    file: str
    cells: Cells
    columns: Columns
    # Other columns to carry along as they are: the name to give each, and its name in the file.
    extras: dict[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    categories: Sequence[str] = ()  # Unused columns that would make good filters.
    source: Source | None = None  # Only for a text file.
    conventions: Conventions = field(default_factory=Conventions)
    has_fillers: bool = True  # False for labelled sentences and words, which are taken as they are.

    def batches(self) -> Iterator[pl.DataFrame]:
        """Every row: `row`, `text` and its parts, the other chosen columns, `skipped` (the reason,
        or null) and `remark` (how a badly written row was read, or null)."""
        return map(self._tidy, self.cells(self._needed()))

    @property
    def kept(self) -> dict[str, str]:
        """Each kept column's name in the file, once, with its name in a batch."""
        aliases: dict[str, str] = {}
        for alias, name in self.extras.items():
            if alias.startswith(KEPT):
                aliases.setdefault(name, alias)
        return aliases

    def read(self) -> pl.DataFrame:
        nothing = pl.DataFrame(schema={ROW: pl.Int64} | dict.fromkeys(self._needed(), pl.String))
        return pl.concat(list(self.batches()) or [self._tidy(nothing)])

    def count_values(self) -> FileValues:
        return count_values(self.file, self.columns, self.batches())

    def _needed(self) -> list[str]:
        chosen = [*self.columns.text, *self.columns[1:], *self.extras.values()]
        return [name for name in dict.fromkeys(chosen) if name is not None]

    def _tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        columns, parts = self.columns, self.columns.parts
        batch = batch.select(
            ROW,
            pl.col(self._needed()).str.strip_chars().fill_null(""),
            *(name if name in batch.columns else no.alias(name) for name, no in _NO_FAULTS.items()),
        )
        if self.source:
            batch = self._without_damage(batch, self.source.encoding_given)
        reasons = [pl.col(PROBLEM), pl.when(EMPTY).then(pl.lit(EMPTY_ROW))]
        if columns.rating is not None:
            last = batch[parts[-1]]
            header = (batch[columns.rating] == columns.rating) & (last == last.name)
            reasons.append(pl.when(header).then(pl.lit("the header again")))
            # "Average" beside a single digit is a review, except in a table's last row.
            odd = (pl.col(columns.rating).str.len_bytes() != 1) | (pl.col(ROW) == pl.max(ROW))
            alone = pl.all_horizontal(True, *(batch[name] == "" for name in parts[:-1]))
            totals = alone & odd & is_listed(last, ("totals",))
            reasons.append(pl.when(totals).then(pl.lit("a row of totals")))
        roles = {role: batch[name] for role in ALL_ROLES[1:] if (name := getattr(columns, role))}
        if "date" in roles:
            roles |= {"date": without_times(roles["date"]), "written_date": roles["date"]}
        filled = {name: batch[name] != "" for name in parts}
        n_filled = pl.sum_horizontal(filled.values())
        for name in parts if self.has_fillers else ():
            filled[name] = filled[name] & ~says_nothing(batch[name], name == columns.title)
        kept = {PART + name: pl.when(filled[name]).then(pl.col(name)) for name in parts}
        extras = {alias: batch[name] for alias, name in self.extras.items()}
        accounts: dict[str, Any] = {
            "skipped": pl.coalesce(reasons),
            "remark": REMARK,
            "n_filled": n_filled,
        }
        tidy = batch.select(row=ROW, **accounts, **roles, **kept, **extras)
        tidy = with_text(tidy, parts)
        long = tidy.filter(pl.col("text").str.len_bytes() > MAX_TEXT_CHARACTERS)
        for row, text in long["row", "text"].rows():
            if len(text) > MAX_TEXT_CHARACTERS:
                raise InputError(
                    f"{self.file}, row {row}: the text has {len(text):,} characters;"
                    f" the limit is {MAX_TEXT_CHARACTERS:,}."
                )
        return self.conventions.apply(tidy)

    def _without_damage(self, batch: pl.DataFrame, encoding_given: bool) -> pl.DataFrame:
        cells = pl.col(self._needed())
        damaged = batch.select(
            pl.any_horizontal(cells.str.contains(DAMAGE, literal=True))
        ).to_series()
        if not damaged.any():
            return batch
        if not encoding_given:
            raise InputError(
                f"{self.file}, row {batch[ROW].filter(damaged)[0]}: some bytes are damaged."
                " Correct the row, or give --encoding utf-8 to read it as it is."
            )
        remark = (
            pl.when(damaged).then(pl.lit("damaged bytes were read as \ufffd")).otherwise(REMARK)
        )
        return batch.with_columns(cells.str.replace_all(DAMAGE, "\ufffd"), remark.alias(REMARK))


def with_text(rows: pl.DataFrame, parts: Sequence[str]) -> pl.DataFrame:
    """The rows with their parts joined. Those that are left with no text are marked as skipped."""
    text = pl.when(pl.col("skipped").is_null()).then(joined(parts)).otherwise(pl.lit(""))
    blank = pl.when(pl.col("text") == "").then(pl.lit(NO_TEXT))
    return rows.with_columns(text=text).with_columns(skipped=pl.coalesce("skipped", blank))


def plain_rows(table: Table, text: tuple[str, ...], extras: dict[str, str]) -> pl.DataFrame:
    """The rows of a table of labels or words, without the empty ones."""
    read = [
        Partition(
            table.name, piece, Columns(text), extras, source=table.source, has_fillers=False
        ).read()
        for piece in table.pieces
    ]
    return pl.concat(read).filter(pl.col("skipped").ne_missing(EMPTY_ROW))


def find_partitions(
    sources: Any, choices: ReadOptions, roles: Sequence[str], keep: Sequence[str], whole: bool
) -> list[Partition]:
    """Partitions with their columns chosen, but no rating scale or date order yet."""
    # Files with one header get one choice, made on the first rows that they have between them.
    examples: dict[tuple[str, ...], Table] = {}
    opened = []
    for table in open_tables(sources, choices, whole):
        if table.pieces:
            header = tuple(table.sample.columns)
            first = examples.setdefault(header, table)
            if first is not table and first.sample.height < 5 * SAMPLE_ROWS:
                examples[header] = first._replace(sample=first.sample.vstack(table.sample))
            opened.append((header, table._replace(sample=pl.DataFrame())))
    chosen = {h: _choose(table, choices, roles, keep, whole) for h, table in examples.items()}
    found = []
    for header, (name, _, pieces, notes, source) in opened:
        alike = replace(chosen[header], file=name, source=source)
        found += [replace(alike, cells=piece, notes=[*notes, *alike.notes]) for piece in pieces]
    return found


def _choose(
    table: Table, choices: ReadOptions, roles: Sequence[str], keep: Sequence[str], whole: bool
) -> Partition:
    chooser = Chooser(table)
    extras = {KEPT + str(name): chooser.find(name) for name in keep}
    columns = chooser.choose(choices, roles)
    return Partition(
        table.name,
        table.pieces[0],
        columns,
        extras | (chooser.identity() if whole or "rating" in roles else {}),
        chooser.notes,
        chooser.categories() if whole and "group" in roles else [],
    )


def partitions(
    sources: Any,
    choices: ReadOptions | None = None,
    roles: Sequence[str] = ALL_ROLES,
    keep: Sequence[str] = (),
    map_function: Callable[..., Iterable[FileValues]] = map,
) -> list[Partition]:
    """The input in order, ready to be read anywhere.

    If `roles` has the rating or the date, `map_function` makes one pass to settle what they mean.
    """
    choices = choices or ReadOptions()
    found = find_partitions(sources, choices, roles, keep, whole=False)
    if not any(partition.columns.rating or partition.columns.date for partition in found):
        return found
    found, notes = settled(found, list(map_function(Partition.count_values, found)), choices)
    notes = [note.removeprefix(f"{found[0].file}: ") for note in notes]
    return [replace(found[0], notes=[*found[0].notes, *notes]), *found[1:]]


def common_scale(found: Sequence[Partition]) -> Scale | None:
    """The scale that settled partitions give their ratings on; None if no file is rated."""
    return next((part.conventions.scale for part in found if part.conventions.scale), None)


def settled(
    found: Sequence[Partition], values: Sequence[FileValues], choices: ReadOptions
) -> tuple[list[Partition], list[str]]:
    conventions, notes = settle(values, choices)
    return [replace(part, conventions=conventions[part.file]) for part in found], notes
