"""Dates as people write them. Whether the day or the month comes first is a whole column's fact."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.names import fold
from spsa.tables.options import DATE_ORDERS

ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_MONTH_NAMES = """
    january januar jänner janvier enero gennaio janeiro januari stycznia января
    february februar février febrero febbraio fevereiro februari lutego февраля
    march märz mrz mars marzo março maart mrt marts marca марта
    april avril abril aprile kwietnia апреля
    may mai mayo maggio maio mei maj maja мая
    june juni juin junio giugno junho czerwca июня
    july juli juillet julio luglio julho lipca июля
    august août agosto augustus augusti sierpnia августа
    september septembre septiembre settembre setembro września сентября
    october oktober octobre octubre ottobre outubro października октября
    november novembre noviembre novembro listopada ноября
    december dezember décembre diciembre dicembre dezembro grudnia декабря
"""
_MONTHS = {
    name[:length]: month
    for month, line in enumerate(fold(_MONTH_NAMES).strip().splitlines(), 1)
    for name in line.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = (
    r"(?i)T?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\.?)?\s*(Z|GMT|UTC)?\s*([+-]\d\d:?(\d\d)?)?"
)
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def without_times(cells: pl.Expr) -> pl.Expr:
    """Drop the time of day, which leaves few distinct values to parse. Unix times are in UTC."""
    digits = cells.str.extract(r"^(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?$")
    unix = pl.from_epoch(digits.cast(pl.Int64)).dt.date().cast(pl.String)
    compact = cells.str.extract(r"^((?:19|20)\d{6})(?:T?\d{6}Z?|T\d{4})$")
    return pl.coalesce(compact, unix, cells.str.replace(_TIME, " ").str.strip_chars())


def readings(cell: str) -> dict[str, date]:
    """The date under each order that gives one. Empty if the cell is not a date."""
    text = fold(cell) if len(cell) < 100 else ""
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return dict.fromkeys(DATE_ORDERS, _EXCEL_DAY_ZERO + timedelta(int(text[:5])))
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0)?", text)
    numbers = list(compact.groups()) if compact else re.findall(r"\d+", text)
    months = [_MONTHS[word] for word in re.findall(r"[^\W\d_]+", text) if word in _MONTHS]
    if not numbers or len(numbers) > 3 or max(map(len, numbers)) > 4:
        return {}
    year_first, year_last = len(numbers[0]) == 4, len(numbers[-1]) == 4
    if months and len(numbers) < 3:
        year, *day = numbers if year_first else numbers[::-1]
        parts = [year, str(months[-1]), *(day or ["1"])] if day or year_last else []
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


def _date(year: str, month: str, day: str) -> date | None:
    number = int(year) + (len(year) == 2) * (2000 if int(year) < 70 else 1900)
    try:
        return date(number, int(month), int(day)) if 1900 < number < 2200 else None
    except ValueError:
        return None


def possible_orders(cells: Iterable[tuple[str, int]], where: str) -> tuple[set[str], str | None]:
    """The orders that fit every (cell, row), and a cell whose date depends on which is meant."""
    orders, narrowed_by, depends = set(DATE_ORDERS), "", None
    dotted = True
    for cell, row in cells:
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
