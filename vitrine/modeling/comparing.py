"""How a new version differs from the live one."""

from typing import TYPE_CHECKING, NamedTuple

from vitrine.modeling import versions
from vitrine.modeling.models import ModelVersion

if TYPE_CHECKING:
    import numpy as np

# Below this share of works in common, two versions' held-out scores are of different collections.
MIN_SHARED_WORKS = 0.7


class GroupChange(NamedTuple):
    """One group, by permanent id. A size is 0 in the version that lacks the group."""

    group_id: int
    size_before: int
    size_after: int
    overlap: float


def objection(live: ModelVersion, candidate: ModelVersion) -> str:
    """Why the candidate should not replace the live version unseen, or "" if it may."""
    import numpy as np

    from vitrine.modeling.storage import Damaged
    from vitrine.modeling.tree import clearly_worse

    after = versions.Model(candidate).work_ids
    try:
        before = versions.Model(live).work_ids
    except Damaged:
        return ""
    if np.isin(before, after).sum() < MIN_SHARED_WORKS * max(len(before), len(after)):
        return ""
    return clearly_worse(candidate.summary["tree"], live.summary["tree"])


def group_changes(old: ModelVersion, new: ModelVersion) -> list[GroupChange]:
    """Every group of either version, with the share of its works that it keeps. Most changed and largest first."""
    import numpy as np

    before, after = _members(old), _members(new)
    nobody = np.zeros(0, np.int64)
    found = []
    for pk in before.keys() | after.keys():
        was, now = before.get(pk, nobody), after.get(pk, nobody)
        shared = len(np.intersect1d(was, now, assume_unique=True))
        found.append(GroupChange(pk, len(was), len(now), shared / max(len(was) + len(now) - shared, 1)))
    return sorted(found, key=lambda g: (-(1 - g.overlap) * max(g.size_before, g.size_after), g.group_id))


def _members(version: ModelVersion) -> dict[int, "np.ndarray"]:
    import numpy as np

    from vitrine.modeling import grouping

    model = versions.model(version)
    stored = model.groups
    rows = grouping.members(stored["parents"], stored["leaf"], stored["typicality"], np.arange(len(model.work_ids)))
    return {pk: model.work_ids[rows[number]] for number, pk in version.nodes.values_list("number", "group")}
