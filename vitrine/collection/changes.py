"""Which works have changed, so that what a process holds in memory can follow the database cheaply."""

from collections.abc import Iterable

from django.db import transaction

from vitrine.collection.batches import batched
from vitrine.collection.models import Removal, Revision, Work


def current() -> int:
    """The collection's revision. It rises with every committed write to a work, its images or its tag decisions."""
    return Revision.objects.values_list("number", flat=True).first() or 0


def since(revision: int) -> tuple[int, set[int]]:
    """The current revision, and the keys of the works changed, added or deleted after `revision`."""
    # Read first: a write that commits in between is then reported twice rather than never.
    latest = current()
    if latest == revision:
        return latest, set()
    changed = Work.objects.filter(revision__gt=revision).values_list("pk", flat=True)
    removed = Removal.objects.filter(revision__gt=revision).values_list("work_key", flat=True)
    return latest, {*changed, *removed}


def count_since(revision: int) -> int:
    """How many works `since` would report."""
    return sum(model.objects.filter(revision__gt=revision).count() for model in (Work, Removal))


@transaction.atomic
def touch(keys: Iterable[int]) -> None:
    """Reports these works as changed."""
    for batch in batched(keys):
        Work.objects.filter(pk__in=batch).update()
