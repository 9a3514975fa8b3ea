"""Short int8 vectors, several to a work, and the search for each work's best."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

UNIT = 127
# Up to this many vectors are scored exactly. Of the rest, each counts as the centre of its cell.
EXACT_VECTORS = 60_000
VECTORS_PER_CELL = 1500
SAMPLES_PER_CELL = 30
BLOCK = 2048


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def quantised(vectors: np.ndarray) -> np.ndarray:
    return np.round(vectors * UNIT).astype(np.int8)


class Projection(NamedTuple):
    """Principal components, half whitened: the first few would otherwise decide every comparison."""

    mean: np.ndarray
    matrix: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, dimensions: int) -> Self:
        """A few rows span little, so their covariance is shrunk, and they are centred only in part."""
        rows = rows.astype(np.float32)
        mean = rows.sum(0) / (len(rows) + 1)
        variances, axes = np.linalg.eigh(((rows - mean).T @ (rows - mean)).astype(np.float64))
        variances, axes = variances[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
        floor = max(variances[0], 1e-9) * (1e-4 + 1 / (len(rows) + 1))
        return cls(mean, (axes / (variances + floor) ** 0.25).astype(np.float32))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return unit((rows.astype(np.float32) - self.mean) @ self.matrix)


def _products(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """NumPy multiplies only floats quickly, so the vectors are widened a block at a time, inside the cache."""
    products = np.empty(len(vectors), np.float32)
    for start in range(0, len(vectors), BLOCK):
        np.dot(vectors[start : start + BLOCK].astype(np.float32), others, out=products[start : start + BLOCK])
    return products


def _cells(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """K-means on a sample: the centres, and each vector's nearest."""
    from sklearn.cluster import KMeans

    count = len(vectors) // VECTORS_PER_CELL
    sample = np.random.default_rng(0).choice(vectors, count * SAMPLES_PER_CELL, replace=False) / np.float32(UNIT)
    means = KMeans(count, init="random", n_init=1, max_iter=10, random_state=0).fit(sample)
    blocks = np.array_split(vectors, len(vectors) // (8 * BLOCK) + 1)
    cell_of = np.concatenate([means.predict(block / np.float32(UNIT)) for block in blocks])
    return means.cluster_centers_, cell_of.astype(np.uint16)


@dataclass(frozen=True)
class Index:
    """Vectors in order of work. Every work has at least one. A small index has no cells."""

    vectors: np.ndarray  # (vectors, dimensions) int8
    starts: np.ndarray  # (works + 1,)
    centres: np.ndarray  # (cells, dimensions)
    cell_of: np.ndarray  # (vectors,)
    by_cell: np.ndarray  # (vectors,) positions in `vectors`, cell after cell
    cell_starts: np.ndarray  # (cells + 1,)

    @classmethod
    def build(cls, vectors: np.ndarray, counts: np.ndarray) -> Self:
        centres, cell_of = np.empty((0, vectors.shape[1]), np.float32), np.empty(0, np.uint16)
        if len(vectors) > EXACT_VECTORS:
            centres, cell_of = _cells(vectors)
        by_cell = cell_of.argsort(kind="stable").astype(np.int32)
        cell_starts = np.searchsorted(cell_of[by_cell], np.arange(len(centres) + 1))
        return cls(
            vectors, np.concatenate([[0], np.cumsum(counts, dtype=np.intp)]), centres, cell_of, by_cell, cell_starts
        )

    def of_work(self, work: int, query: np.ndarray) -> np.ndarray:
        """The cosine of a query with each of one work's vectors."""
        return self.vectors[self.starts[work] : self.starts[work + 1]] @ query / UNIT

    def members(self, cell: int) -> np.ndarray:
        return self.by_cell[self.cell_starts[cell] : self.cell_starts[cell + 1]]

    def groups(self) -> list[np.ndarray]:
        """Positions of vectors, cell by cell."""
        return [self.members(cell) for cell in range(len(self.centres))] or [np.arange(len(self.vectors))]

    def best(self, query: np.ndarray) -> np.ndarray:
        """Each work's highest cosine with a query: (works,)."""
        query = query.astype(np.float32)
        if not len(self.centres):
            cosines = _products(self.vectors, query / UNIT)
        else:
            to_centres = self.centres @ query
            cosines = to_centres.take(self.cell_of)
            nearest = np.argsort(-to_centres)
            wanted = np.searchsorted(np.diff(self.cell_starts)[nearest].cumsum(), EXACT_VECTORS) + 1
            exact = np.concatenate([self.members(cell) for cell in nearest[:wanted]])
            cosines[exact] = _products(self.vectors.take(exact, axis=0), query / UNIT)
        return cosines if len(cosines) == len(self.starts) - 1 else np.maximum.reduceat(cosines, self.starts[:-1])
