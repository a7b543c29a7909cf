"""Reading reviews whole, with every row either used or skipped for a stated reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.core.phrasing import counted
from spsa.core.scales import Scale, scale_text
from spsa.tables.columns import Columns
from spsa.tables.conventions import survey
from spsa.tables.options import ALL_ROLES, ReadOptions
from spsa.tables.partitions import EMPTY_ROW, Partition, common_scale, find_partitions, settled

_BLANK = {"rating": pl.Float64, "date": pl.Date, "group": pl.String}
_MAX_NOTES = 12


class Skipped(NamedTuple):
    file: str
    row: int
    reason: str


@dataclass(frozen=True)
class ReviewTable:
    """Reviews that have text. `frame` holds file, row, text, rating, date and group."""

    frame: pl.DataFrame
    scale: Scale | None
    columns: Columns
    skipped: list[Skipped]
    notes: list[str]

    def __len__(self) -> int:
        return self.frame.height

    @property
    def rows_read(self) -> int:
        return len(self) + len(self.skipped)

    @cached_property
    def texts(self) -> list[str]:
        return self.frame["text"].to_list()

    @cached_property
    def ratings(self) -> np.ndarray:
        """NaN where a review has no rating."""
        return self.frame["rating"].to_numpy(writable=True)

    @cached_property
    def dates(self) -> np.ndarray | None:
        return self.frame["date"].to_numpy(writable=True) if self.columns.date else None

    @cached_property
    def groups(self) -> list[str] | None:
        return self.frame["group"].fill_null("").to_list() if self.columns.group else None

    @cached_property
    def files(self) -> list[str]:
        return self.frame["file"].to_list()

    @cached_property
    def rows(self) -> np.ndarray:
        return self.frame["row"].to_numpy()

    def describe(self) -> str:
        """What was chosen and what was left out, as lines for the user."""
        files = self.frame["file"].unique()
        origin = files[0] if len(files) == 1 else counted(len(files), "file")
        lines = [f"Read {counted(self.rows_read, 'row')} from {origin} and used {len(self):,}."]
        lines += self.notes
        by_reason: dict[str, list[Skipped]] = {}
        for skipped in self.skipped:
            by_reason.setdefault(skipped.reason, []).append(skipped)
        for reason, rows in by_reason.items():
            places = [f"{s.row}" + (f" of {s.file}" if origin != s.file else "") for s in rows[:5]]
            more = ", ..." if len(rows) > 5 else ""
            lines.append(
                f"skipped {counted(len(rows), 'row')} ({', '.join(places)}{more}): {reason}"
            )
        return "\n  ".join(lines)


def read_reviews(
    sources: Any, choices: ReadOptions | None = None, roles: Sequence[str] = ALL_ROLES
) -> ReviewTable:
    """Read a path, a folder, "-" for standard input, a data frame, or a list of those.

    Only the columns for `roles` are looked for, besides the text.
    """
    choices = choices or ReadOptions()
    found = find_partitions(sources, choices, roles)
    unparsed = [partition.read_unparsed() for partition in found]
    surveys = [survey(p.file, p.columns, [cells]) for p, cells in zip(found, unparsed, strict=True)]
    found, notes = settled(found, surveys, choices)
    frames = [
        partition.conventions.apply(cells).with_columns(file=pl.lit(partition.file))
        for partition, cells in zip(found, unparsed, strict=True)
    ]
    if not any(frame["skipped"].has_nulls() for frame in frames):
        raise InputError(_why_nothing(sources, found, frames))
    rows = pl.concat([pl.DataFrame(schema=_BLANK), *frames], how="diagonal")
    used = rows.filter(pl.col("skipped").is_null()).select(
        "file", "row", "text", "rating", "date", pl.col("group").replace("", None)
    )
    skipped = rows.filter(pl.col("skipped") != EMPTY_ROW).select("file", "row", "skipped")
    if n_empty := rows.height - used.height - skipped.height:
        notes.append(f"{counted(n_empty, 'empty row')} not counted")
    n_unrated = used["rating"].null_count()
    scale = common_scale(found)
    if n_unrated == used.height:
        scale = None
    elif n_unrated:
        notes.append(f"{counted(n_unrated, 'review')} without a rating")
    firsts = (
        next(filter(None, role), None) for role in zip(*(p.columns for p in found), strict=True)
    )
    return ReviewTable(
        _one_spelling(used),
        scale,
        Columns(*firsts),  # type: ignore[arg-type]
        list(map(Skipped._make, skipped.iter_rows())),
        describe_partitions(found, roles, notes),
    )


def describe_partitions(
    found: Sequence[Partition], roles: Sequence[str], more_notes: Sequence[str] = ()
) -> list[str]:
    """The chosen columns of each kind of file, then the notes on single files."""
    kinds: dict[Columns, Partition] = {}
    for partition in found:
        kinds.setdefault(partition.columns, partition)
    lines = []
    for columns, partition in kinds.items():
        parts = ["text: " + " + ".join(map(repr, columns.text))]
        for role in roles:
            name, scale = getattr(columns, role), partition.conventions.file_scale
            if name is not None or role != "title":
                detail = f" ({scale_text(scale)})" if role == "rating" and name and scale else ""
                parts.append(f"{role}: {repr(name) if name else 'none'}{detail}")
        lines.append((f"{partition.file}: " if len(kinds) > 1 else "") + ", ".join(parts))
    notes = list(dict.fromkeys([*(f"{p.file}: {n}" for p in found for n in p.notes), *more_notes]))
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"and {counted(len(notes) - _MAX_NOTES, 'more note')}"]
    if len({partition.file for partition in found}) == 1:
        notes = [note.removeprefix(f"{found[0].file}: ") for note in notes]
    return lines + notes


def _one_spelling(frame: pl.DataFrame) -> pl.DataFrame:
    """Groups that differ only in case, spacing or Unicode form get their commonest spelling."""
    spellings = frame.drop_nulls("group").group_by("group", maintain_order=True).len()
    key = pl.col("group").str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    # Ids are not words: in them, case can be all that differs.
    key = pl.when(pl.col("group").str.contains(r"^[\w-]*\d[\w-]*$")).then("group").otherwise(key)
    usual = pl.col("group").get(pl.col("len").arg_max()).over(key)
    changed = spellings.with_columns(usual=usual).filter(pl.col("group") != pl.col("usual"))
    return frame.with_columns(pl.col("group").replace(changed["group"], changed["usual"]))


def _why_nothing(sources: Any, found: list[Partition], frames: list[pl.DataFrame]) -> str:
    for partition, frame in zip(found, frames, strict=True):
        for row, reason in frame.filter(pl.col("skipped") != EMPTY_ROW)["row", "skipped"].rows():
            return (
                f"{partition.file} has no usable row in the column {partition.columns.text[0]!r}"
                f" (row {row}: {reason}). If the text is elsewhere, give --text-column."
            )
    items = sources if isinstance(sources, list | tuple) else [sources]
    given = ", ".join("the data frame" if hasattr(i, "columns") else str(i) for i in items[:5])
    return f"There are no rows in {'standard input' if given == '-' else given}."
