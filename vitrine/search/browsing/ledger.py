"""The works that have changed since a version was trained, and what an outsider may see of them now."""

from typing import NamedTuple

import numpy as np

from vitrine.collection import changes
from vitrine.collection.batches import BATCH_SIZE, batched
from vitrine.collection.models import Work

# Up to this many changed works are one query's worth, and are simply read again.
FEW = BATCH_SIZE


class Standing(NamedTuple):
    """Keys of works: all that changed, those of them that are public, and those with a public image."""

    changed: np.ndarray
    public: np.ndarray
    pictured: np.ndarray


class Ledger:
    """Follows the collection, so that one edit costs little even after an import has changed every work."""

    def __init__(self, revision: int) -> None:
        nobody = np.zeros(0, np.int64)
        # Replaced whole and never written to, so threads need no lock.
        self._start = self._latest = revision, Standing(nobody, nobody, nobody)

    def standing(self) -> Standing:
        revision, known = self._latest
        if len(known.changed) <= FEW:
            revision, known = self._start
        revision, changed = changes.since(revision)
        fresh = _read(sorted(changed))
        merged = (np.append(old[~np.isin(old, fresh.changed)], new) for old, new in zip(known, fresh, strict=True))
        self._latest = latest = revision, Standing(*merged)
        return latest[1]


def _read(keys: list[int]) -> Standing:
    public: list[int] = []
    pictured: list[int] = []
    for batch in batched(keys):
        public += Work.objects.public().filter(pk__in=batch).values_list("pk", flat=True)
        pictured += Work.objects.with_public_image().filter(pk__in=batch).values_list("pk", flat=True)
    return Standing(*(np.array(each, np.int64) for each in (keys, public, pictured)))
