"""Parts of the input that can be read on their own, in any process, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from spsa.core.arguments import MAX_TEXT_CHARACTERS
from spsa.core.errors import InputError
from spsa.core.scales import Scale
from spsa.tables import names
from spsa.tables.columns import Chooser, Columns
from spsa.tables.conventions import Conventions, Survey, settle, survey
from spsa.tables.dates import without_times
from spsa.tables.formats import open_tables
from spsa.tables.options import ALL_ROLES, ReadOptions
from spsa.tables.parts import PART, joined
from spsa.tables.table import EMPTY, PROBLEM, ROW, SAMPLE_ROWS, Cells, Table

NO_TEXT = "no text"
EMPTY_ROW = "empty row"

# What a form or an export puts in the liked or the disliked column when there is nothing to say.
_SIDE_FILLER = (
    r"(?i)^[\s\pP]*(no (negative|positive|comment)s?|nothing|none|null|nil|no|n/?a|nichts|keine?"
    r"|rien|ras|nada|niente|nulla|niets|brak|нет|无|無|没有)?[\s\pP]*$"
)
_EXPORT_FILLERS = ["No Negative", "No Positive", "There are no comments available for this review"]
_SUMMARY_ROW = r"(?i)^(grand total|total|sum|summe|gesamt|totale|合计):?$"


@dataclass(frozen=True)
class Partition:
    """A file, or a run of a Parquet file's rows, with every choice already made."""

    file: str
    cells: Cells
    columns: Columns
    # Other columns to carry along as they are: the name to give each, and its name in the file.
    extras: dict[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    conventions: Conventions = field(default_factory=Conventions)

    def batches(self) -> Iterator[pl.DataFrame]:
        """Every row: `row`, `text`, `skipped` (the reason, or null), and the chosen other roles."""
        return map(self.conventions.apply, self.unparsed_batches())

    @property
    def share_read(self) -> float:
        """How far `batches` has come through a text file, from 0 to 1."""
        source = getattr(self.cells, "source", None)
        return source.share_read if source else 0.0

    def read(self) -> pl.DataFrame:
        return self.conventions.apply(self.read_unparsed())

    def read_unparsed(self) -> pl.DataFrame:
        nothing = pl.DataFrame(schema={ROW: pl.Int64} | dict.fromkeys(self._needed(), pl.String))
        return pl.concat(list(self.unparsed_batches()) or [self._tidy(nothing)])

    def unparsed_batches(self) -> Iterator[pl.DataFrame]:
        """As `batches`, with ratings and dates still as they were written."""
        return map(self._tidy, self.cells.batches(self._needed()))

    def _needed(self) -> list[str]:
        chosen = [*self.columns.text, *self.columns[1:], *self.extras.values()]
        return [name for name in dict.fromkeys(chosen) if name is not None]

    def _tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        batch = batch.with_columns(pl.col(self._needed()).str.strip_chars().fill_null(""))
        cell = {name: pl.col(name) for name in self._needed()}
        columns = self.columns
        parts = columns.parts
        kept = {
            PART + name: pl.when(~_is_filler(cell[name], name) | (len(parts) == 1)).then(cell[name])
            for name in parts
        }
        reasons: list[pl.Expr] = []
        if EMPTY in batch.columns:
            reasons.append(pl.when(EMPTY).then(pl.lit(EMPTY_ROW)))
        if PROBLEM in batch.columns:
            reasons.append(pl.col(PROBLEM))
        if columns.rating is not None:
            repeated = (cell[columns.rating] == columns.rating) & (cell[parts[-1]] == parts[-1])
            reasons.append(pl.when(repeated).then(pl.lit("the header again")))
            summary = cell[parts[-1]].str.contains(_SUMMARY_ROW)
            reasons.append(pl.when(summary).then(pl.lit("a row of totals")))
        roles = {role: cell[name] for role in ALL_ROLES[1:] if (name := getattr(columns, role))}
        if "date" in roles:
            roles["date"] = without_times(roles["date"])
        tidy = batch.select(
            row=pl.col(ROW),
            text=pl.lit(""),
            skipped=pl.coalesce(*reasons, pl.lit(None, pl.String)),
            **roles,
            **{alias: cell[name] for alias, name in self.extras.items()},
            **kept,
        ).with_columns(text=joined(parts))
        self._check_lengths(tidy)
        # Excel leaves "#NAME?" where it took a text for a formula.
        blank = pl.when(pl.col("text").is_in(["", "#NAME?"])).then(pl.lit(NO_TEXT))
        return tidy.with_columns(skipped=pl.coalesce("skipped", blank)).with_columns(
            text=pl.when(pl.col("skipped").is_null()).then("text").otherwise(pl.lit(""))
        )

    def _check_lengths(self, batch: pl.DataFrame) -> None:
        if (batch["text"].str.len_bytes() > MAX_TEXT_CHARACTERS).any():
            lengths = batch.select("row", length=pl.col("text").str.len_chars())
            for row, length in lengths.filter(pl.col("length") > MAX_TEXT_CHARACTERS).iter_rows():
                raise InputError(
                    f"{self.file}, row {row}: the text has {length:,} characters;"
                    f" the limit is {MAX_TEXT_CHARACTERS:,}."
                )


def _is_filler(cell: pl.Expr, name: str) -> pl.Expr:
    if names.fit(name, "side"):
        return cell.str.contains(_SIDE_FILLER)
    return cell.is_in(["", *_EXPORT_FILLERS])


def find_partitions(
    sources: Any,
    choices: ReadOptions,
    roles: Sequence[str],
    keep: Sequence[str] = (),
    identify: bool = False,
) -> list[Partition]:
    """Partitions with their columns chosen, but no rating scale or date order yet."""
    # Files with one header get one choice, made on the first rows that they have between them.
    examples: dict[tuple[str, ...], Table] = {}
    opened = []
    for table in open_tables(sources, choices):
        if table.parts:
            header = tuple(table.sample.columns)
            first = examples.setdefault(header, table)
            if first is not table and first.sample.height < SAMPLE_ROWS:
                examples[header] = first._replace(sample=first.sample.vstack(table.sample))
            opened.append((header, table.name, table.parts, table.notes))
    chosen = {}
    for header, table in examples.items():
        chooser = Chooser(table)
        extras = {
            f"kept {i}": name for i, name in enumerate(dict.fromkeys(map(chooser.find, keep)))
        }
        columns = chooser.choose(choices, roles)
        chosen[header] = columns, extras | (chooser.identity() if identify else {}), chooser.notes
    found = []
    for header, name, parts, file_notes in opened:
        columns, extras, notes = chosen[header]
        found += [Partition(name, part, columns, extras, [*file_notes, *notes]) for part in parts]
    return found


def partitions(
    sources: Any,
    choices: ReadOptions | None = None,
    roles: Sequence[str] = ALL_ROLES,
    keep: Sequence[str] = (),
    map_function: Callable[..., Iterable[Survey]] = map,
) -> list[Partition]:
    """The input in order, ready to be read anywhere.

    If `roles` has the rating or the date, `map_function` makes one pass to settle what they mean.
    """
    choices = choices or ReadOptions()
    found = find_partitions(sources, choices, roles, keep)
    if not any(partition.columns.rating or partition.columns.date for partition in found):
        return found
    return settled(found, list(map_function(survey_partition, found)), choices)[0]


def common_scale(found: Sequence[Partition]) -> Scale | None:
    """The scale that settled partitions give their ratings on; None if no file is rated."""
    return next((part.conventions.scale for part in found if part.conventions.scale), None)


def survey_partition(partition: Partition) -> Survey:
    return survey(partition.file, partition.columns, partition.unparsed_batches())


def settled(
    found: Sequence[Partition], surveys: Sequence[Survey], choices: ReadOptions
) -> tuple[list[Partition], list[str]]:
    conventions, notes = settle(surveys, choices)
    return [replace(part, conventions=conventions[part.file]) for part in found], notes
