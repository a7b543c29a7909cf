"""results.xlsx: the findings as sheets."""

import io

import polars as pl
import xlsxwriter

from spsa.core.classes import CLASSES

_SHARES = {"share", "rate", "others_rate", "rate_before", "rate_after", *CLASSES}
_WIDEST_COLUMN = 60  # characters
# Users' text stays text: nothing is turned into a formula or a link.
_OPTIONS = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}


def workbook_bytes(sheets: dict[str, pl.DataFrame]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, _OPTIONS) as book:
        for name, frame in sheets.items():
            _add_sheet(book, name, frame)
    return content.getvalue()


def _add_sheet(book: xlsxwriter.Workbook, name: str, frame: pl.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, frame.height, frame.width - 1)
    for place, column in enumerate(frame):
        is_text = column.dtype == pl.String
        longest = max(map(len, [column.name, *(column.drop_nulls() if is_text else [])]))
        style = book.add_format({"num_format": _number_format(column)})
        sheet.set_column(place, place, min(max(longest + 4, 12), _WIDEST_COLUMN), style)
        # `write` would take "{=...}" for a formula whatever the options say.
        write = sheet.write_string if is_text else sheet.write
        for row, value in enumerate(column, 1):
            if value is not None:
                write(row, place, value, style)


def _number_format(column: pl.Series) -> str:
    if column.name in _SHARES:
        return "0.0%"
    formats = {pl.String: "@", pl.Date: "yyyy-mm-dd", pl.Float64: "0.00"}
    return formats.get(column.dtype.base_type(), "General")
