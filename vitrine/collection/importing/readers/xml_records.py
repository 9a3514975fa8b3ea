"""XML: LIDO, Dublin Core, or any list of records with named fields, on its own or inside an OAI-PMH reply."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from vitrine.collection.importing import columns
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import lido, linked_data, nested, paging
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import Document, Source, is_url

OAI = "{http://www.openarchives.org/OAI/2.0/}"
DUBLIN_CORE = "{http://www.openarchives.org/OAI/2.0/oai_dc/}dc"
# How many tags are looked through to tell which element is a record.
LOOK_AHEAD = 20_000
MAX_DEPTH = 100


def read(document: Document, source: Source, follow: Callable[[str], None]) -> Iterator[Row]:
    number = within = 0
    record_tag = _record_tag(document, source)
    for event, element, parents in _events(document):
        is_record = element.tag == record_tag
        if event == "start":
            within += is_record
            continue
        within -= is_record
        if is_record and not within:
            number += 1
            yield Row(f"record {number}", _cells(element, parents[0] if parents else element), document.base)
        elif element.tag == f"{OAI}resumptionToken" and document.is_remote and (token := lido.text(element)):
            query = {"verb": "ListRecords", "resumptionToken": token}
            follow(paging.with_query(document.name.partition("?")[0], query))
        elif element.tag == f"{OAI}error":
            raise SourceError(f"The OAI-PMH server says: {element.get('code')} {lido.text(element)}")
        # Dropping what has been read keeps memory flat.
        if parents and not within:
            parents[-1].remove(element)


def _events(document: Document) -> Iterator[tuple[str, Element, list[Element]]]:
    """Each start and end of an element, with the elements around it."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    parents: list[Element] = []
    try:
        with document.path.open("rb") as file:
            for event, element in iterparse(file, events=("start", "end")):
                if event == "end":
                    parents.pop()
                yield event, element, parents
                if event == "start":
                    parents.append(element)
                if len(parents) > MAX_DEPTH:
                    raise SourceError(f"{document.name} is nested too deeply.")
    except DefusedXmlException:
        raise SourceError(f"{document.name} defines XML entities, which are not accepted.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise SourceError(f"{document.name} is not well-formed XML: {error}.") from None


def _record_tag(document: Document, source: Source) -> str:
    """A standard's record. Failing that, the element whose children have the most known names."""
    names: dict[str, set[str]] = defaultdict(set)
    mapped = set(map(columns.plain, source.options.mapping))
    for event, element, parents in islice(_events(document), LOOK_AHEAD):
        if element.tag in (*lido.RECORDS, DUBLIN_CORE):
            return element.tag
        if _name(element.tag) == "html":
            raise SourceError(f"{document.name} is a web page, not a catalogue.")
        if event == "start":
            names[element.tag].update(map(_name, element.attrib))
            if parents:
                names[parents[-1].tag].add(_name(element.tag))
    known = {
        tag: sum(columns.is_known(name) or columns.plain(name) in mapped for name in found)
        for tag, found in names.items()
        if not tag.startswith(OAI)
    }
    best = max(known, key=known.__getitem__, default="")
    if known.get(best, 0) < 2 and f"{OAI}OAI-PMH" not in names:
        raise SourceError(f"{document.name} is XML, but holds no LIDO record, nor others with ids and titles.")
    return best


def _cells(record: Element, root: Element) -> dict[str, Any]:
    if record.tag in lido.RECORDS:
        return linked_data.present(lido.cells(record))
    if record.tag == DUBLIN_CORE:
        return linked_data.present(_dublin_core(record))
    if root.tag == "adlibXML":
        # Adlib groups its fields, but each has a name of its own.
        groups = [list(child) if child.find("*[@lang]") is None else [] for child in record]
        record[:] = [field for child, group in zip(record, groups, strict=True) for field in group or [child]]
    return nested.cells(_fields(record))


def _fields(element: Element) -> dict[str, Any]:
    """Attributes and children by name. A child that is repeated is a list."""
    found = defaultdict(list)
    for child in element:
        found[_name(child.tag)].append(_value(child))
    children = {name: each[0] if len(each) == 1 else each for name, each in found.items()}
    return {_name(name): value for name, value in element.attrib.items()} | children


def _value(element: Element) -> Any:
    if not len(element) or (element.text or "").strip():
        return lido.text(element) or (_fields(element) or "")
    # A wrapper around a list, such as <tags><tag>…</tag></tags>.
    if len({child.tag for child in element}) == 1 and columns.is_known(_name(element.tag)):
        return list(map(_value, element))
    return _fields(element)


def _name(tag: str) -> str:
    # Microsoft's programs write a space in a name as _x0020_.
    return tag.rpartition("}")[2].replace("_x0020_", " ")


def _dublin_core(record: Element) -> dict[str, Any]:
    cells = defaultdict(list)
    for element in record:
        cells[f"dc:{_name(element.tag)}"].append(lido.text(element))
    identifiers = cells.pop("dc:identifier", [])
    pictures = [each for each in identifiers if re.search(r"\.(?:jpe?g|png|tiff?|webp|jp2)$", each, re.I)]
    others = [each for each in identifiers if each not in pictures]
    own = {
        "id": linked_data.identifier("".join(others[:1])),
        "url": list(filter(is_url, others))[:1],
        "images": pictures,
    }
    return {**own, **cells}
