"""Pairs of works whose pictures are the same or nearly so: two records of one object, or two impressions of a print."""

import numpy as np

from vitrine.modeling.corpus import Progress
from vitrine.modeling.likeness.locating import SURE_ODDS, Detail
from vitrine.modeling.likeness.shelf import Shelf
from vitrine.modeling.likeness.vectors import UNIT

LEAST_COSINE = 0.78
# The closest pairs are checked: this many, and one more for every ten works.
CHECKS = 300
LEAST_OVERLAP = 0.6
ROWS_AT_ONCE = 256


def _nearest_pairs(shelf: Shelf) -> list[tuple[float, int, int]]:
    """Each picture with the likest that comes before it in its cell, so that three copies make two pairs."""
    pairs = []
    for members in shelf.wholes.groups():
        vectors = shelf.wholes.vectors[members] / np.float32(UNIT)
        for start in range(0, len(members), ROWS_AT_ONCE):
            stop = start + ROWS_AT_ONCE
            cosines = np.tril(vectors[start:stop] @ vectors[:stop].T, start - 1)
            for row in np.flatnonzero(cosines.max(1) > LEAST_COSINE):
                nearest = cosines[row].argmax()
                pairs.append((min(float(cosines[row, nearest]), 1), int(members[nearest]), int(members[start + row])))
    return sorted(pairs, reverse=True)[: CHECKS + len(shelf.rows) // 10]


def _lies_in(shelf: Shelf, part: int, whole: int) -> bool:
    detail = Detail(shelf.miniatures[part], shelf.aspects[part], smallest=LEAST_OVERLAP)
    found = detail.found_in([shelf.miniatures[whole]], [shelf.aspects[whole]])
    return bool(found) and found[0].log_odds > SURE_ODDS


def near_duplicates(shelf: Shelf, progress: Progress) -> list[tuple[int, int, float]]:
    """Rows of the corpus and their cosine, likest first. Either picture may have a wider margin than the other."""
    candidates, pairs = _nearest_pairs(shelf), []
    for done, (cosine, one, other) in enumerate(candidates):
        progress("Looking for duplicates", done, len(candidates))
        if _lies_in(shelf, one, other) or _lies_in(shelf, other, one):
            pairs.append((int(shelf.rows[one]), int(shelf.rows[other]), round(cosine, 3)))
    return pairs
