"""From a record of nested objects, in JSON or XML, to a row's cells."""

from collections.abc import Iterator
from typing import Any

from vitrine.collection.importing import columns, values
from vitrine.collection.importing.readers.linked_data import listed, nodes

MAX_DEPTH = 4
CHICAGO_IMAGE = "https://www.artic.edu/iiif/2/{}/full/843,/0/default.jpg"
# Where fields are listed as pairs: the keys of a pair's name, and of its value.
_PAIRS = {"element_texts": ("element", "text"), "metadata": ("label", "value"), "fields": ("name", "value")}


def cells(entry: dict[str, Any]) -> dict[str, Any]:
    found = dict(_flattened(entry))
    for column, (name_key, value_key) in _PAIRS.items():
        pairs = nodes(found.get(column))
        if pairs and all(name_key in pair for pair in pairs):
            del found[column]
            for pair in pairs:
                name = f"metadata.{values.text(pair[name_key])}"
                found[name] = [*listed(found.get(name)), *listed(pair.get(value_key))]
    if found.get("api_model") == "artworks" and isinstance(found.get("image_id"), str):
        found["image"] = CHICAGO_IMAGE.format(found["image_id"])
    elif "o:id" in found:
        return _omeka_s(found)
    elif any(column.startswith("content.descriptiveNonRepeating") for column in found):
        return _smithsonian(found, entry)
    elif "titleInfo" in entry:
        # In MODS, "name" is a person.
        found = {column: cell for column, cell in found.items() if column.partition(".")[0] != "name"}
        found["creator"] = listed(entry.get("name"))
    elif "principalOrFirstMaker" in found and "dating.presentingDate" not in found:
        # The Rijksmuseum's lists give the date only in a line of the title, the maker and the date.
        _, maker, date = values.text(found.get("longTitle")).rpartition(f"{found['principalOrFirstMaker']}, ")
        found["date"] = date if maker else ""
    return found


def _flattened(entry: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects become dotted columns, unless they stand for the value of a known column."""
    for key, value in entry.items():
        if not isinstance(value, dict) or prefix.count(".") >= MAX_DEPTH or _is_value(prefix + key, value):
            yield prefix + key, value
        else:
            yield from _flattened(value, f"{prefix}{key}.")


def _is_value(column: str, cell: dict[str, Any]) -> bool:
    if not columns.is_known(column):
        return False
    if values.is_translated(cell) or not {"value", "role", "src", "href"}.isdisjoint(cell):
        return True
    return values.meant(cell) is not None and not any(columns.is_known(f"{column}.{key}") for key in cell)


def _omeka_s(found: dict[str, Any]) -> dict[str, Any]:
    """Each of a property's values may be private, and an export made while signed in includes those."""
    for column, cell in list(found.items()):
        if private := [value for value in nodes(cell) if value.get("is_public") is False]:
            found[f"{column} (private)"] = values.text(private)
            found[column] = [value for value in listed(cell) if value not in private]
    return found


def _smithsonian(found: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    """Its fields are lists of texts, each with a label that says what it is."""
    about = next(iter(nodes(entry, "content", "descriptiveNonRepeating")), {})
    media = [each for each in nodes(about, "online_media", "media") if each.get("type", "Images") == "Images"]

    def texts(field: str, *labels: str) -> list[Any]:
        entries = nodes(entry, "content", "freetext", field)
        return [
            each.get("content") for each in entries if not labels or values.text(each.get("label")).lower() in labels
        ]

    own = {
        "id": about.get("record_ID") or entry.get("id"),
        "title": entry.get("title") or about.get("title"),
        "artists": [
            {"name": each.get("content"), "role": each.get("label")}
            for each in nodes(entry, "content", "freetext", "name")
        ],
        "date": texts("date"),
        "accession number": texts("identifier", "accession number", "object number", "id number"),
        "medium": texts("physicalDescription", "medium", "materials"),
        "dimensions": texts("physicalDescription", "dimensions", "measurements"),
        "classification": texts("objectType")[:1],
        "description": texts("notes", "description", "summary", "label"),
        "tags": texts("topic"),
        "credit line": texts("creditLine"),
        "rights": [*texts("objectRights"), *(usage.get("access") for usage in nodes(media, "usage"))],
        "institution": about.get("data_source"),
        "url": about.get("record_link"),
        "images": [each.get("content") for each in media],
    }
    return own | {column: cell for column, cell in found.items() if column.startswith("content.")}
