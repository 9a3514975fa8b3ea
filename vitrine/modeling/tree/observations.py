"""What the model sees of each work: counts of words, features of regions and, if wanted, one vector."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle


def runs(offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions offsets[r]:offsets[r + 1] of each of `rows`, end to end, and the offsets of that new sequence."""
    starts = offsets[rows]
    lengths = offsets[rows + 1] - starts
    ends = np.concatenate([[0], np.cumsum(lengths)])
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1]), ends


def by_group(groups: np.ndarray, count: int, weights: np.ndarray | None = None) -> sparse.csc_array:
    """A (count, rows) matrix that sums rows into their groups."""
    weights = np.ones(len(groups), np.float32) if weights is None else weights
    return sparse.csc_array((weights, groups, np.arange(len(groups) + 1)), shape=(count, len(groups)))


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows scaled to length one. Rows of zeros stay so."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def distribution(counts: np.ndarray, axis: int = -1) -> np.ndarray:
    """Counts scaled to sum to one. Where nothing was counted the result is zero."""
    return counts / np.maximum(counts.sum(axis, keepdims=True), 1e-30)


@dataclass(frozen=True)
class Observations:
    """
    words: (works, vocabulary) counts, which may be fractions.
    regions: (all regions, features); work d owns rows offsets[d]:offsets[d + 1].
    vectors: (works, dimensions), centred; a row of zeros is unknown.
    """

    words: sparse.csr_array
    regions: np.ndarray
    offsets: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, words: Any = None, regions: Sequence[Any] | None = None, vectors: Any = None) -> Self:
        """From a dense or sparse matrix of counts, a (regions, features) array for each work, and a matrix of vectors.

        Any of the three may be left out, and a work may have no words or no regions.
        """
        counts = None if words is None else sparse.csr_array(words, dtype=np.float32)
        sizes = {len(part) for part in (regions, vectors) if part is not None}
        if len(sizes := sizes if counts is None else sizes | {counts.shape[0]}) != 1:
            raise ValueError("Give words, regions or vectors, each with one row for every work.")
        size = sizes.pop()
        regions = [()] * size if regions is None else regions
        present = [np.asarray(rows, np.float32) for rows in regions if len(rows)]
        if any(rows.ndim != 2 or rows.shape[1] != present[0].shape[1] for rows in present):
            raise ValueError("Each work's regions must be an array of (regions, features), with the same features.")
        works = cls(
            sparse.csr_array((size, 0), dtype=np.float32) if counts is None else counts,
            np.concatenate(present) if present else np.zeros((0, 0), np.float32),
            np.cumsum([0, *map(len, regions)]),
            np.zeros((size, 0), np.float32) if vectors is None else np.asarray(vectors, np.float32),
        )
        if not all(np.isfinite(part).all() for part in (works.words.data, works.regions, works.vectors)):
            raise ValueError("Words, regions and vectors must be finite numbers.")
        if works.words.ndim != 2 or works.vectors.ndim != 2 or (works.words.data < 0).any():
            raise ValueError("Words and vectors must be matrices with a row for each work, and no count negative.")
        return works

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        if isinstance(rows, slice) and rows.step is None:
            start, stop, _ = rows.indices(len(self))
            offsets = self.offsets[start : stop + 1]
            regions, offsets = self.regions[offsets[0] : offsets[-1]], offsets - offsets[0]
        else:
            rows = np.arange(len(self))[rows] if isinstance(rows, slice) or rows.dtype == bool else rows
            positions, offsets = runs(self.offsets, rows)
            regions = self.regions[positions]
        return type(self)(self.words[rows], regions, offsets, self.vectors[rows])

    @property
    def owners(self) -> np.ndarray:
        """The work of each region."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    @property
    def words_used(self) -> np.ndarray:
        """The columns in which any work has a count."""
        return np.flatnonzero(np.bincount(self.words.indices))

    def without_words(self) -> Self:
        return replace(self, words=sparse.csr_array(self.words.shape, dtype=np.float32))

    def without_regions(self) -> Self:
        return replace(self, regions=self.regions[:0], offsets=np.zeros_like(self.offsets))

    def to_bundle(self) -> Bundle:
        words = {"counts": self.words.data, "columns": self.words.indices, "starts": self.words.indptr}
        arrays = {"regions": self.regions, "offsets": self.offsets, "vectors": self.vectors}
        return words | arrays | {"vocabulary": self.words.shape[1]}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        shape = len(bundle["vectors"]), bundle["vocabulary"]
        words = sparse.csr_array((bundle["counts"], bundle["columns"], bundle["starts"]), shape=shape)
        return cls(words, bundle["regions"], bundle["offsets"], bundle["vectors"])
