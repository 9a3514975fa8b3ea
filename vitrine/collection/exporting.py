"""Works as CSV, JSON Lines or a ZIP with images. The public form holds nothing that a visitor can't see."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

from vitrine.collection import images
from vitrine.collection.batches import BATCH_SIZE, batched
from vitrine.collection.cells import csv_text
from vitrine.collection.models import PublicColumn, TagDecision, Work, WorkQuerySet

PUBLIC_FIELDS = (
    *("accession_number", "title", "artists", "date", "year_from", "year_to", "medium", "classification"),
    *("object_name", "culture", "period", "department", "description", "tags", "dimensions", "credit", "rights"),
    *("source", "url", "alt_text", "highlight", "advisory"),
)
STAFF_FIELDS = (
    *("published", "image_withheld", "image_max_size", "in_copyright", "no_machine_description"),
    *("edited_fields", "left_export"),
)
DECISION_KEYS = ("tag", "accepted", "source", "confidence", "decided_at")
# A staff export carries this column, by which an import knows to take its values as they stand.
FORMAT_COLUMN = "vitrine_format"
FORMAT = 1


def public_record(work: Work) -> dict[str, Any]:
    """`tags` includes accepted suggestions, and `accepted_tags` says where each of those came from."""
    decisions = work.tag_decisions.all() if work.accepted_tags else ()
    origins = [{"tag": d.tag, "source": d.source, "confidence": d.confidence} for d in decisions if d.accepted]
    return {**_shared(work), "accepted_tags": origins, "extra": work.public_extra}


def staff_record(work: Work) -> dict[str, Any]:
    return {
        **_shared(work),
        **{name: getattr(work, name) for name in STAFF_FIELDS},
        "images": work.image_sources,
        "image_ids": [link.image_id for link in work.images.all()],
        "tag_decisions": [
            {**decision_record(decision), "added_to_tags": decision.accepted and decision.tag not in work.tags}
            for decision in work.tag_decisions.all()
        ],
        FORMAT_COLUMN: FORMAT,
        "extra": work.extra,
    }


def decision_record(decision: TagDecision) -> dict[str, Any]:
    return {
        **{key: getattr(decision, key) for key in DECISION_KEYS},
        "decided_at": decision.decided_at.isoformat(),
        "decided_by": decision.decided_by.get_username() if decision.decided_by else "",
    }


def records(works: WorkQuerySet, staff: bool = False) -> Iterator[dict[str, Any]]:
    """In the queryset's order. Unless for staff, works that aren't public are left out whatever it holds."""
    works = (works if works.ordered else works.order_by("pk")).prefetch_related("tag_decisions__decided_by")
    if staff:
        return map(staff_record, works.prefetch_related("images").iterator(BATCH_SIZE))
    return map(public_record, works.public().iterator(BATCH_SIZE))


def jsonl_lines(works: WorkQuerySet, staff: bool = False) -> Iterator[str]:
    return map(_json_line, records(works, staff))


def csv_lines(works: WorkQuerySet, staff: bool = False) -> Iterator[str]:
    if not staff:
        return _public_csv(records(works))
    names = {name for extra in works.values_list("extra", flat=True).iterator(BATCH_SIZE) for name in extra}
    own_keys = (*STAFF_FIELDS, "images", "image_ids", "tag_decisions", FORMAT_COLUMN)
    return _csv(records(works, staff), own_keys, names)


def csv_lines_in_order(keys: Iterable[int]) -> Iterator[str]:
    """The public form of these works, in this order, however many they are."""
    works = Work.objects.public().prefetch_related("tag_decisions")
    batches = ((batch, works.in_bulk(batch)) for batch in batched(map(int, keys)))
    return _public_csv(public_record(found[key]) for batch, found in batches for key in batch if key in found)


def _public_csv(entries: Iterable[dict[str, Any]]) -> Iterator[str]:
    return _csv(entries, ("accepted_tags",), PublicColumn.names())


def _csv(entries: Iterable[dict[str, Any]], own_keys: Iterable[str], extra_names: Iterable[str]) -> Iterator[str]:
    """Each unrecognised column gets a column of its own, named "extra." and its name."""
    keys, names = ["id", *PUBLIC_FIELDS, *own_keys], sorted(extra_names)
    rows = ([*(entry[key] for key in keys), *map(entry["extra"].get, names)] for entry in entries)
    return csv_text(chain([[*keys, *(f"extra.{name}" for name in names)]], rows))


def write_archive(works: WorkQuerySet, file: IO[bytes]) -> None:
    """A staff export with every image's access copy, which another installation imports as it is."""
    paths: dict[str, str] = {}
    with zipfile.ZipFile(file, "w") as archive:
        for image_id in works.filter(cover__isnull=False).values_list("images__image", flat=True).iterator():
            if image_id not in paths:
                copy = images.rendition(image_id, images.ACCESS_SIZE)
                paths[image_id] = f"images/{image_id}.{copy.content_type.removeprefix('image/')}"
                archive.writestr(paths[image_id], copy.data)
        with archive.open("catalogue.jsonl", "w", force_zip64=True) as catalogue:
            for record in records(works, staff=True):
                record["images"] = [paths[key] for key in record["image_ids"] if key in paths] or record["images"]
                catalogue.write(_json_line(record).encode())


def _shared(work: Work) -> dict[str, Any]:
    return {"id": work.identifier, **{name: getattr(work, name) for name in PUBLIC_FIELDS}, "tags": work.all_tags}


def _json_line(record: dict[str, Any]) -> str:
    # Some programs split lines at these characters too.
    line = json.dumps(record, ensure_ascii=False)
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"
