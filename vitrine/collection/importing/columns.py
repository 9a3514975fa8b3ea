"""Recognising columns by the names that collection systems and museums give them."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from anyascii import anyascii
from django.utils.translation import gettext_lazy as _

from vitrine.collection.importing.column_names import FIELDS, NOT_BESIDE, ONLY_BESIDE

EXTRA = "extra"
IGNORE = "ignore"
# Vitrine's own exports name the unrecognised columns like this.
EXTRA_PREFIX = "extra."

CHOICES = [
    (EXTRA, _("Keep for staff only")),
    *((field, label) for field, (label, _names) in FIELDS.items()),
    (IGNORE, _("Do not import")),
]

# These take every column that has one of their names. The others take the most trusted name present.
_GREEDY = {"description", "tags", "rights", "copyright", "public_domain", "in_copyright", "published", "private"}
# These may be spread over numbered columns, such as "Artist 1" and "Artist 2".
_REPEATED = {"artists", "tags", "images"}

# Vocabularies, and the objects that APIs wrap a record's fields in.
_PREFIX = re.compile(
    r"^(?:(?:dc|dcterms|edm|dublin ?core|item type metadata|schema|ca_objects)[:._]"
    r"|(?:fields|_source|attributes|properties|metadata|sourceresource)[:._])+"
    r"|^(?:dcterms|dc|edm)(?=title|creator|date|description|subject|rights|isshown)"
)
# Only remarks known to be harmless are dropped: "Description (internal)" is not the description.
_REMARK = re.compile(
    r"[(\[](?:s|en|en_us|eng|english|linguistic object|display|text|required|optional|y/n|yes/no)[)\]]|[@._]en$"
)


@lru_cache(maxsize=4096)
def plain(column: str) -> str:
    """A column's name without case, accents, punctuation or a vocabulary's prefix."""
    name = _REMARK.sub("", _PREFIX.sub("", anyascii(re.sub("[°º№]", "", column)).casefold().strip()))
    return re.sub(r"[^a-z0-9]", "", name.replace("&", "and").replace("#", "number").replace("@", "at"))


_NAMES = {field: list(map(plain, names.split())) for field, (_label, names) in FIELDS.items()}
# Where no column has one of these fields' names, one that has it with `_FILLERS` added will do.
_LOOSE = {
    name: field
    for field in ("title", "artists", "date", "medium", "dimensions", "tags", "images", "classification")
    for name in _NAMES[field]
    if name not in {"name", "label", "people", "production", *ONLY_BESIDE, *NOT_BESIDE}
}
_FILLERS = {"object", "artwork", "work", "item", "of", "the", "primary", "main", "display", "full"}
_KNOWN = frozenset(name for names in _NAMES.values() for name in names) - ONLY_BESIDE.keys()


@lru_cache(maxsize=4096)
def _core(column: str) -> str:
    """As `plain`, without words that add nothing: "Title of artwork" is "title", and "Medium/Support" is "medium"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", re.sub(r" ?/ ?\w+$", "", column)).split()
    return plain(" ".join(word for word in words if word.casefold() not in _FILLERS))


def is_known(column: str) -> bool:
    return plain(column) in _KNOWN


def recognise(columns: Sequence[str], corrections: Mapping[str, str]) -> dict[str, str]:
    """Each column's field. Columns that share a field come in order of trust; the unrecognised come last."""
    corrected = {plain(column) or column: field for column, field in corrections.items()}
    mapping = {
        column: field
        for column in columns
        if (field := corrections.get(column) or corrected.get(plain(column) or column))
    }
    chosen = set(mapping.values())
    by_name: dict[str, list[str]] = {}
    by_stem: dict[str, list[str]] = {}
    for column in columns:
        by_name.setdefault(plain(column), []).append(column)
        by_stem.setdefault(plain(column).rstrip("0123456789"), []).append(column)
    for field, names in _NAMES.items():
        if field in chosen and field not in _GREEDY:
            continue
        for name in names:
            found = (by_stem if field in _REPEATED else by_name).get(name, [])
            found = [column for column in found if column not in mapping and _fits(name, by_name)]
            mapping.update(dict.fromkeys(found, field))
            if found and field not in _GREEDY:
                break
    for column in columns:
        if column not in mapping and (loose := _LOOSE.get(_core(column))) and loose not in mapping.values():
            mapping[column] = loose
    return mapping | {column: EXTRA for column in columns if column not in mapping}


def _fits(name: str, present: Collection[str]) -> bool:
    needed, barring = ONLY_BESIDE.get(name, name).split(), NOT_BESIDE.get(name, "").split()
    return (name in needed or any(other in present for other in needed)) and not any(o in present for o in barring)
