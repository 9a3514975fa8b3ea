"""Findings that help cataloguing: pictures that are nearly the same, and records that don't fit their picture."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from django.utils.functional import SimpleLazyObject

from vitrine.modeling.vectors import leading
from vitrine.search import describing, indexing
from vitrine.search.results import Duplicate, Misfit

if TYPE_CHECKING:
    from vitrine.search.indexing.layers import Layer
    from vitrine.search.indexing.snapshot import Snapshot

# A record is listed when at least half of other works' pictures would suit it better than its own.
POOR_FIT = 0.5
WORDS_SEEN = 4


def near_duplicates(limit: int) -> list[Duplicate]:
    """The pairs that the training found, while both works are public and keep those pictures."""
    snapshot = indexing.current()
    if snapshot.model is None:
        return []
    found = snapshot.model.likeness.near_duplicates(len(snapshot.model.work_ids))
    now = snapshot.rows_of(snapshot.model.work_ids[[row for each in found for row in each[:2]]]).reshape(-1, 2)
    standing = (
        (rows, each[2])
        for each, rows in zip(found, now.tolist(), strict=True)
        if min(rows) >= 0 and all(map(snapshot.has_same_picture, each[:2], rows))
    )
    pairs = list(islice(standing, limit))
    works = snapshot.works(np.array([rows for rows, _ in pairs], int).ravel())
    return [Duplicate(works[a], works[b], likeness) for (a, b), likeness in pairs if a in works and b in works]


def misfits(limit: int) -> list[Misfit]:
    """The worst first."""
    snapshot = indexing.current()
    if snapshot.model is None:
        return []
    fits = np.concatenate([_fits(snapshot, layer) for layer in snapshot.layers])
    rows = np.flatnonzero((fits < POOR_FIT) & snapshot.stack.alive)
    works = snapshot.works(rows[leading(-fits[rows], limit)])
    # The words are worked out only for those that a page shows.
    return [
        Misfit(work, float(fits[row]), SimpleLazyObject(partial(describing.seen_in, snapshot, work, WORDS_SEEN)))  # type: ignore[arg-type]
        for row, work in works.items()
    ]


def _fits(snapshot: "Snapshot", layer: "Layer") -> np.ndarray:
    from vitrine.search.expectations import Expectations

    trained = snapshot.layers[0]
    if "fits" not in layer.derived:
        if "expectations" not in trained.derived:
            trained.derived["expectations"] = Expectations(trained)
        layer.derived["fits"] = trained.derived["expectations"].fits(layer)
    return layer.derived["fits"]
