"""JSON and JSON Lines: one record, a list, or a list inside an API's envelope."""

import json
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from vitrine.collection.importing import columns, values
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import iiif, linked_art, nested, paging, text
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import Document, Source

# A larger file is streamed.
WHOLE_BYTES = 16 * 1024**2
ENVELOPES = (
    *("data", "works", "artworks", "artObjects", "objects", "items", "orderedItems", "records", "results", "rows"),
    *("hits", "docs", "entries", "@graph", "response", "result", "record", "object", "artObject", "collection"),
    "features",
)


def read(document: Document, source: Source, follow: Callable[[str], None]) -> Iterator[Row]:
    """`follow` is told the address of the next page, if the reply gives one."""
    with text.open_text(document, source) as file:
        if _is_lines(document, file):
            entries = _from_lines(file)
        elif document.path.stat().st_size > WHOLE_BYTES:
            entries = _numbered(_streamed(document, file))
        else:
            whole = _parsed("".join(text.lines(file)), document.name)
            found = _unwrapped(whole)
            if document.is_remote and found:
                follow(paging.next_page(document.name, whole, len(found)))
            entries = _numbered(iter(found))
        for place, entry in entries:
            yield from _rows(place, entry, document, source)


def _rows(place: str, entry: Any, document: Document, source: Source) -> Iterator[Row]:
    def load(reference: str, base: str) -> tuple[Any, str]:
        with source.linked(reference, base) as linked, text.open_text(linked, source) as file:
            return _parsed("".join(text.lines(file)), linked.name), linked.base

    # A record may be wrapped in its id, or in a word such as "artwork".
    if isinstance(entry, dict) and len(entry) == 1 and isinstance(inner := next(iter(entry.values())), dict):
        name = next(iter(entry))
        entry = {"id": name, **inner} if any(map(str.isdigit, name)) else inner
    if isinstance(entry, Row):
        yield entry
    elif not isinstance(entry, dict):
        yield Row(place, {"value": entry}, fault="it is not an object with named fields")
    elif iiif.is_resource(entry):
        yield from iiif.rows(place, entry, document.base, load)
    elif linked_art.is_entity(entry):
        yield from linked_art.rows(place, entry, document.base, load)
    else:
        yield Row(place, nested.cells(entry), document.base)


def _parsed(content: str, name: str) -> Any:
    try:
        # A number with decimals stays text, since 1990.10 is an accession number.
        return json.loads(content, parse_float=str, parse_constant=lambda _: None, strict=False)
    except json.JSONDecodeError as error:
        raise SourceError(f"{name} is not valid JSON: {error.msg}, line {error.lineno} column {error.colno}.") from None
    except (RecursionError, ValueError):
        raise SourceError(f"{name} is nested too deeply, or holds too long a number.") from None


def _is_lines(document: Document, file: TextIO) -> bool:
    start = file.tell()
    head = list(islice(filter(None, (file.readline(WHOLE_BYTES).strip() for _ in range(20))), 2))
    file.seek(start)
    both_objects = len(head) == 2 and head[0][0] == head[1][0] == "{" and head[0][-1] == "}"
    return both_objects or (
        document.suffix in (".jsonl", ".ndjson") and bool(head) and head[0] != "{" != head[0][0] != "["
    )


def _from_lines(file: TextIO) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(text.lines(file), 1):
        if line.strip():
            try:
                yield f"line {number}", _parsed(line, "it")
            except SourceError as error:
                yield "", Row(f"line {number}", {"line": line[:1000]}, fault=str(error).partition(", line")[0])


def _numbered(entries: Iterator[Any]) -> Iterator[tuple[str, Any]]:
    return ((f"record {number}", entry) for number, entry in enumerate(entries, 1))


def _unwrapped(value: Any, depth: int = 0) -> list[Any]:
    if isinstance(value, list):
        return _named(value[0], value[1:]) if value and isinstance(value[0], list) else value
    if not isinstance(value, dict) or depth > 3 or iiif.is_resource(value) or linked_art.is_entity(value):
        return [value]
    # A table as pandas and Datasette write it.
    if isinstance(value.get("columns"), list) and isinstance(rows := value.get("data", value.get("rows")), list):
        return _named(value["columns"], rows)
    fields = set(columns.recognise([key for key, cell in value.items() if isinstance(cell, str | int)], {}).values())
    if "title" in fields and not fields.isdisjoint({"accession_number", "artists", "medium"}):
        return [value]
    for key in ENVELOPES:
        inner = value.get(key)
        if _is_table(inner) or ("title" not in fields and isinstance(inner, dict | list)):
            return _unwrapped(inner, depth + 1)
    if "title" in fields or "id" in fields:
        return [value]
    if len(tables := [inner for inner in value.values() if _is_table(inner)]) == 1:
        return tables[0]
    if all(isinstance(inner, dict) for inner in value.values()):
        # pandas writes a table column by column unless told otherwise, and some programs key records by their ids.
        if sum(map(columns.is_known, value)) > 1:
            keys = dict.fromkeys(key for inner in value.values() for key in inner)
            if all(map(str.isdecimal, keys)):
                return [{column: inner.get(key) for column, inner in value.items()} for key in keys]
            return [value]
        return [{key: inner} if len(value) == 1 else {"id": key, **inner} for key, inner in value.items()]
    return [value]


def _named(header: list[Any], rows: list[Any]) -> list[Any]:
    names = list(map(values.text, header))
    return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows]


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


class _Utf8:
    """ijson reads bytes in UTF-8 only."""

    def __init__(self, file: TextIO) -> None:
        self.file = file

    def read(self, size: int) -> bytes:
        return self.file.read(size).encode(errors="surrogateescape")


def _streamed(document: Document, file: TextIO) -> Iterator[Any]:
    import ijson

    try:
        events = ijson.parse(_Utf8(file))
        for prefix, event, value in events:
            *path, last = prefix.split(".")
            if event == "start_map" and last == "item" and all(key in ENVELOPES for key in path):
                yield from ijson.items(chain([(prefix, event, value)], events), prefix)
                return
    except (ijson.JSONError, UnicodeError) as error:
        raise SourceError(f"{document.name} is not valid JSON: {str(error).splitlines()[0]}") from None
    raise SourceError(f"{document.name} is large, so it must be JSON Lines, a list, or have a list under “data”.")
