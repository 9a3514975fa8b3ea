"""Taking an import back, without losing what curators have done since."""

from collections import Counter

from django.db import transaction
from django.db.models import Exists, ForeignObjectRel, OuterRef, Q
from django.utils import timezone

from vitrine.collection.batches import batched
from vitrine.collection.importing import states
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.writing import CURATED
from vitrine.collection.models import ImportChange, ImportRun, Revision, Work


def undoable() -> ImportRun | None:
    """The latest import that changed anything. Imports are undone in reverse order."""
    changed = Q(Exists(Work.objects.filter(created_in=OuterRef("pk")))) | Q(
        Exists(ImportChange.objects.filter(run=OuterRef("pk")))
    )
    return ImportRun.objects.filter(changed, undone_at=None).first()


def undo(run: ImportRun) -> dict[str, int]:
    """Counts the works removed, those restored, and those that a curator has since worked on.

    Of the last, new works are unpublished instead of removed, and edited fields are left. It goes in batches, and
    can be run again if it is cut short.
    """
    if run != undoable():
        raise SourceError("Only the latest import that changed something can be undone.")
    counts = Counter(removed=0, restored=0, kept=0)
    for keys in batched(list(run.changes.exclude(work__created_in=run).values_list("pk", flat=True))):
        _restore(list(run.changes.filter(pk__in=keys)), counts)
    for keys in batched(list(run.works.values_list("pk", flat=True))):
        _remove(run, keys, counts)
    run.undone_at = timezone.now()
    run.save(update_fields=["undone_at"])
    return dict(counts)


@transaction.atomic
def _restore(changes: list[ImportChange], counts: Counter[str]) -> None:
    Revision.lock()
    current = {state["id"]: state for state in states.load(pk__in=[change.work_id for change in changes])}
    altered = {}
    for change in changes:
        state = current[change.work_id]
        names = [
            name for name, value in change.after.items() if state[name] == value and name not in state["edited_fields"]
        ]
        state.update((name, change.before[name]) for name in names)
        altered[change.work_id] = (state, list(change.after))
        counts["restored" if len(names) == len(change.after) else "kept"] += 1
    states.update(list(altered.values()))


@transaction.atomic
def _remove(run: ImportRun, keys: list[int], counts: Counter[str]) -> None:
    Revision.lock()
    imported = dict(run.changes.filter(work__in=keys).values_list("work", "after"))
    kept = _named_by_curators(keys) | {
        state["id"]
        for state in states.load(pk__in=keys)
        if any(state[name] != imported.get(state["id"], {}).get(name, []) for name in CURATED)
    }
    Work.objects.filter(pk__in=kept).update(published=False, left_export=True)
    Work.objects.filter(pk__in=set(keys).difference(kept)).delete()
    counts.update(kept=len(kept), removed=len(keys) - len(kept))


def _named_by_curators(keys: list[int]) -> set[int]:
    """Those that curators' rows in the apps above this one point to, such as a move or a group's cover."""
    found: set[int] = set()
    for link in Work._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and getattr(link.related_model, "is_curators_work", False):
            rows = link.field.model._default_manager.filter(**{f"{link.field.name}__in": keys})
            found.update(rows.values_list(link.field.name, flat=True))
    return found
