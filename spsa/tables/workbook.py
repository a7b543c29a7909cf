"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib

import fastexcel
import polars as pl

from spsa.core.errors import InputError
from spsa.tables.grid import find_header, grid_table
from spsa.tables.source import Source
from spsa.tables.table import Table

MAX_UNPACKED_BYTES = 1 << 30
MAX_CELLS = 100_000_000


def open_workbook(source: Source, worksheet: str | None) -> list[Table]:
    content = source.whole(MAX_UNPACKED_BYTES, "a workbook")
    try:
        if content.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(content)), source.name)
        book = fastexcel.read_excel(content)
        sheets = {}
        for name in _asked_for(book.sheet_names, worksheet, source.name):
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width and (sheet.visible == "visible" or worksheet not in (None, "all")):
                # Excel writes a carriage return in a cell as this escape.
                frame = sheet.to_polars().select(pl.all().str.replace_all("_x000D_", ""))
                sheets[name] = frame, find_header(frame.head(100).rows())
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError(
            f"{source.name} is not a workbook that can be read: it is damaged, protected by a"
            " password, or another kind of file. Unpack a zip archive first."
        ) from None
    sheets = {name: sheet for name, sheet in sheets.items() if sheet[1].names}
    if not sheets:
        return [Table(source.name, pl.DataFrame(), [])]
    if worksheet is not None and len(sheets) > 1:
        return [grid_table(f"{source.name} [{name}]", *sheet) for name, sheet in sheets.items()]
    most = max(header.n_known for _, header in sheets.values())
    best = [name for name, (_, header) in sheets.items() if header.n_known == most]
    if len(best) > 1:
        raise InputError(
            f"{source.name} has several sheets that could hold the table: {_listed(best)}."
            " Choose with --worksheet NAME, or read them all with --worksheet all."
        )
    others = [name for name in book.sheet_names if name != best[0]]
    notes = [f"read the sheet {best[0]!r}, not {_listed(others)}"] if others else []
    return [grid_table(source.name, *sheets[best[0]], notes)]


def _asked_for(sheets: list[str], worksheet: str | None, name: str) -> list[str]:
    if worksheet is None:
        return sheets
    for key in (lambda _, sheet: sheet.casefold(), lambda i, _: str(i), lambda *_: "all"):
        if found := [s for i, s in enumerate(sheets, 1) if key(i, s) == str(worksheet).casefold()]:
            return found
    raise InputError(f"{name} has no sheet {worksheet!r}; its sheets are {_listed(sheets)}.")


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MB."
            " Save it as CSV."
        )
    # The whole rectangle is allocated, however few of its cells are filled.
    for entry in archive.namelist():
        if entry.startswith("xl/worksheets/") and entry.endswith(".xml"):
            with archive.open(entry) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            if corner:
                width = sum((c - 64) * 26**place for place, c in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > MAX_CELLS:
                    raise InputError(
                        f"{name} has a sheet that reaches {corner[1].decode()}{int(corner[2])},"
                        f" past the limit of {MAX_CELLS:,} cells. Save the table as CSV."
                    )


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))
