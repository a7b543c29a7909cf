"""What ratings and dates mean, settled once from the distinct values of whole files."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import polars as pl

from spsa.core.errors import InputError
from spsa.core.phrasing import counted
from spsa.core.scales import Rating, Scale, infer_scale, on_scale, scale_text
from spsa.tables import dates
from spsa.tables.columns import Columns
from spsa.tables.names import has
from spsa.tables.options import ReadOptions
from spsa.tables.ratings import is_blank, parse_rating, scale_in_name

# With fewer ratings than this, a file says too little about its own scale to contradict others.
_MIN_RATINGS = 20
# If more than this share of the ratings is off the scale, the scale is wrong and not the ratings.
_MAX_STRAYS = 0.25


class Written(NamedTuple):
    """One distinct rating or date, as the file has it."""

    cell: str
    n_rows: int
    first_row: int


class FileValues(NamedTuple):
    """The distinct ratings and dates of a file, or of a piece of one."""

    file: str
    columns: Columns
    ratings: list[Written]
    dates: list[Written]

    def place(self, role: str) -> str:
        return f"The column {getattr(self.columns, role)!r} of {self.file}"


class Conventions(NamedTuple):
    """One file's scale and date order, and the scale that all files are brought to."""

    file_scale: Scale | None = None
    scale: Scale | None = None
    date_order: str = ""  # Blank until the file is settled; till then its cells stay as written.

    def apply(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Turn the written ratings and dates of a batch into values, each distinct one once."""
        for role, parse, dtype in (
            ("rating", self.rating, pl.Float64),
            ("date", self.day, pl.Date),
        ):
            if role in batch.columns and self.date_order:
                cells = batch[role].unique()
                values = pl.Series([parse(cell) for cell in cells], dtype=dtype)
                parsed = batch[role].replace_strict(cells, values, return_dtype=dtype)
                batch = batch.with_columns(parsed.cast(dtype))  # Polars skips an empty batch.
        return batch

    def rating(self, cell: str) -> float | None:
        rating = parse_rating(cell)
        if rating is None or self.file_scale is None or self.scale is None:
            return None
        (low, high), value = self.file_scale, on_scale(rating, self.file_scale)
        if not low <= value <= high:
            return None
        if self.scale == self.file_scale:
            return value
        return self.scale[0] + (value - low) / (high - low) * (self.scale[1] - self.scale[0])

    def day(self, cell: str) -> object:
        return dates.readings(cell).get(self.date_order)


def count_values(file: str, columns: Columns, batches: Iterable[pl.DataFrame]) -> FileValues:
    found = FileValues(file, columns, [], [])
    for batch in batches:
        for role, written in (("rating", found.ratings), ("date", found.dates)):
            if role in batch.columns:
                used = batch.lazy().filter(pl.col("skipped").is_null())
                counts = used.group_by(role).agg(pl.len(), pl.min("row")).sort("row").collect()
                written += [Written(*row) for row in counts.rows() if not is_blank(row[0])]
    return found


def settle(
    pieces: Sequence[FileValues], choices: ReadOptions
) -> tuple[dict[str, Conventions], list[str]]:
    """The conventions of each file, and what the user should know about them."""
    files: dict[str, FileValues] = {}
    for piece in pieces:
        whole = files.setdefault(piece.file, FileValues(piece.file, piece.columns, [], []))
        whole.ratings.extend(piece.ratings)
        whole.dates.extend(piece.dates)
    notes: list[str] = []
    scales: dict[str, Scale | None] = {}
    orders: dict[str, str] = {}
    common = None
    for alike in _by_exporter(files.values(), "rating"):
        scale = _scale(alike, choices.rating_scale, notes)
        scales |= dict.fromkeys((file.file for file in alike), scale)
        common = common or scale
        if scale and common and scale != common:
            notes.append(f"{alike[0].file}: ratings are converted to {scale_text(common)}")
    for alike in _by_exporter(files.values(), "date"):
        orders |= _date_orders(alike, choices.date_order, notes)
    return {file: Conventions(scales[file], common, orders[file]) for file in files}, notes


def _by_exporter(files: Iterable[FileValues], role: str) -> Iterable[list[FileValues]]:
    """Files that name the text and `role` alike have one origin, so they speak for each other."""
    kinds: dict[object, list[FileValues]] = {}
    for file in files:
        kinds.setdefault((file.columns.text, getattr(file.columns, role)), []).append(file)
    return kinds.values()


def _scale(files: list[FileValues], given: Scale | None, notes: list[str]) -> Scale | None:
    counts: list[Counter[Rating]] = [Counter() for _ in files]
    for file, own in zip(files, counts, strict=True):
        for cell, n_rows, _ in file.ratings:
            own.update({rating: n_rows} if (rating := parse_rating(cell)) else {})
        if unread := [written for written in file.ratings if not parse_rating(written.cell)]:
            if _n_rows(unread) > own.total():
                raise InputError(
                    f"{file.file}, row {unread[0].first_row}: {unread[0].cell[:40]!r} in the column"
                    f" {file.columns.rating!r} is not a rating. Correct or clear it, or give"
                    " --rating-column for another column or none."
                )
            notes.append(_left_blank(file, unread, "rating", "could not be read"))
    given = given or scale_in_name(files[0].columns.rating or "")
    scale = given or infer_scale(sum(counts, Counter()), files[0].place("rating"))
    if scale is None:
        return None
    if not given and scale == (1, 10) and has(files[0].columns.rating or "", "recommended"):
        scale = (0, 10)  # "How likely are you to recommend us?" is always asked from 0.
    for file, own in zip(files, counts, strict=True):
        top = max((rating.value for rating in own if rating.out_of is None), default=0)
        if not given and scale[1] > 7 and own.total() >= _MIN_RATINGS and top == 5:
            raise InputError(
                f"{file.place('rating')} stops at 5, but other files go up to {scale[1]:g}. If they"
                " share a scale, give --rating-scale; if not, give the columns different names."
            )
        zeros: list[Written] = []
        strays: list[Written] = []
        for written in file.ratings:
            rating = parse_rating(written.cell)
            if rating and rating.value == 0 < scale[0]:
                zeros.append(written)
            elif rating and not scale[0] <= on_scale(rating, scale) <= scale[1]:
                strays.append(written)
        if _n_rows(strays) > own.total() * _MAX_STRAYS:
            raise InputError(
                f"{file.file}, row {strays[0].first_row}: the rating {strays[0].cell!r} is outside"
                f" the scale of {scale_text(scale)}. Correct it, or give the right --rating-scale."
            )
        if strays:
            notes.append(_left_blank(file, strays, "rating", f"outside {scale_text(scale)}"))
        if zeros:
            notes.append(
                f"{file.file}: a rating of 0 is taken as no rating ({_n_rows(zeros):,} in all);"
                f" if it is the worst rating, give --rating-scale 0-{scale[1]:g}"
            )
    return (float(scale[0]), float(scale[1]))


def _date_orders(files: list[FileValues], given: str | None, notes: list[str]) -> dict[str, str]:
    possible = [
        ({given}, None) if given else dates.possible_orders(file.dates, file.place("date"))
        for file in files
    ]
    certain = set(chain.from_iterable(orders for orders, _ in possible if len(orders) == 1))
    settled = {}
    for file, (orders, example) in zip(files, possible, strict=True):
        orders = orders & certain or orders
        if example and len(orders) > 1:
            raise InputError(
                f"{file.place('date')} does not show whether the day or the month comes first"
                f" ({example}). Give --date-order dmy or --date-order mdy."
            )
        order = settled[file.file] = min(orders)
        if example:
            notes.append(f"{file.file}: dates are read {dates.ORDER_NAMES[order]}")
        unread = [written for written in file.dates if order not in dates.readings(written.cell)]
        in_other_order = [written for written in unread if dates.readings(written.cell)]
        if in_other_order or 0 < len(unread) == len(file.dates):
            cell, _, row = (in_other_order or unread)[0]
            how = f" with the {dates.ORDER_NAMES[order]}" if given else ""
            raise InputError(
                f"{file.file}, row {row}: {cell[:40]!r} is not a date{how}."
                " Check --date-order, or give --date-column for another column or none."
            )
        if unread:
            notes.append(_left_blank(file, unread, "date", "could not be read"))
    return settled


def _n_rows(cells: list[Written]) -> int:
    return sum(written.n_rows for written in cells)


def _left_blank(file: FileValues, cells: list[Written], noun: str, why: str) -> str:
    firsts = ", ".join(f"{cell[:40]!r} in row {row}" for cell, _, row in cells[:3])
    return f"{file.file}: {counted(_n_rows(cells), noun)} left blank ({why}), first {firsts}"
