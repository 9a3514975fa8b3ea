"""IIIF Presentation 2 and 3. A manifest is a work, and its canvases' images are the work's."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from vitrine.collection.decoding import ACCESS_SIZE
from vitrine.collection.importing import columns, values
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import linked_data
from vitrine.collection.importing.readers.linked_data import Load, kind, listed, nodes, uri
from vitrine.collection.importing.rows import Row
from vitrine.collection.importing.sources import is_url

_MEMBERS = ("items", "collections", "manifests", "members", "first", "next")
# A manifest's own id, images and link come from its structure, whatever its metadata calls things.
_STRUCTURAL = frozenset({"id", "images", "image_service", "thumbnail", "more_images"})


def is_resource(entry: dict[str, Any]) -> bool:
    is_iiif = "iiif.io" in str(entry.get("@context")) or str(entry.get("@type")).startswith("sc:")
    return kind(entry) == "Manifest" or (kind(entry) == "Collection" and is_iiif)


def rows(place: str, resource: dict[str, Any], base: str, load: Load) -> Iterator[Row]:
    waiting: deque[tuple[str, Any, str]] = deque([(place, resource, base)])
    seen = {uri(resource)}
    while waiting:
        place, node, base = waiting.popleft()
        if not (isinstance(node, dict) and any(key in node for key in ("sequences", *_MEMBERS))):
            try:
                node, base = (node, base) if node is resource else load(uri(node), base)
            except SourceError as error:
                yield Row(place, {"id": uri(node)}, fault=str(error).rstrip("."))
                continue
        if not isinstance(node, dict) or kind(node) not in ("Manifest", "Collection"):
            yield Row(place, fault="it is neither a IIIF manifest nor a collection")
        elif kind(node) == "Manifest":
            yield Row(place, _cells(node), base)
        else:
            for member in (member for key in _MEMBERS for member in listed(node.get(key))):
                if uri(member) not in seen:
                    seen.add(uri(member))
                    waiting.append((uri(member), member, base))


def _cells(manifest: dict[str, Any]) -> dict[str, Any]:
    canvases = nodes(manifest, "items") or nodes(nodes(manifest, "sequences")[:1], "canvases")
    cells: dict[str, Any] = {}
    for pair in nodes(manifest, "metadata"):
        label = "; ".join(_texts(pair.get("label"), english=True))
        if columns.recognise([label], {})[label] in _STRUCTURAL and columns.plain(label) != "identifier":
            label += " (metadata)"
        found = [*listed(cells.get(label)), *_texts(pair.get("value"))]
        cells[label] = found[0] if len(found) == 1 else found
    statement = _texts(manifest.get("attribution")) or [
        ": ".join([*_texts(node.get("label"))[:1], " ".join(_texts(node.get("value")))])
        for node in nodes(manifest, "requiredStatement")
    ]
    own = {
        "id": is_url(uri(manifest)) and linked_data.identifier(uri(manifest)),
        "label": _texts(manifest.get("label"))[:1],
        "summary": "\n\n".join(_texts(manifest.get("summary") or manifest.get("description"))),
        # The statement must be shown, and it is where a claim of copyright goes.
        "rights statement": [*statement, *map(uri, listed(manifest.get("rights") or manifest.get("license")))],
        "institution": [name for node in nodes(manifest, "provider") for name in _texts(node.get("label"))],
        "homepage": [uri(page) for page in listed(manifest.get("homepage") or manifest.get("related"))[:1]],
        "created": str(manifest.get("navDate") or "")[:10],
        "images": [address for canvas in canvases for address in _images(canvas)],
    }
    return linked_data.present(own) | {label: cell for label, cell in cells.items() if cell and not own.get(label)}


def _texts(value: Any, english: bool = False) -> list[str]:
    """A version 3 language map, or version 2's strings and tagged values. Either may hold HTML."""
    texts = defaultdict(list)
    for each in listed(value):
        if not isinstance(each, dict):
            texts["none"].append(each)
        elif "@value" in each:
            texts[str(each.get("@language") or "none")].append(each["@value"])
        else:
            texts.update({language: listed(strings) for language, strings in each.items()})
    chosen = (english and texts.get("en")) or values.in_best_language(texts)
    return [words for each in chosen if (words := values.without_html(values.text(each)))]


def _images(canvas: dict[str, Any]) -> Iterator[str]:
    for body in nodes(canvas, "items", "items", "body") or nodes(canvas, "images", "resource"):
        choices = [*nodes(body, "default"), *nodes(body, "item"), *nodes(body, "items")]
        for option in choices or [body]:
            image = next(iter(nodes(option, "source") or nodes(option, "full")), option)
            if kind(image) in ("Image", "None") and (address := _sized(image)):
                yield address


def _sized(image: dict[str, Any]) -> str:
    """Asks an image service for no more than the access copy needs. Level 1 is the first to scale to a width."""
    width, height = image.get("width"), image.get("height")
    if isinstance(width, int) and isinstance(height, int) and max(width, height) > ACCESS_SIZE:
        for service in nodes(image, "service"):
            if any(level in str(service.get("profile")) for level in ("level1", "level2")):
                scaled = max(width * ACCESS_SIZE // max(width, height), 1)
                quality = "native" if "image-api/1" in str(service) or "image/1/" in str(service) else "default"
                return f"{uri(service).rstrip('/')}/full/{scaled},/0/{quality}.jpg"
    return uri(image)
