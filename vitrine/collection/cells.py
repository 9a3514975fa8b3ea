"""How Vitrine writes a value into a spreadsheet's cell, and reads it back."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

# A spreadsheet runs a cell that starts like this. A leading apostrophe makes it text.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
# Without it, Excel reads UTF-8 as the local code page.
BYTE_ORDER_MARK = "\ufeff"


def to_cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, list) and all(isinstance(item, str) and not re.search(r"[|;\n\[]", item) for item in value):
        value = "|".join(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "'" + text if _FORMULA.match(text) else text


def from_cell(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text


def csv_text(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """A line for each row, with no cell that a spreadsheet would run."""
    for row in rows:
        line = io.StringIO()
        # Everything is quoted, so that a spreadsheet that splits at semicolons finds no new cell inside one.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(to_cell, row))
        yield line.getvalue()
