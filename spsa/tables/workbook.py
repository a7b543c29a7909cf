"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib

import polars as pl

from spsa.core.errors import InputError
from spsa.tables.grid import find_header, grid_table
from spsa.tables.source import Source
from spsa.tables.table import Table, listed, unique_names

MAX_UNPACKED_BYTES = 1 << 30
# A sheet takes 32 bytes for each cell of its rectangle, however few of them are filled.
MAX_CELLS = 100_000_000
MAX_CELLS_IF_SPARSE = 10_000_000


def read_sheets(source: Source, worksheet: str | None) -> dict[str, pl.DataFrame]:
    """Each sheet's cells as strings. One that is hidden or not asked for has none."""
    import fastexcel

    content = source.whole(MAX_UNPACKED_BYTES, "a workbook")
    try:
        if content.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(content)), source.name)
        book = fastexcel.read_excel(content)
        sheets = dict.fromkeys(book.sheet_names, pl.DataFrame())
        for name in _asked_for(book.sheet_names, worksheet, source.name):
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width and (sheet.visible == "visible" or worksheet not in (None, "all")):
                # Excel writes a carriage return in a cell as this escape.
                sheets[name] = sheet.to_polars().select(pl.all().str.replace_all("_x000D_", ""))
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError(
            f"{source.name} is not a workbook that can be read: it is damaged, protected by a"
            " password, or another kind of file. Unpack a zip archive first."
        ) from None
    return sheets


def open_workbook(source: Source, worksheet: str | None) -> list[Table]:
    frames = read_sheets(source, worksheet)
    sheets = {name: (frame, find_header(frame.head(100).rows())) for name, frame in frames.items()}
    sheets = {name: sheet for name, sheet in sheets.items() if sheet[1].names}
    if not sheets:
        return [Table(source.name)]
    most = max(header.n_known for _, header in sheets.values())
    best = [name for name, (_, header) in sheets.items() if header.n_known == most or worksheet]
    if not worksheet and len({frozenset(sheets[name][1].names) for name in best}) > 1:
        raise InputError(
            f"{source.name} has several sheets that could hold the table: {listed(best)}."
            " Choose with --worksheet NAME, or read them all with --worksheet all."
        )
    others = [name for name in frames if name not in best]
    notes = [f"read the sheet {listed(best)}, not {listed(others)}"] if others else []
    if len(best) == 1:
        return [grid_table(source.name, *sheets[best[0]], notes)]
    tables: list[Table] = []
    for name in best:
        # The sheet's name becomes a column, which is the group unless the table has a better one.
        frame, header = sheets[name]
        header = header._replace(names=unique_names([*header.names, "worksheet"]))
        named = frame.with_columns(worksheet=pl.lit(name))
        tables.append(grid_table(f"{source.name} [{name}]", named, header, [] if tables else notes))
    return tables


def _asked_for(sheets: list[str], worksheet: str | None, name: str) -> list[str]:
    if worksheet is None:
        return sheets
    for key in (lambda _, sheet: sheet.casefold(), lambda i, _: str(i), lambda *_: "all"):
        if found := [s for i, s in enumerate(sheets, 1) if key(i, s) == str(worksheet).casefold()]:
            return found
    raise InputError(f"{name} has no sheet {worksheet!r}; its sheets are {listed(sheets)}.")


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MB."
            " Save it as CSV."
        )
    for entry in archive.infolist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry.filename):
            with archive.open(entry) as sheet:
                places = re.findall(
                    rb'(?:dimension ref="\w+:|c r=")([A-Z]+)(\d+)"', sheet.read(1 << 18)
                )
            letters = max((place[0] for place in places), key=lambda s: (len(s), s), default=b"")
            width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
            height = max((int(place[1]) for place in places), default=0)
            limit = min(max(MAX_CELLS_IF_SPARSE, entry.file_size // 4), MAX_CELLS)
            if width * height > limit:
                raise InputError(
                    f"{name} has a sheet that reaches {letters.decode()}{height}, past the limit of"
                    f" {limit:,} cells. Delete any stray cell out there, or save the table as CSV."
                )
