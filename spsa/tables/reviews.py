"""Reading reviews whole, with every row either used or skipped for a stated reason."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from spsa.core.errors import InputError
from spsa.core.phrasing import counted
from spsa.core.scales import Scale, scale_text
from spsa.tables.boilerplate import without_boilerplate
from spsa.tables.columns import Columns
from spsa.tables.conventions import count_values
from spsa.tables.duplicates import EVIDENCE, find_originals
from spsa.tables.options import ALL_ROLES, ReadOptions
from spsa.tables.partitions import (
    EMPTY_ROW,
    KEPT,
    Partition,
    common_scale,
    find_partitions,
    settled,
    with_text,
)
from spsa.tables.parts import PART, part_spans

_MAX_NOTES = 12


class Skipped(NamedTuple):
    file: str
    row: int
    reason: str


@dataclass(frozen=True)
class ReviewTable:
    """The reviews that have text, and an account of the rows that have none.

    `frame` holds file, row, id, text, rating, date, group and `original`: for a duplicate, the
    position of the first row that is the same review. `parts` has a row for each cell that went
    into a text: review (its position), column, side (-1 disliked, 1 liked, or 0), start and end.
    `extras` holds the columns that were asked for with `keep`, and `kept_as` says which of them
    each given name means. `categories` names unused columns that would make good filters. If the
    source is one data frame, `positions` says where in it each review is.
    """

    frame: pl.DataFrame
    scale: Scale | None
    columns: Columns
    skipped: list[Skipped]
    notes: list[str]
    parts: pl.DataFrame
    extras: pl.DataFrame
    kept_as: dict[str, str]
    categories: list[str]
    positions: np.ndarray | None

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

    @property
    def n_duplicates(self) -> int:
        return self.frame["original"].count()

    def distinct(self) -> "ReviewTable":
        """The table with each review once. Its duplicates become skipped rows."""
        return self.without(self.frame["original"].is_not_null().to_numpy(), "a duplicate")

    def without(self, left_out: np.ndarray, reason: str) -> "ReviewTable":
        """The table with these rows skipped. A duplicate must go if its original does."""
        kept = pl.Series(~left_out)
        places = self.frame.filter(~kept)["file", "row"].rows()
        new_positions = kept.cast(pl.Int64).cum_sum() - 1
        frame, parts = self.frame.filter(kept), self.parts.filter(kept.gather(self.parts["review"]))
        return replace(
            self,
            frame=frame.with_columns(original=new_positions.gather(frame["original"])),
            skipped=[*self.skipped, *(Skipped(file, row, reason) for file, row in places)],
            parts=parts.with_columns(review=new_positions.gather(parts["review"])),
            extras=self.extras.filter(kept) if self.extras.width else self.extras,
            positions=None if self.positions is None else self.positions[~left_out],
        )

    def without_texts(self) -> "ReviewTable":
        """The table without its `text` column, for a caller that holds the texts in another way."""
        return replace(self, frame=self.frame.drop("text"))

    def with_reversed_ratings(self) -> "ReviewTable":
        """The table with its best and worst ratings swapped, for a scale on which 1 is best."""
        assert self.scale is not None
        low, high = self.scale
        note = f"the ratings were turned round: {low:g} went with praise, {high:g} with complaints"
        frame = self.frame.with_columns(rating=(low + high - pl.col("rating")).round(10))
        return replace(self, frame=frame, notes=[*self.notes, note])

    def describe(self) -> str:
        return "\n  ".join(self.messages())

    def messages(self) -> list[str]:
        """What was chosen and what was left out, as lines for the user."""
        files = self.frame["file"].unique()
        origin = files[0] if len(files) == 1 else counted(len(files), "file")
        lines = [f"Read {counted(self.rows_read, 'row')} from {origin} and used {len(self):,}."]
        lines += self.notes
        if self.n_duplicates:
            lines.append(
                f"{counted(self.n_duplicates, 'duplicate')} of earlier rows; each review counts"
                " once, unless you give --keep-duplicates"
            )
        lines += [f"skipped {line}" for line in _by_reason(self.skipped, origin)]
        # These lines go into reports that people share, so they name no folder of this machine.
        paths = [Path(file) for file in {*files, *(s.file for s in self.skipped)}]
        if folders := [path.parent for path in paths if path.is_absolute()]:
            folder = os.path.commonpath(folders).rstrip(os.sep) + os.sep
            lines = [re.sub(rf"(?<!\S){re.escape(folder)}(?=\S)", "", line) for line in lines]
        return lines


def read_reviews(
    sources: Any,
    choices: ReadOptions | None = None,
    roles: Sequence[str] = ALL_ROLES,
    keep: Sequence[str] = (),
) -> ReviewTable:
    """Read a path, a folder, "-" for standard input, a data frame, or a list of those.

    Only the columns for `roles` are looked for, besides the text. Those named in `keep` are
    carried along as they are.
    """
    choices = choices or ReadOptions()
    found = find_partitions(sources, choices, roles, keep, whole=True)
    unparsed = [partition.read() for partition in found]
    pairs = list(zip(found, unparsed, strict=True))
    found, notes = settled(found, [count_values(p.file, p.columns, [u]) for p, u in pairs], choices)
    if not any(frame.height for frame in unparsed):
        raise InputError(_no_rows(sources))
    frames = [
        partition.conventions.apply(cells).with_columns(file=pl.lit(partition.file))
        for partition, cells in zip(found, unparsed, strict=True)
    ]
    rows = pl.concat([pl.DataFrame(schema=EVIDENCE), *frames], how="diagonal")
    titles_first = [p.columns.title for p in found] + [n for p in found for n in p.columns.text]
    parts = [name for name in dict.fromkeys(titles_first) if name]
    n_kept = pl.sum_horizontal(pl.col(PART + name).is_not_null() for name in parts)
    if n_fillers := rows.select((pl.col("n_filled") - n_kept).sum()).item():
        notes.append(f"{counted(n_fillers, 'cell')} with only a placeholder or a filler left out")
    rows, stock_notes = without_boilerplate(rows, parts)
    rows = with_text(rows, parts) if stock_notes else rows
    used = rows.filter(pl.col("skipped").is_null())
    skipped = rows.filter(pl.col("skipped") != EMPTY_ROW).select("file", "row", "skipped")
    if used.is_empty():
        for file, row, reason in skipped.head(1).rows():
            raise InputError(
                f"{file} has no usable row in the column {parts[-1]!r} (row {row}: {reason})."
                " If the text is elsewhere, give --text-column."
            )
        raise InputError(_no_rows(sources))
    used = _one_spelling(used.with_columns(pl.col("group", "id").replace("", None)))
    mended = used["file", "row", "remark"].drop_nulls().rows()
    notes += stock_notes + _by_reason(mended, found[0].file)
    if n_empty := rows.height - used.height - skipped.height:
        notes.append(f"{counted(n_empty, 'empty row')} not counted")
    if 0 < (n_unrated := used["rating"].null_count()) < used.height:
        notes.append(f"{counted(n_unrated, 'review')} without a rating")
    originals = pl.lit(None, pl.Int64) if choices.keep_duplicates else find_originals(used)
    by_role = zip(*(partition.columns for partition in found), strict=True)
    is_frame = isinstance(sources, pl.DataFrame | pl.LazyFrame) or hasattr(sources, "iloc")
    return ReviewTable(
        used.select("file", "row", "id", "text", "rating", "date", "group", original=originals),
        common_scale(found) if n_unrated < used.height else None,
        Columns._make(next(filter(None, names), None) for names in by_role),
        list(map(Skipped._make, skipped.iter_rows())),
        describe_partitions(found, roles, notes),
        part_spans(used, parts),
        used.select(pl.col(alias).alias(name) for name, alias in found[0].kept.items()),
        {name: found[0].extras[KEPT + str(name)] for name in keep},
        [name for name in found[0].categories if all(name in p.categories for p in found)],
        used["row"].to_numpy() - 1 if is_frame else None,
    )


def _by_reason(rows: Sequence[tuple[str, int, str]], usual_file: str) -> list[str]:
    """A line for each reason, with how many rows it holds for and the first of them."""
    places: dict[str, list[str]] = {}
    for file, row, reason in rows:
        places.setdefault(reason, []).append(str(row) if file == usual_file else f"{row} of {file}")
    return [
        f"{counted(len(found), 'row')} ({', '.join(found[:5])}{', ...' * (len(found) > 5)}): {why}"
        for why, found in places.items()
    ]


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
    key = key.str.strip_chars_end(".")
    # Ids are not words: in them, case can be all that differs.
    key = pl.when(pl.col("group").str.contains(r"^[\w-]*\d[\w-]*$")).then("group").otherwise(key)
    usual = pl.col("group").get(pl.col("len").arg_max()).over(key)
    changed = spellings.with_columns(usual=usual).filter(pl.col("group") != pl.col("usual"))
    return frame.with_columns(pl.col("group").replace(changed["group"], changed["usual"]))


def _no_rows(sources: Any) -> str:
    items = sources if isinstance(sources, list | tuple) else [sources]
    given = ", ".join("the data frame" if hasattr(i, "columns") else str(i) for i in items[:5])
    return f"There are no rows in {'standard input' if given == '-' else given}."
