"""Artists' names, from the ways that catalogues list people."""

import re
from typing import Any

from vitrine.collection.importing import values

# People whom a catalogue links to a work that they didn't make. Some of them are private.
_OTHER_ROLE = re.compile(
    r"subject|sitter|depicted|owner|donor|lender|vendor|seller|dealer|collector|source|patron|dedicatee|former"
    r"|donated|given|owned|lent by",
    re.I,
)
_BIOGRAPHY = re.compile(r" \([^()]*, [^()]*\d{3}[^()]*\)(?:, [a-z ]+)?$| \([^()]*\), [a-z ]+$")
_ROLE_FIRST = re.compile(r"((?:\w+ ){1,3}by|artist|maker|sitter|subject|donor|owner): (.+)", re.I)
_LINE_OF_BIOGRAPHY = re.compile(r"\n[^\n|;]*\d{4}[^\n|;]*")


def made_it(role: str) -> bool:
    return not _OTHER_ROLE.search(role)


def whole(given_name: Any, surname: Any) -> Any:
    return f"{values.text(given_name)} {values.text(surname)}" if given_name else surname


def artists(cell: Any, roles: Any = None, ids: Any = None) -> tuple[list[str], list[str]]:
    """The makers, and the other people. `roles` and `ids` are the cells that run alongside, where there are any."""
    if isinstance(cell, str) and "\n" in cell:
        cell = _LINE_OF_BIOGRAPHY.sub("", cell)
    entries = values.entries(cell)
    # Commas separate names only when as many ids, also with commas, say so.
    if len(entries) == 1 and isinstance(cell, str) and 0 < values.text(ids).count(", ") == cell.count(", "):
        entries = cell.split(", ")
    listed = values.entries(roles) if roles else []
    makers: list[str] = []
    others: list[str] = []
    for entry, role in zip(entries, listed if len(listed) == len(entries) else [""] * len(entries), strict=True):
        name = " ".join(values.text(entry).split())
        # Cleveland's way to mark people whom a label leaves out.
        is_aside = isinstance(entry, dict) and entry.get("use_in_caption") is False
        if isinstance(entry, dict):
            role = entry.get("role") or entry.get("association") or entry.get("roles")
            if name == entry.get("description"):
                name = name.rpartition(" (")[0] or name
        if labelled := _ROLE_FIRST.fullmatch(name):
            role, name = labelled.groups()
        if name:
            is_maker = made_it(values.text(role)) and not is_aside and not name.isdecimal()
            (makers if is_maker else others).append(_BIOGRAPHY.sub("", name))
    return makers, others
