"""Curators' changes to records. Each is remembered by field, so that imports leave it alone and say so."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F

from vitrine.collection import renditions
from vitrine.collection.batches import BATCH_SIZE, batched
from vitrine.collection.decoding import Source
from vitrine.collection.models import Image, PublicColumn, Revision, Work, WorkImage

# The name that a work's list of images goes by among its fields.
IMAGES = "images"


@transaction.atomic
def edit(work: Work, **values: Any) -> None:
    """Saves these fields as a curator's decision, even where the value stays the same, and refreshes `work`."""
    Revision.lock()
    stored = Work.objects.filter(pk=work.pk)
    edited = {*stored.values_list("edited_fields", flat=True).get(), *values}
    if IMAGES in values:
        set_images({work.pk: values.pop(IMAGES)})
    stored.update(**values, edited_fields=sorted(edited))
    work.refresh_from_db()


@transaction.atomic
def release(work: Work, fields: Iterable[str]) -> None:
    """Lets the next import set these fields again."""
    Revision.lock()
    work.refresh_from_db()
    work.edited_fields = sorted(set(work.edited_fields) - set(fields))
    work.save(update_fields=["edited_fields"])


@transaction.atomic
def add_image(work: Work, source: Source, replacing: str | None = None) -> Image:
    """Adds a picture after the work's others, or in the place of the one whose id is given. Raises `BadImage`."""
    image = renditions.add(source)
    current = image_ids(work)
    edit(work, images=[*(image.pk if each == replacing else each for each in current), image.pk])
    return image


def image_ids(work: Work) -> list[str]:
    """The work's images in order. To reorder or remove some, pass a changed list to `edit(work, images=...)`."""
    return list(work.images.values_list("image", flat=True))


@transaction.atomic
def set_images(images_by_work: Mapping[int, Sequence[str]]) -> None:
    for keys in batched(images_by_work):
        WorkImage.objects.filter(work__in=keys).delete()
        WorkImage.objects.bulk_create(
            WorkImage(work_id=key, image_id=image_id, position=position)
            for key in keys
            for position, image_id in enumerate(dict.fromkeys(images_by_work[key]))
        )


@transaction.atomic
def set_column_public(name: str, public: bool) -> int:
    """Shows, indexes and trains on an unrecognised column, or stops doing so. Returns how many works have it."""
    Revision.lock()
    if public:
        PublicColumn.objects.get_or_create(name=name)
    else:
        PublicColumn.objects.filter(name=name).delete()
    # Not `has_key`, which on SQLite misses a name with a quotation mark in it.
    keys = [pk for pk, extra in Work.objects.values_list("pk", "extra").iterator(BATCH_SIZE) if name in extra]
    for batch in batched(keys):
        # Writing `extra` has each work derive its public text again.
        Work.objects.filter(pk__in=batch).update(extra=F("extra"))
    return len(keys)
