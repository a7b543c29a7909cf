"""What ratings and dates mean, settled once from the distinct values of whole files."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import polars as pl

from spsa.core.errors import InputError
from spsa.core.phrasing import counted
from spsa.core.scales import Rating, Scale, infer_scale, on_scale, scale_text
from spsa.tables import dates
from spsa.tables.columns import Columns
from spsa.tables.options import ReadOptions
from spsa.tables.ratings import is_blank, parse_rating, scale_in_name

# With fewer ratings than this, a file says too little about its own scale to contradict others.
_TELLING = 20


class Seen(NamedTuple):
    n_rows: int
    first_row: int


class Survey(NamedTuple):
    """The distinct ratings and dates of a partition, as written."""

    file: str
    columns: Columns
    ratings: dict[str, Seen]
    dates: dict[str, Seen]

    def place(self, role: str) -> str:
        return f"The column {getattr(self.columns, role)!r} of {self.file}"


@dataclass(frozen=True)
class Conventions:
    """One file's scale and date order, and the scale that all files are brought to."""

    file_scale: Scale | None = None
    scale: Scale | None = None
    date_order: str = "dmy"

    def apply(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Turn the written ratings and dates of a batch into values, each distinct one once."""
        for role, parse, dtype in (
            ("rating", self.rating, pl.Float64),
            ("date", self.day, pl.Date),
        ):
            if role in batch.columns:
                cells = batch[role].unique()
                values = pl.Series([parse(cell) for cell in cells], dtype=dtype)
                parsed = pl.col(role).replace_strict(cells, values, return_dtype=dtype)
                batch = batch.with_columns(parsed.cast(dtype))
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


def survey(file: str, columns: Columns, batches: Iterable[pl.DataFrame]) -> Survey:
    found = Survey(file, columns, {}, {})
    for batch in batches:
        for role, seen in (("rating", found.ratings), ("date", found.dates)):
            if role in batch.columns:
                used = batch.lazy().filter(pl.col("skipped").is_null())
                counts = used.group_by(role).agg(pl.len(), pl.min("row")).sort("row").collect()
                _add(seen, ((c, Seen(n, row)) for c, n, row in counts.rows() if not is_blank(c)))
    return found


def _add(seen: dict[str, Seen], more: Iterable[tuple[str, Seen]]) -> None:
    for cell, (n_rows, first_row) in more:
        before = seen.get(cell, Seen(0, first_row))
        seen[cell] = Seen(before.n_rows + n_rows, before.first_row)


def settle(
    surveys: Sequence[Survey], choices: ReadOptions
) -> tuple[dict[str, Conventions], list[str]]:
    """The conventions of each file, and what the user should know about them."""
    files: dict[str, Survey] = {}
    for part in surveys:
        whole = files.setdefault(part.file, Survey(part.file, part.columns, {}, {}))
        _add(whole.ratings, part.ratings.items())
        _add(whole.dates, part.dates.items())
    notes: list[str] = []
    scales: dict[str, Scale | None] = {}
    orders: dict[str, str] = {}
    common = None
    for alike in _by_exporter(files.values(), "rating"):
        scale = _scale(alike, choices.rating_scale, notes)
        scales |= dict.fromkeys((file.file for file in alike), scale)
        common = common or scale
        if scale and common and scale != common:
            notes.append(
                f"{alike[0].file}: ratings of {scale_text(scale)} are converted to"
                f" {scale_text(common)}"
            )
    for alike in _by_exporter(files.values(), "date"):
        orders |= _date_orders(alike, choices.date_order, notes)
    return {file: Conventions(scales[file], common, orders[file]) for file in files}, notes


def _by_exporter(files: Iterable[Survey], role: str) -> Iterable[list[Survey]]:
    """Files that name the text and `role` alike have one origin, so they speak for each other."""
    kinds: dict[object, list[Survey]] = {}
    for file in files:
        kinds.setdefault((file.columns.text, getattr(file.columns, role)), []).append(file)
    return kinds.values()


def _scale(files: list[Survey], given: Scale | None, notes: list[str]) -> Scale | None:
    counts = [_rating_counts(file) for file in files]
    given = given or scale_in_name(files[0].columns.rating or "")
    scale = given or infer_scale(sum(counts, Counter()), files[0].place("rating"))
    if scale is None:
        return None
    for file, own in zip(files, counts, strict=True):
        bare = {rating.value for rating in own if rating.out_of is None}
        if not given and scale[1] > 7 and own.total() >= _TELLING and max(bare, default=0) == 5:
            raise InputError(
                f"{file.place('rating')} stops at 5, but other files go up to {scale[1]:g}. If they"
                " share a scale, give --rating-scale; if not, give the columns different names."
            )
        zeros = 0
        for cell, seen in file.ratings.items():
            rating = parse_rating(cell)
            assert rating is not None
            if rating.value == 0 and scale[0] > 0:
                zeros += seen.n_rows
            elif not scale[0] <= on_scale(rating, scale) <= scale[1]:
                raise InputError(
                    f"{file.file}, row {seen.first_row}: the rating {cell!r} is outside the scale"
                    f" of {scale_text(scale)}. Correct it, or give the right --rating-scale."
                )
        if zeros:
            notes.append(
                f"{file.file}: a rating of 0 is taken as no rating ({counted(zeros, 'row')});"
                f" if it is the worst rating, give --rating-scale 0-{scale[1]:g}"
            )
    return (float(scale[0]), float(scale[1]))


def _rating_counts(file: Survey) -> Counter[Rating]:
    counts: Counter[Rating] = Counter()
    for cell, seen in file.ratings.items():
        rating = parse_rating(cell)
        if rating is None:
            raise InputError(
                f"{file.file}, row {seen.first_row}: {cell[:40]!r} in the column"
                f" {file.columns.rating!r} is not a rating. Correct or clear it, or give"
                " --rating-column for another column or none."
            )
        counts[rating] += seen.n_rows
    return counts


def _date_orders(files: list[Survey], given: str | None, notes: list[str]) -> dict[str, str]:
    possible = [
        ({given}, None)
        if given
        else dates.possible_orders(
            ((cell, seen.first_row) for cell, seen in file.dates.items()), file.place("date")
        )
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
        unread = [(c, seen) for c, seen in file.dates.items() if order not in dates.readings(c)]
        if not unread:
            continue
        cell, seen = unread[0]
        if len(unread) == len(file.dates) or any(dates.readings(cell) for cell, _ in unread):
            cell, seen = max(unread, key=lambda item: bool(dates.readings(item[0])))
            how = f" with the {dates.ORDER_NAMES[order]}" if given else ""
            raise InputError(
                f"{file.file}, row {seen.first_row}: {cell[:40]!r} is not a date{how}."
                " Check --date-order, or give --date-column for another column or none."
            )
        notes.append(
            f"{file.file}: {counted(sum(seen.n_rows for _, seen in unread), 'date')} could not be"
            f" read and left blank, first {cell[:40]!r} in row {seen.first_row}"
        )
    return settled
