"""Named numbers that speak for or against a word in each work. What is left out is zero."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

import numpy as np


class Sparse(NamedTuple):
    """Values for a few works, in ascending rows."""

    rows: np.ndarray
    values: np.ndarray

    @classmethod
    def strongest(cls, parts: Iterable[tuple[np.ndarray, np.ndarray | float]], size: int) -> Self:
        """Each work's greatest value among (rows, values) in any order."""
        dense = np.zeros(size, np.float32)
        for rows, values in parts:
            np.maximum.at(dense, rows, np.asarray(values, np.float32))
        rows = np.flatnonzero(dense > 0)
        return cls(rows, dense[rows])

    def at(self, rows: np.ndarray) -> np.ndarray:
        if not len(self.rows):
            return np.zeros(len(rows), np.float32)
        places = np.searchsorted(self.rows, rows.astype(self.rows.dtype)).clip(max=len(self.rows) - 1)
        return self.values[places] * (self.rows[places] == rows)

    def where(self, kept: np.ndarray) -> "Sparse":
        return Sparse(self.rows[kept], self.values[kept])


# One number for each work, for a few, or for all alike.
Evidence = Mapping[str, np.ndarray | Sparse | float]


def at(evidence: Evidence, rows: np.ndarray) -> dict[str, np.ndarray]:
    def pick(value: np.ndarray | Sparse | float) -> np.ndarray:
        if isinstance(value, Sparse):
            return value.at(rows)
        return np.asarray(value)[rows] if np.ndim(value) else np.full(len(rows), value, np.float32)

    return {name: pick(value) for name, value in evidence.items()}
