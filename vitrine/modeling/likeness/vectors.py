"""Short vectors of unit length, kept as bytes."""

from typing import NamedTuple, Self

import numpy as np

UNIT = 127


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors))[..., None], 1e-9)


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
        rows -= mean
        variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
        variances, axes = variances[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
        floor = max(variances[0], 1e-9) * (1e-4 + 1 / (len(rows) + 1))
        return cls(mean, (axes / (variances + floor) ** 0.25).astype(np.float32))

    @property
    def dimensions(self) -> int:
        return self.matrix.shape[1]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return unit((rows.astype(np.float32) - self.mean) @ self.matrix)
