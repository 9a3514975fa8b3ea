"""What the readers of IIIF, Linked Art and LIDO share."""

import re
from collections.abc import Callable
from typing import Any

from vitrine.collection.importing.sources import is_url

# Given a reference and the base that it is relative to, returns the JSON there and its own base.
Load = Callable[[str, str], tuple[Any, str]]


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def nodes(parent: Any, *path: str) -> list[dict[str, Any]]:
    """The objects at the end of a path of keys. JSON-LD may give any step as one object or as a list."""
    found = [node for node in listed(parent) if isinstance(node, dict)]
    return nodes([child for node in found for child in listed(node.get(path[0]))], *path[1:]) if path else found


def uri(node: Any) -> str:
    return str(node.get("id") or node.get("@id") or "") if isinstance(node, dict) else str(node or "")


def kind(node: dict[str, Any]) -> str:
    return str(node.get("type") or node.get("@type")).rpartition(":")[2]


def identifier(address: str) -> str:
    """A record's URI, as an id that sits well in another address."""
    bare = re.sub(r"^https?://(?:www\.)?|/manifest(?:\.json)?$|\.json$", "", address) if is_url(address) else address
    return re.sub(r"[^\w.]+", "-", bare).strip("-")[-200:]


def present(cells: dict[str, Any]) -> dict[str, Any]:
    """These formats leave out what they don't know, which is not the same as an empty cell."""
    return {column: cell for column, cell in cells.items() if cell}
