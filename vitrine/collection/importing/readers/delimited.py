"""CSV and TSV, as spreadsheets and people write them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, count, islice

from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.readers import tables, text
from vitrine.collection.importing.readers.tables import Line
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import Document, Source

SEPARATORS = ",\t;|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
MAX_CELL = 1_000_000


def read(document: Document, source: Source) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL)
    with text.open_text(document, source) as file:
        lines = text.lines(file)
        head = list(islice(lines, 2 * tables.HEADER_WITHIN))
        # Excel takes a first line such as "sep=;" as the file's separator.
        declared = re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.I) if head else None
        if declared:
            del head[0]
        given = source.options.separator or (declared[1] if declared else "")
        separator = SEPARATOR_NAMES.get(given.lower(), given) or _likeliest(head, source.options)
        if len(separator) != 1 or separator in '"\r\n ':
            raise SourceError(f"The separator must be one character, or “tab”, not “{separator}”.")
        yield from tables.rows(_table(chain(head, lines), separator), document.base, source.options)


def _likeliest(head: list[str], options: Options) -> str:
    """The separator that reveals the most known column names, and then the most cells that every line has."""

    def score(separator: str) -> tuple[int, int]:
        table = [line.cells for line in _table(iter(head), separator) if line.cells] or [[]]
        known = max(tables.known_names(cells, options) for cells in table)
        return known, sorted(map(len, table))[(len(table) - 1) // 2] if known != 1 else len(table[0])

    return max(SEPARATORS, key=score)


def _table(lines: Iterator[str], separator: str) -> Iterator[Line]:
    """A quote that never closes costs its own row only: the lines that it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str | None:
        line = again.popleft() if again else next(lines, None)
        if line is not None:
            taken.append(line)
        return line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(iter(next_line, None), delimiter=separator, skipinitialspace=True, strict=True)

    reader = new_reader()
    for number in count(1):
        taken.clear()
        try:
            yield Line(number, next(reader))
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            yield _loosely(number, taken[0].rstrip("\r\n"), separator)
            reader = new_reader()


def _loosely(number: int, line: str, separator: str) -> Line:
    """Reads one line whose quotes break the rules, such as: 7,"The Kiss" (study),1901."""
    if len(line) > MAX_CELL:
        return Line(number, [line[:1000]], f"a cell is longer than {MAX_CELL:,} characters")
    if separator != "\t" and line.count('"') % 2:
        return Line(number, line.split(separator), "a quotation mark opens a cell and is never closed")
    mark = re.escape(separator)
    cells = re.findall(rf' *(?:"((?:[^"]|"")*+)" *|("[^"\t]*"[^{mark}]*|[^{mark}]*)){mark}', line + separator)
    return Line(number, [quoted.replace('""', '"') or bare for quoted, bare in cells])
