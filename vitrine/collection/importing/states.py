"""A work as one flat dictionary of JSON values, which imports compare, write, and put back when undone."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

from django.contrib.auth import get_user_model
from django.utils import timezone

from vitrine.collection import editing
from vitrine.collection.exporting import decision_record
from vitrine.collection.models import TagDecision, Work, WorkImage
from vitrine.collection.models.works import DERIVED

State = dict[str, Any]

# These two are rows of other tables.
DETAILS = ("images", "tag_decisions")
FIELDS = [field.attname for field in Work._meta.concrete_fields]
_VALUES = itemgetter(*FIELDS)
BLANK: State = {
    **{field.attname: field.get_default() for field in Work._meta.concrete_fields},
    **{name: [] for name in DETAILS},
}


def load(**conditions: Any) -> list[State]:
    states: dict[int, State] = {
        state["id"]: {**state, **{name: [] for name in DETAILS}} for state in Work.objects.filter(**conditions).values()
    }
    pictured = [key for key, state in states.items() if state["cover_id"]]
    for key, image_id in WorkImage.objects.filter(work__in=pictured).values_list("work", "image"):
        states[key]["images"].append(image_id)
    decided = [key for key, state in states.items() if state["accepted_tags"] or state["rejected_tags"]]
    for decision in TagDecision.objects.filter(work__in=decided).select_related("decided_by").order_by("pk"):
        states[decision.work_id]["tag_decisions"].append(decision_record(decision))
    return list(states.values())


def create(states: Sequence[State]) -> None:
    """Sets each state's "id"."""
    now = {"created_at": timezone.now()}
    works = Work.objects.bulk_create(_work(state | now) for state in states) if states else []
    for state, work in zip(states, works, strict=True):
        state["id"] = work.pk
    _write_details([(state, [name for name in DETAILS if state[name]]) for state in states])


def update(changed: Sequence[tuple[State, Collection[str]]]) -> None:
    """Takes each work's new state, and the names of what differs. Hold `Revision.lock` from before loading."""
    if not changed:
        return
    names = {name for _, differing in changed for name in differing if name not in DETAILS}
    Work.objects.bulk_create(
        (_work(state) for state, _ in changed),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*names, *DERIVED, "revision", "updated_at"],
    )
    _write_details(changed)


def _work(state: State) -> Work:
    return Work(*_VALUES(state))


def _write_details(changed: Sequence[tuple[State, Collection[str]]]) -> None:
    editing.set_images({state["id"]: state["images"] for state, names in changed if "images" in names})
    if decided := [state for state, names in changed if "tag_decisions" in names]:
        users = dict(get_user_model().objects.values_list("username", "pk"))
        TagDecision.objects.filter(work__in=[state["id"] for state in decided]).delete()
        TagDecision.objects.bulk_create(
            TagDecision(
                work_id=state["id"],
                decided_by_id=users.get(decision["decided_by"]),
                **{key: value for key, value in decision.items() if key != "decided_by"},
            )
            for state in decided
            for decision in state["tag_decisions"]
        )
