"""Dates as people write them. Whether the day or the month comes first is a whole column's fact."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, lru_cache

import polars as pl

from spsa.core.errors import InputError
from spsa.languages.pack import load_pack, pack_codes
from spsa.tables.names import fold, letters_of
from spsa.tables.options import DATE_ORDERS

ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_TIME = (
    r"(?i)T?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\.?)?\s*(Z|GMT|UTC)?\s*([+-]\d\d:?(\d\d)?)?"
)
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_BUDDHIST_ERA = 543  # Thai years are this far ahead.


def without_times(cells: pl.Series) -> pl.Series:
    """Drop the time of day, which leaves few distinct values to parse. Unix times are in UTC."""
    if cells.str.contains(r"^([0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.+Z-]*)?)?$").all():
        return cells.str.head(10)
    digits = cells.str.extract(r"^([0-9]{9,10})(?:\d{3}){0,3}(?:\.\d+)?$")
    unix = pl.from_epoch(digits.cast(pl.Int64)).dt.date().cast(pl.String)
    compact = cells.str.extract(r"^((?:19|20)\d{6})(?:T?\d{6}Z?|T\d{4})$")
    return compact.fill_null(unix).fill_null(cells.str.replace(_TIME, " ").str.strip_chars())


@lru_cache(1 << 15)
def readings(cell: str) -> dict[str, date]:
    """The date under each order that gives one. Empty if the cell is not a date."""
    with suppress(ValueError):
        if 1900 < (iso := date.fromisoformat(cell.removesuffix(".0"))).year < 2200:
            return dict.fromkeys(DATE_ORDERS, iso)
    text = fold(cell) if len(cell) < 100 else ""
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return dict.fromkeys(DATE_ORDERS, _EXCEL_DAY_ZERO + timedelta(int(text[:5])))
    numbers, month = _numbers_and_month(re.findall(r"\d+|[^\s\d!-@·،]+", text))
    if not numbers or len(numbers) > 3 or max(map(len, numbers)) > 4:
        return {}
    year_first, year_last = len(numbers[0]) == 4, len(numbers[-1]) == 4
    if month and len(numbers) < 3:
        year, *day = numbers if year_first else numbers[::-1]
        parts = [year, str(month), *(day or ["1"])] if day or year_last else []
    elif (
        len(numbers) == 2
        and year_first != year_last
        and not re.search("[a-z]|^\\d+[.,]\\d+$", text)
    ):
        parts = [*(numbers if year_first else numbers[::-1]), "1"]
    elif len(numbers) == 3 and not year_first:
        found = {order: _date(*(numbers[order.index(p)] for p in "ymd")) for order in DATE_ORDERS}
        return {order: day for order, day in found.items() if day}
    else:
        parts = numbers
    day_read = _date(*parts) if len(parts) == 3 else None
    return dict.fromkeys(DATE_ORDERS, day_read) if day_read else {}


def _numbers_and_month(words: list[str]) -> tuple[list[str], int | None]:
    """The numbers that may be part of a date, and the month that its longest such word names."""
    phrases = [
        (letters_of("".join(words[i : i + n])), i)
        for i, word in enumerate(words)
        for n in (1, 2)
        if not word.isdecimal()
    ]
    named = [(len(phrase), i, _months()[phrase]) for phrase, i in phrases if phrase in _months()]
    _, place, month = max(named, default=(0, 0, None))
    # In "2 nights in May 2023" the 2 counts the word after it, and is no day.
    counts = [
        i for i in range(place - 1) if len(words[i]) < 3 and len(letters_of(words[i + 1])) > 2
    ]
    return [word for i, word in enumerate(words) if word.isdecimal() and i not in counts], month


@cache
def _months() -> dict[str, int]:
    return {
        letters_of(name): month
        for code in pack_codes()
        for month, spellings in enumerate(load_pack(code).months, 1)
        for name in spellings
        if not re.search(r"\d", name)
    }


def _date(year: str, month: str, day: str) -> date | None:
    number = int(year) + (len(year) == 2) * (2000 if int(year) < 70 else 1900)
    number -= _BUDDHIST_ERA * (2500 < number < 2700)
    try:
        return date(number, int(month), int(day)) if 1900 < number < 2200 else None
    except ValueError:
        return None


def possible_orders(
    cells: Iterable[tuple[str, int, int]], where: str
) -> tuple[set[str], str | None]:
    """The orders that fit every cell, and a cell whose date depends on which is meant."""
    orders, narrowed_by, depends = set(DATE_ORDERS), "", None
    dotted = True
    for cell, _, row in cells:
        found = readings(cell)
        if not found or (len(found) == 3 and len(set(found.values())) == 1):
            continue
        if not orders & set(found):
            raise InputError(
                f"{where} mixes day and month orders: {narrowed_by}, but {cell!r} in row {row}."
                " Make them agree, or give --date-column none."
            )
        if not orders <= set(found):
            orders, narrowed_by = orders & set(found), f"{cell!r} in row {row}"
        if "dmy" in found and found.get("mdy", found["dmy"]) != found["dmy"]:
            depends = depends or f"{cell!r} in row {row}"
        dotted = dotted and bool(re.search(r"\d\. ?\d+\. ?\d", cell))
    if narrowed_by and dotted and "dmy" in orders:
        return {"dmy"}, depends  # No country writes the month first with points.
    return orders - {"ymd"} or orders, depends
