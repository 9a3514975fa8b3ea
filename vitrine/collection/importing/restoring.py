"""Reading back a staff export. Its values are taken as they stand: they were tidied when they first came in."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from vitrine.collection.exporting import DECISION_KEYS, FORMAT, FORMAT_COLUMN, PUBLIC_FIELDS, STAFF_FIELDS
from vitrine.collection.importing import values
from vitrine.collection.importing.columns import EXTRA_PREFIX
from vitrine.collection.importing.rows import Rejected
from vitrine.collection.models import TagDecision, Work

_OWN_COLUMNS = frozenset({"id", "images", "image_ids", "tag_decisions", "extra", FORMAT_COLUMN})


def fields(cells: Mapping[str, Any], identifier: str) -> dict[str, Any]:
    if values.text(cells[FORMAT_COLUMN]) not in (str(FORMAT), ""):
        raise Rejected("it was exported by a later version of Vitrine", identifier)
    found: dict[str, Any] = {"extra": {}}
    for column, cell in cells.items():
        try:
            if column in PUBLIC_FIELDS or column in STAFF_FIELDS:
                found[column] = _value(column, cell)
            elif column == "tag_decisions":
                found[column] = [_decision(entry) for entry in values.entries(cell) if entry]
            elif column not in _OWN_COLUMNS:
                found["extra"][values.text(column).removeprefix(EXTRA_PREFIX)] = values.whole_text(cell)
        except (ValidationError, TypeError, KeyError):
            raise Rejected(f"its “{column}” is not as Vitrine writes it", identifier) from None
    if "images" in cells:
        found["image_sources"] = values.items(cells["images"], "|")
        found["image_ids"] = values.items(cells.get("image_ids"), "|")
    suggested = {each["tag"] for each in found.get("tag_decisions", ()) if each.pop("added_to_tags")}
    if "tags" in found:
        found["tags"] = [tag for tag in found["tags"] if tag not in suggested]
    if not found.get("url", "").lower().startswith(("http://", "https://")) and "url" in found:
        found["url"] = ""
    return found


def _value(name: str, cell: Any) -> Any:
    field = Work._meta.get_field(name)
    if isinstance(field, models.JSONField):
        return values.items(cell, "|")
    if isinstance(field, models.BooleanField):
        return bool(values.flag(cell)) if name in ("published", "highlight") else values.is_raised(cell)
    if isinstance(field, models.IntegerField):
        return field.clean(values.text(cell) or None, None)
    return values.text(cell)


def _decision(entry: Any) -> dict[str, Any]:
    decision = TagDecision(**{key: entry[key] for key in DECISION_KEYS})
    decision.tag, decision.source = values.text(decision.tag), values.text(decision.source)
    decision.clean_fields(exclude=["work"])
    return {
        **{key: getattr(decision, key) for key in DECISION_KEYS},
        "decided_at": decision.decided_at.isoformat(),
        "decided_by": values.text(entry["decided_by"]),
        "added_to_tags": entry["added_to_tags"],
    }
