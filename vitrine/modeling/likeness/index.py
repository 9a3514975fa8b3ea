"""Several vectors to a work, and the search for each work's best: an inverted file over plain, mappable arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.likeness.vectors import UNIT, unit

# A query reads this many bytes of vectors, from the cells nearest to it. A smaller index is one cell, read whole.
SCANNED_BYTES = 16_000_000
# In the next nearest cells, up to this many times as many vectors count as their cell's centre.
ESTIMATED = 3
SAMPLES_PER_CELL = 32
BLOCK = 1024


def _products(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    """NumPy multiplies only floats quickly, so the vectors are widened a block at a time, inside the cache."""
    products, scaled = np.empty(len(vectors), np.float32), query.astype(np.float32) / UNIT
    for start in range(0, len(vectors), BLOCK):
        np.dot(vectors[start : start + BLOCK].astype(np.float32), scaled, out=products[start : start + BLOCK])
    return products


def _cells(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spherical k-means on a sample: the cells' centres, and each vector's cell."""
    if vectors.nbytes <= SCANNED_BYTES:
        return np.zeros((1, vectors.shape[1]), np.float32), np.zeros(len(vectors), np.uint16)
    from sklearn.cluster import KMeans

    count = int(len(vectors) ** 0.5)
    sample = vectors[np.random.default_rng(0).integers(len(vectors), size=count * SAMPLES_PER_CELL)] / np.float32(UNIT)
    centres = KMeans(count, init="random", n_init=1, max_iter=10, random_state=0).fit(sample).cluster_centers_
    directions, cell_of = unit(centres).T, np.empty(len(vectors), np.uint16)
    for start in range(0, len(vectors), BLOCK):
        cell_of[start : start + BLOCK] = (vectors[start : start + BLOCK].astype(np.float32) @ directions).argmax(1)
    return centres, cell_of


@dataclass(frozen=True)
class Index:
    """Every work has at least one vector."""

    vectors: np.ndarray  # (vectors, dimensions) int8, cell after cell
    owners: np.ndarray  # (vectors,) the work of each
    cell_starts: np.ndarray  # (cells + 1,) in `vectors`
    centres: np.ndarray  # (cells, dimensions)
    places: np.ndarray  # (vectors,) positions in `vectors`, work after work
    starts: np.ndarray  # (works + 1,) in `places`

    @classmethod
    def build(cls, vectors: np.ndarray, counts: np.ndarray) -> Self:
        """From vectors in order of work, and how many each work has."""
        centres, cell_of = _cells(vectors)
        order = cell_of.argsort(kind="stable")
        places = np.empty(len(order), np.int32)
        places[order] = np.arange(len(order), dtype=np.int32)
        return cls(
            vectors.take(order, axis=0),
            np.arange(len(counts), dtype=np.int32).repeat(counts)[order],
            np.searchsorted(cell_of[order], np.arange(len(centres) + 1)),
            centres,
            places,
            np.concatenate([[0], np.cumsum(counts, dtype=np.intp)]),
        )

    @property
    def is_pruned(self) -> bool:
        return len(self.centres) > 1

    def cell(self, number: int) -> slice:
        return slice(self.cell_starts[number], self.cell_starts[number + 1])

    def of_work(self, work: int, query: np.ndarray) -> np.ndarray:
        """The cosine of a query with each of one work's vectors."""
        return _products(self.vectors[self.places[self.starts[work] : self.starts[work + 1]]], query)

    def best(self, query: np.ndarray, works: np.ndarray | None = None) -> np.ndarray:
        """Each work's highest cosine with a query. Exact for `works`; of all works, exact for the nearest."""
        if works is None:
            return self._best_of_all(query)
        counts = self.starts[works + 1] - self.starts[works]
        firsts = counts.cumsum() - counts
        places = self.places[np.arange(counts.sum()) + (self.starts[works] - firsts).repeat(counts)]
        return np.maximum.reduceat(_products(self.vectors.take(places, axis=0), query), firsts)

    def _best_of_all(self, query: np.ndarray) -> np.ndarray:
        to_centres = self.centres @ query.astype(np.float32)
        nearest = np.argsort(-to_centres / (np.linalg.norm(self.centres, axis=1) + 1e-9))
        read = np.diff(self.cell_starts)[nearest].cumsum() * self.vectors.shape[1]
        scanned, estimated = np.searchsorted(read, [SCANNED_BYTES, (1 + ESTIMATED) * SCANNED_BYTES], side="right") + 1
        farthest = to_centres[nearest[estimated]] if estimated < len(nearest) else -1
        best = np.full(len(self.starts) - 1, farthest, np.float32)
        for number in nearest[scanned:estimated][::-1].tolist():
            best.put(self.owners[self.cell(number)], to_centres[number])
        for cell in map(self.cell, nearest[:scanned].tolist()):
            np.maximum.at(best, self.owners[cell], _products(self.vectors[cell], query))
        return best
