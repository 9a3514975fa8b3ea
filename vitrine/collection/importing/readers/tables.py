"""What delimited files and spreadsheets share: finding the header, and pairing cells with it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from vitrine.collection.cells import from_cell
from vitrine.collection.importing import columns, values
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.rows import Row

HEADER_WITHIN = 50
MAX_COLUMNS = 2000


class Line(NamedTuple):
    """A row of a table, numbered as a spreadsheet shows it."""

    number: int
    cells: list[str]
    fault: str = ""


def known_names(cells: Sequence[str], options: Options) -> int:
    named = {columns.plain(column) for column in options.mapping} - {""}
    names = {cell for cell in cells[:MAX_COLUMNS] if len(cell) < 200}
    return sum(columns.is_known(name) or columns.plain(name) in named for name in names)


def rows(table: Iterable[Line], base: str, options: Options) -> Iterator[Row]:
    filled = (line for line in table if line.fault or any(map(str.strip, line.cells)))
    first = list(islice(filled, HEADER_WITHIN))
    if not first:
        return
    start = _header_place(first, options)
    header = first[start].cells
    if len(header) > MAX_COLUMNS:
        raise SourceError(f"Row {first[start].number} has {len(header):,} columns; the limit is {MAX_COLUMNS:,}.")
    names = _column_names(header)
    for number, cells, fault in chain(first[start + 1 :], filled):
        if cells == header:
            continue
        row = Row(f"row {number}", dict(zip(names, map(from_cell, cells), strict=False)), base, fault)
        if any(map(str.strip, cells[len(names) :])):
            # Its cells have shifted, and a private one could land in a public field.
            row.fault = f"it has {len(cells)} cells but the header has {len(names)}: is a separator not in quotes?"
            row.cells["(further cells)"] = cells[len(names) :]
        elif len(cells) == 1 and len(names) > 2 and not fault:
            row.fault = f"it has 1 cell but the header has {len(names)}"
        yield row


def _header_place(first: list[Line], options: Options) -> int:
    """The row with the most known names. Failing that, the first that is about as full as the table."""
    scores = [known_names(line.cells, options) for line in first]
    if max(scores) >= 2:
        return scores.index(max(scores))
    widths = [sum(1 for cell in line.cells if cell.strip()) for line in first]
    if scores[0] == widths[0] == 1:
        return 0
    return next(place for place, width in enumerate(widths) if 2 * width > max(widths) or not max(widths))


def _column_names(header: Sequence[str]) -> list[str]:
    """A name that is used again gets a number, so that no column is lost."""
    seen: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(header, 1):
        name = " ".join(values.text(from_cell(cell)).split())[:200] or f"Column {place}"
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] += 1
        names.append(name)
    return names
