from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Row:
    """What every reader yields: one entry of a source, as columns and cells. Cells are text or JSON values."""

    place: str
    cells: dict[str, Any] = field(default_factory=dict)
    # The folder or address that relative image paths start from.
    base: str = ""
    # Why the entry couldn't be read, if it couldn't.
    fault: str = ""


@dataclass(slots=True)
class Record:
    """A row in the collection's terms. `values` holds only the fields that the source has."""

    place: str
    identifier: str = ""
    key: str = ""
    parent: str = ""
    base: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    has_only_thumbnail: bool = False


class Rejected(Exception):
    """A row that can't become a work. The message says why."""

    def __init__(self, reason: str, identifier: str = "") -> None:
        super().__init__(reason)
        self.identifier = identifier
