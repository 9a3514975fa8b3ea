"""Pairs of works whose pictures are the same or nearly so: two records of one object, or two impressions of a print."""

import numpy as np

from vitrine.modeling.corpus import Progress
from vitrine.modeling.likeness.locating import Detail
from vitrine.modeling.likeness.shelf import Shelf
from vitrine.modeling.likeness.vectors import UNIT
from vitrine.modeling.vectors import leading

LEAST_COSINE = 0.78
# The closest pairs are checked: one for every ten works, between these bounds.
FEWEST_CHECKS = 300
MOST_CHECKS = 5000
LEAST_OVERLAP = 0.6
# Higher than for a crop: two halberds photographed alike agree in much of their fine detail.
LEAST_ODDS = 5.0
ROWS_AT_ONCE = 256
# Bounds the work in a very large cell.
LOOK_BACK = 30_000


def _nearest_pairs(shelf: Shelf) -> list[tuple[float, int, int]]:
    """Each picture with the likest that comes before it in its cell, so that three copies make two pairs."""
    index, found = shelf.wholes, []
    for cell in map(index.cell, range(len(index.centres))):
        for start in range(cell.start, cell.stop, ROWS_AT_ONCE):
            first, stop = max(cell.start, start - LOOK_BACK), min(cell.stop, start + ROWS_AT_ONCE)
            vectors = index.vectors[first:stop] / np.float32(UNIT)
            cosines = vectors[start - first :] @ vectors.T
            cosines[:, start - first :] *= np.tri(stop - start, k=-1, dtype=bool)
            found.append((cosines.max(1), index.owners[first + cosines.argmax(1)], index.owners[start:stop]))
    cosines, earlier, later = map(np.concatenate, zip(*found, strict=True))
    closest = leading(cosines, min(FEWEST_CHECKS + len(cosines) // 10, MOST_CHECKS))
    return [(min(float(cosines[n]), 1), int(earlier[n]), int(later[n])) for n in closest if cosines[n] > LEAST_COSINE]


def _lies_in(shelf: Shelf, part: int, whole: int) -> bool:
    found = Detail(*shelf.miniatures.of(part), smallest=LEAST_OVERLAP).found_in({whole: shelf.miniatures.of(whole)})
    return whole in found and found[whole].log_odds > LEAST_ODDS


def near_duplicates(shelf: Shelf, progress: Progress) -> list[tuple[int, int, float]]:
    """Rows of the corpus and their cosine, likest first. Either picture may have a wider margin than the other."""
    candidates, pairs = _nearest_pairs(shelf), []
    for done, (cosine, one, other) in enumerate(candidates):
        progress("Looking for duplicates", done, len(candidates))
        if _lies_in(shelf, one, other) or _lies_in(shelf, other, one):
            pairs.append((int(shelf.rows[one]), int(shelf.rows[other]), round(cosine, 3)))
    return pairs
