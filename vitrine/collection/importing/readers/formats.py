"""Choosing what to read in a source, and the reader for each file, by content rather than by name."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.files import PICTURES
from vitrine.collection.importing.readers import delimited, json_records, spreadsheets, xml_records
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import Document, Source
from vitrine.collection.renditions import digest

TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
RECORDS = (".json", ".jsonl", ".ndjson", ".jsonld", ".xml")
CATALOGUE_NAMES = ("catalogue", "catalog", "metadata", "works", "artworks", "objects", "collection")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_MARKS = (b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"SQLite format", b"7z\xbc\xaf", b"Rar!")


def rows(source: Source) -> Iterator[Row]:
    if source.document is None:
        return _folder(source)
    if source.document.suffix in PICTURES:
        return _pictures([source.document.name])
    return _pages(source.document, source)


def _pages(document: Document, source: Source) -> Iterator[Row]:
    """A file, or an address and the pages after it. A server that repeats a page has no more."""
    following = [document.next_page]
    yield from _file(document, source, following)
    contents = {digest(document.path)} if document.is_remote else set()
    addresses = {document.name, ""}
    while (url := next(filter(None, following), "")) not in addresses:
        addresses.add(url)
        with source.linked(url, document.name) as document:
            if (content := digest(document.path)) in contents:
                return
            contents.add(content)
            following = [document.next_page]
            for row in _file(document, source, following):
                row.place = f"page {len(contents)}, {row.place}"
                yield row


def _file(document: Document, source: Source, following: list[str]) -> Iterator[Row]:
    try:
        with document.path.open("rb") as file:
            head = file.read(4096)
        start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if head.startswith(_OTHER_MARKS):
            raise SourceError(f"{document.name} is not a catalogue in CSV, Excel, JSON or XML, nor a ZIP file.")
        if head.startswith(_WORKBOOK_MARKS):
            yield from spreadsheets.read(document, source)
        elif re.match(rb"<[?!\w]", start):
            yield from xml_records.read(document, source, following.append)
        elif re.match(rb"\{|\[\s*[{\[\]]", start) or (start and document.suffix.startswith(".json")):
            yield from json_records.read(document, source, following.append)
        elif start:
            yield from delimited.read(document, source)
    except UnicodeError as error:
        raise SourceError(f"{document.name} can't be read in that encoding: {error}.") from None
    except (PermissionError, FileNotFoundError) as error:
        raise SourceError(f"{document.name} can't be read: {error.strerror}.") from None


def _folder(source: Source) -> Iterator[Row]:
    names = list(source.folder.names())
    tables, records, pictures = (
        [name for name in names if name.lower().endswith(kinds)] for kinds in (TABLES, RECORDS, PICTURES)
    )
    named = [name for name in (*tables, *records) if PurePosixPath(name).stem.lower() in CATALOGUE_NAMES]
    if candidates := _shallowest(named or tables):
        if len(candidates) > 1:
            raise SourceError(
                f"There are several catalogues: {', '.join(candidates[:5])}. Keep one, or name one catalogue.csv."
            )
        yield from _file(Document(candidates[0], source.folder.path(candidates[0])), source, [])
        if len(tables) + len(records) > 1:
            source.note(f"Of the folder's {len(tables) + len(records):,} data files, only {candidates[0]} was read.")
    elif records := _without_sidecars(records, pictures):
        for name in records:
            yield from _one_of_many(name, source)
    else:
        yield from _pictures(pictures)


def _without_sidecars(records: list[str], pictures: list[str]) -> list[str]:
    """Scanners and photo programs leave files such as scan.tif.xml, which describe the file and not the work."""
    described = set(pictures)
    return [name for name in records if name.rpartition(".")[0] not in described]


def _shallowest(names: list[str]) -> list[str]:
    depth = min((name.count("/") for name in names), default=0)
    return [name for name in names if name.count("/") == depth]


def _one_of_many(name: str, source: Source) -> Iterator[Row]:
    try:
        for row in _file(Document(name, source.folder.path(name)), source, []):
            row.place = f"{name}, {row.place}"
            yield row
    except SourceError as error:
        yield Row(name, fault=str(error).rstrip("."))


def _pictures(names: list[str]) -> Iterator[Row]:
    """With no catalogue, each picture is a work. Its name is its title."""
    for name in names:
        path = PurePosixPath(name)
        identifier = str(path.with_suffix(""))
        if len(identifier) > 200:
            identifier = hashlib.sha256(identifier.encode(errors="replace")).hexdigest()[:16]
        title = " ".join(re.sub(r"_|-(?=\D)", " ", path.stem).split())
        yield Row(name, {"id": identifier, "title": title, "folder": "/".join(path.parts[:-1]), "images": [name]})
