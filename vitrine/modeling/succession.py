"""Carrying groups, and with them addresses and curators' work, from one version's tree to another's."""

from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet

from vitrine.modeling import versions
from vitrine.modeling.models import Group, ModelVersion, Node, Publication

if TYPE_CHECKING:
    import numpy as np

    from vitrine.modeling.bundle import Bundle

# Two nodes are the same group when they share at least this much of the works that either holds.
MIN_OVERLAP = 0.5
# Only works of both versions are compared, so they must be this much of each node for the comparison to say anything.
MIN_COMPARED = 0.2


def create_nodes(version: ModelVersion, live: ModelVersion | None) -> None:
    """Give each node of a new version the live group that it continues, or a new group."""
    continued = {} if live is None else _pairs(_overlaps(live, version), _group_ids(live), set())
    numbers = [number for number in range(version.group_count) if number not in continued]
    fresh = Group.objects.bulk_create(Group() for _ in numbers)
    groups = continued | {number: group.pk for number, group in zip(numbers, fresh, strict=True)}
    Node.objects.bulk_create(Node(version=version, number=number, group_id=pk) for number, pk in groups.items())


def hand_over(old: ModelVersion, new: ModelVersion) -> None:
    """As `new` goes live, attach the groups that it lacks, or lead their addresses to the nearest that it has.

    `new` may have been trained before `old`, or while another version was live.
    """
    overlaps = _overlaps(old, new)
    old_groups, new_groups = _group_ids(old), _group_ids(new)
    shared = set(old_groups.values()) & set(new_groups.values())
    spoken_for = shared | set(Group.objects.curated().values_list("pk", flat=True))
    lacking = {number: pk for number, pk in old_groups.items() if pk not in shared}
    successors = {}
    for number, pk in _pairs(overlaps, lacking, {n for n, pk in new_groups.items() if pk in spoken_for}).items():
        successors[new_groups[number]], new_groups[number] = pk, pk
        Node.objects.filter(version=new, number=number).update(group=pk)
    attached = set(new_groups.values())
    for _, old_number, new_number in overlaps:
        if old_groups[old_number] not in attached:
            successors.setdefault(old_groups[old_number], new_groups[new_number])
    successors = dict.fromkeys(set(old_groups.values()) - attached, new_groups[0]) | successors
    Group.objects.bulk_update([Group(pk=pk, successor_id=to) for pk, to in successors.items()], ["successor"], 500)
    Group.objects.filter(nodes__version=new).exclude(successor=None).update(successor=None)


def unmatched(version: ModelVersion) -> QuerySet[Group]:
    """Curated groups that this version's tree has no node for. They wait for a curator and are never guessed."""
    return Group.objects.curated().exclude(nodes__version=version).order_by("name", "pk")


@transaction.atomic
def reattach(group: Group, target: Group) -> None:
    """A curator says that the live group `target` is the unmatched `group`, which takes its node."""
    live = Publication.lock().live
    if live is None or not unmatched(live).filter(pk=group.pk).exists():
        raise ValueError("That group is already in the tree.")
    if not Node.objects.filter(version=live, group=target).update(group=group):
        raise ValueError("The chosen group is not in the live tree.")
    Group.objects.filter(pk=target.pk).update(successor=group)
    Group.objects.filter(pk=group.pk).update(successor=None)
    Publication.note_curation()


def _group_ids(version: ModelVersion) -> dict[int, int]:
    return dict(version.nodes.values_list("number", "group"))


def _pairs(overlaps: list[tuple[float, int, int]], old_groups: dict[int, int], taken: set[int]) -> dict[int, int]:
    """New node to old group, best overlap first, each used once."""
    free = dict(old_groups)
    pairs: dict[int, int] = {}
    for overlap, old, new in overlaps:
        if overlap >= MIN_OVERLAP and old in free and new not in taken and new not in pairs:
            pairs[new] = free.pop(old)
    return pairs


def _overlaps(old: ModelVersion, new: ModelVersion) -> list[tuple[float, int, int]]:
    import numpy as np

    from vitrine.modeling import grouping, storage

    # The root is the whole collection, even when the two trees share no work.
    roots = (1.0, 0, 0)
    new_ids, after = _placed(new)
    try:
        old_ids, before = _placed(old)
    except storage.Damaged:
        return [roots]
    _, old_rows, new_rows = np.intersect1d(old_ids, new_ids, assume_unique=True, return_indices=True)
    found = grouping.overlaps(before["parents"], before["leaf"][old_rows], after["parents"], after["leaf"][new_rows])
    old_known, new_known = _well_compared(before, old_rows), _well_compared(after, new_rows)
    return [roots, *((overlap if old_known[a] and new_known[b] else 0.0, a, b) for overlap, a, b in found)]


def _well_compared(groups: "Bundle", rows: "np.ndarray") -> list[bool]:
    """For each node, whether enough of its works are among these rows."""
    import numpy as np

    from vitrine.modeling import grouping

    parents, leaf = groups["parents"], groups["leaf"]
    some, every = (grouping.totals(parents, np.bincount(each, minlength=len(parents))) for each in (leaf[rows], leaf))
    return (some >= MIN_COMPARED * every).tolist()


def _placed(version: ModelVersion) -> tuple["np.ndarray", "Bundle"]:
    model = versions.Model(version)
    return model.work_ids, model.groups
