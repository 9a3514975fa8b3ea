"""Excel and OpenDocument workbooks."""

import datetime
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from vitrine.collection.importing import columns
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.files import check_archive
from vitrine.collection.importing.readers import tables
from vitrine.collection.importing.readers.tables import Line
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import Document, Source

# A sheet is read whole, unlike the other formats.
MAX_BYTES = 100 * 1024**2


class _Fraction(str):
    """The text of a cell that the workbook stores as a number with decimals."""


def read(document: Document, source: Source) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    if document.path.stat().st_size > MAX_BYTES:
        raise SourceError(f"{document.name} is over the limit of {MAX_BYTES // 1024**2} MB for a workbook. Use CSV.")
    if zipfile.is_zipfile(document.path):
        with zipfile.ZipFile(document.path) as archive:
            check_archive(archive)
    try:
        with document.path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        name = _chosen(workbook, source)
        for row in tables.rows(_table(workbook, name), document.base, source.options):
            _note_fractions(row, source)
            yield row
    except CalamineError as error:
        raise SourceError(f"{document.name} can't be read as a workbook: {error}") from None


def _chosen(workbook: Any, source: Source) -> str:
    """The sheet asked for, or else the first whose header is known best among the first to look like a catalogue."""
    names, wanted = workbook.sheet_names, source.options.sheet
    if wanted:
        if chosen := next((name for name in names if name.casefold() == wanted.casefold()), None):
            return chosen
        raise SourceError(f"There is no sheet “{wanted}”. The workbook has: {', '.join(names)}.")
    if len(names) == 1:
        return names[0]

    def likeness(name: str) -> int:
        head = islice(_table(workbook, name), tables.HEADER_WITHIN)
        return min(max((tables.known_names(line.cells, source.options) for line in head), default=-1), 4)

    chosen = max(names, key=likeness)
    others = ", ".join(name for name in names if name != chosen)
    source.note(f"The sheet “{chosen}” was read, and not: {others}. To read another, name it (--sheet).")
    return chosen


def _table(workbook: Any, name: str) -> Iterator[Line]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    for number, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        yield Line(number, [_text(cell) for cell in cells])


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else _Fraction(f"{cell:.15g}")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def _note_fractions(row: Row, source: Source) -> None:
    for column, cell in row.cells.items():
        if isinstance(cell, _Fraction) and columns.recognise([column], {})[column] in ("id", "accession_number"):
            source.note(
                f"The workbook stores some of “{column}” as numbers, which drop final zeros (1990.10 becomes 1990.1)."
                " Format that column as text if any are wrong."
            )
