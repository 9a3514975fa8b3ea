"""Linked Art, version 1.0 and the drafts before it. Parts of a record are told apart by Getty AAT concepts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from vitrine.collection.importing import names, values
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import linked_data
from vitrine.collection.importing.readers.linked_data import Load, kind, listed, nodes, uri
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import is_url

OBJECTS = ("HumanMadeObject", "ManMadeObject")
PRIMARY_NAME, ACCESSION_NUMBER, WEB_PAGE, ARTWORK = "300404670", "300312355", "300264578", "300133025"
BRIEF_TEXT, ENGLISH = "300418049", "300388277"
STATEMENTS = {
    **dict.fromkeys(("300435416", "300080091", "300411780"), "description"),
    **dict.fromkeys(("300435429", "300010358"), "medium"),
    **dict.fromkeys(("300435430", "300266036"), "dimensions"),
    **dict.fromkeys(("300435418", "300026687"), "credit line"),
    **dict.fromkeys(("300435434", "300055547"), "rights"),
    "300055768": "culture",
}


def is_entity(entry: dict[str, Any]) -> bool:
    is_listing = "orderedItems" in entry or "@graph" in entry
    return kind(entry) in OBJECTS or ("linked.art" in str(entry.get("@context")) and not is_listing)


def rows(place: str, entity: dict[str, Any], base: str, load: Load) -> Iterator[Row]:
    """People, places and sets have records too, and yield nothing. A search's results are only references."""
    if kind(entity) not in OBJECTS:
        return
    if entity.keys() <= {"id", "type", "_label"} and is_url(base):
        try:
            loaded, base = load(uri(entity), base)
        except SourceError as error:
            yield Row(place, entity, fault=str(error).rstrip("."))
            return
        entity = next(iter(nodes(loaded)), entity)
    yield Row(place, _cells(entity), base)


def _cells(entity: dict[str, Any]) -> dict[str, Any]:
    productions = [*nodes(entity, "produced_by"), *nodes(entity, "produced_by", "part")]
    makers = [part for part in productions if names.made_it(" ".join(_labels(part, "classified_as")))]
    timespan = next(iter(nodes(productions, "timespan")), {})
    visuals = nodes(entity, "shows")
    numbers = [node for node in nodes(entity, "identified_by") if ACCESSION_NUMBER in _concepts(node)]
    pages = [*nodes(entity, "subject_of", "digitally_carried_by"), *nodes(entity, "subject_of")]
    statements = _statements(entity)
    cells = {
        "id": linked_data.identifier(uri(entity)),
        "accession number": [_content(node) for node in numbers[:1]],
        "title": _name(entity),
        "artists": _labels(makers, "carried_out_by"),
        "date": _name(timespan),
        "year from": timespan.get("begin_of_the_begin"),
        "year to": _last_moment(timespan),
        "classification": [_name(node) for node in nodes(entity, "classified_as") if ARTWORK not in uri(node)][:1],
        "tags": [
            label
            for key in ("represents", "represents_instance_of_type", "about", "depicts")
            for label in _labels([entity, *visuals], key)
        ],
        "medium": _labels(entity, "made_of"),
        "institution": _labels(entity, "current_owner"),
        "license": [
            uri(node) for node in nodes([entity, *visuals], "subject_to", "classified_as") if _is_licence(node)
        ],
        "url": [_link(page) for page in pages if WEB_PAGE in _concepts(page) and _link(page)][:1],
        "images": [link for node in nodes(entity, "representation") for link in _image_links(node)],
    }
    # An owner may be a private person.
    if not any(kind(owner) == "Group" for owner in nodes(entity, "current_owner")):
        cells["owner"] = cells.pop("institution")
    return linked_data.present(cells | statements)


def _statements(entity: dict[str, Any]) -> dict[str, str]:
    """Statements of other kinds, such as provenance, are kept under their own names, which are private."""
    found = defaultdict(list)
    for node in nodes(entity, "referred_to_by"):
        column = next((STATEMENTS[concept] for concept in _concepts(node) if concept in STATEMENTS), None)
        kinds = [_name(each) for each in nodes(node, "classified_as") if BRIEF_TEXT not in uri(each)]
        found[column or f"Statement: {next(filter(None, kinds), 'other')}"].append(node)
    return {column: "\n".join(_in_best_language(statements)) for column, statements in found.items()}


def _concepts(node: dict[str, Any]) -> list[str]:
    return [uri(concept).replace(":", "/").rpartition("/")[2] for concept in listed(node.get("classified_as"))]


def _content(node: dict[str, Any]) -> str:
    return values.text(node.get("content", node.get("value")))


def _in_best_language(texts: list[dict[str, Any]]) -> list[str]:
    by_language = defaultdict(list)
    for node in texts:
        language = next(iter(nodes(node, "language")), {})
        by_language["en" if ENGLISH in uri(language) else str(language.get("notation") or uri(language))].append(
            _content(node)
        )
    return values.in_best_language({language: list(filter(None, found)) for language, found in by_language.items()})


def _name(node: dict[str, Any]) -> str:
    given = [name for name in nodes(node, "identified_by") if kind(name) == "Name"]
    primary = [name for name in given if PRIMARY_NAME in _concepts(name)]
    return next(iter(_in_best_language(primary or given)), "") or values.text(node.get("_label") or node.get("label"))


def _labels(parent: Any, key: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_name, nodes(parent, key)))))


def _last_moment(timespan: dict[str, Any]) -> Any:
    """Some publishers end 1890 at the first instant of 1891."""
    end = timespan.get("end_of_the_end")
    year, _, rest = str(end).rpartition("-01-01T00:00:00")
    is_later = year.isdecimal() and rest in ("", "Z") and not str(timespan.get("begin_of_the_begin")).startswith(year)
    return int(year) - 1 if is_later else end


def _is_licence(node: dict[str, Any]) -> bool:
    return "creativecommons.org" in uri(node) or "rightsstatements.org" in uri(node)


def _link(node: dict[str, Any]) -> str:
    return uri(next(iter(nodes(node, "access_point")), node))


def _image_links(visual: dict[str, Any]) -> list[str]:
    """Version 1.0 gives a digital object's access point. The drafts gave the image's address as the item's id."""
    digital = nodes(visual, "digitally_shown_by")
    services = nodes(digital, "digitally_available_via", "access_point")
    links = [uri(point) for point in nodes(digital, "access_point")] if digital else [uri(visual)]
    links = links or [f"{uri(point).removesuffix('/info.json')}/full/max/0/default.jpg" for point in services]
    return list(filter(None, links))[:1]
