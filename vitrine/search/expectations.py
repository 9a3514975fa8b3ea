"""What a record leads one to expect of its picture: the average look of other works with the same values."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from vitrine.modeling.ranking.postings import Postings
from vitrine.search.indexing.layers import Layer

# A value's look is shrunk to the collection's, which counts as this many works.
SHRINKAGE = 4
# Records whose values promise less than this about the picture can't be judged.
LEAST_PROMISE = 0.25
RIVALS = 200
BLOCK = 8192


class Expectations:
    """Learned from a training's layer, and applied to it or to later ones."""

    def __init__(self, trained: Layer) -> None:
        self.trained = trained
        self.columns: dict[tuple[int, str], int] = {}
        for kind, table in enumerate(_tables(trained)):
            for code in np.flatnonzero(np.diff(table.starts) > 1).tolist():
                self.columns[kind, table.key(code)] = len(self.columns)
        rows, vectors = _pictures(trained)
        self.rivals = vectors[:: len(rows) // RIVALS + 1].astype(np.float32)
        self.mean = vectors.sum(0, np.float64).astype(np.float32) / max(len(rows), 1)
        self.scale = float(np.linalg.norm(self.rivals - self.mean, axis=1).sum()) / max(len(self.rivals), 1) + 1e-6
        held = self._held(trained)[rows]
        self.holders = held.sum(0)
        self.sums = np.zeros((len(self.columns), vectors.shape[1]), np.float32)
        for block in _blocks(len(rows)):
            self.sums += held[block].T @ (vectors[block] - self.mean)

    def fits(self, layer: Layer) -> np.ndarray:
        """For each work, the share of other pictures that suit its record worse than its own; 1 if it can't be told."""
        fits = np.ones(len(layer.ids), np.float32)
        rows, vectors = _pictures(layer)
        if not (len(rows) and len(self.rivals)):
            return fits
        shares = sparse.csr_array(self._held(layer)[rows] / (self.holders + SHRINKAGE).astype(np.float32))
        for block in _blocks(len(rows)):
            own = vectors[block] - self.mean
            expected = shares[block] @ self.sums
            if layer is self.trained:
                expected -= shares[block].sum(1)[:, None] * own
            suits, others = np.einsum("wd,wd->w", expected, own), expected @ (self.rivals - self.mean).T
            # Of those that every rival beats, the one furthest behind comes first.
            behind = (others.mean(1) - suits) / (others.std(1) + 1e-6)
            share = (others < suits[:, None]).mean(1) + (1 - np.tanh(behind / 4)) / (2 * RIVALS)
            telling = np.linalg.norm(expected, axis=1) >= LEAST_PROMISE * self.scale
            fits[rows[block]] = np.where(telling, share.clip(max=1), 1)
        return fits

    def _held(self, layer: Layer) -> sparse.csr_array:
        """(works, values): 1 where the record has the value."""
        rows, columns = [], []
        for kind, table in enumerate(_tables(layer)):
            known = np.array([self.columns.get((kind, table.key(code)), -1) for code in range(len(table))], int)
            column = np.repeat(known, np.diff(table.starts))
            rows.append(table.entries[column >= 0])
            columns.append(column[column >= 0])
        places = np.concatenate(rows), np.concatenate(columns)
        return sparse.csr_array((np.ones(len(places[0]), np.float32), places), (len(layer.ids), len(self.columns)))


def _tables(layer: Layer) -> list[Postings]:
    values = layer.index.values
    return [values.tags, *map(values.facet, ("classification", "medium", "culture", "artist"))]


def _pictures(layer: Layer) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have a picture, and a vector for each."""
    shelf = layer.likeness and layer.likeness.shelf
    return (shelf.rows, shelf.wholes.vectors) if shelf else (np.zeros(0, int), np.zeros((0, 0), np.int8))


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, count, BLOCK))
