"""Many vectors, to be compared with a few: exactly while they are few enough, then coarsely with an exact top."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.corpus import Corpus

SCANNED_CELLS = 24_000_000
LEAST_SCANNED_WIDTH = 96
RESCORED = 4000
SAMPLE = 20_000
BLOCK = 8192


@dataclass(frozen=True)
class Vectors:
    """Coordinates on the principal axes: the leading ones in `head`, which is scanned, and the rest in `tail`.

    A row that was all zeros stands for a work with no vector, and lies at the mean.
    """

    mean: np.ndarray
    axes: np.ndarray  # (width, width), one in each column
    variances: np.ndarray
    head: np.ndarray
    tail: np.ndarray
    present: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray) -> Self:
        present = np.flatnonzero(vectors.any(1))
        sample = vectors[present[:: len(present) // SAMPLE + 1]].astype(np.float32)
        mean = sample.sum(0) / max(len(sample), 1)
        sample -= mean
        if len(sample) < len(mean):
            _, spread, turned = np.linalg.svd(sample)
            variances, axes = np.pad(spread**2, (0, len(mean) - len(spread))), turned.T
        else:
            variances, axes = (part[..., ::-1] for part in np.linalg.eigh(sample.T @ sample))
        return cls._of(mean, np.ascontiguousarray(axes), variances.clip(0) / max(len(sample), 1), vectors)

    def like(self, vectors: np.ndarray) -> Self:
        """Other vectors on the same axes."""
        return self._of(self.mean, self.axes, self.variances, vectors)

    @classmethod
    def _of(cls, mean: np.ndarray, axes: np.ndarray, variances: np.ndarray, vectors: np.ndarray) -> Self:
        rows, width = vectors.shape
        scanned = min(width, max(LEAST_SCANNED_WIDTH, SCANNED_CELLS // max(rows, 1)))
        head, tail = np.empty((rows, scanned), np.float32), np.empty((rows, width - scanned), np.float16)
        present = vectors.any(1)
        for block in (slice(start, start + BLOCK) for start in range(0, rows, BLOCK)):
            turned = (vectors[block].astype(np.float32) - mean) @ axes * present[block, None]
            head[block], tail[block] = turned[:, :scanned], turned[:, scanned:]
        return cls(mean, axes, variances, head, tail, present)

    @property
    def width(self) -> int:
        return len(self.mean)

    def coordinates(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.hstack([self.head[rows], self.tail[rows]], dtype=np.float32)

    def spread(self, directions: np.ndarray) -> np.ndarray:
        """The standard deviation of `along` in the collection that the axes were fitted to; never zero."""
        return np.sqrt(directions**2 @ self.variances) + np.float32(1e-4)

    def along(self, directions: np.ndarray) -> np.ndarray:
        """Each row's coordinates times directions (k, width) on the same axes: (k, rows)."""
        scanned = self.head.shape[1]
        products = np.ascontiguousarray((self.head @ directions[:, :scanned].T).T)
        if self.tail.shape[1]:
            for product, direction in zip(products, directions, strict=True):
                best = leading(product, RESCORED)
                product[best] += self.tail[best].astype(np.float32) @ direction[scanned:]
        return products


def encoding_width(documents: Corpus) -> int:
    return next((len(document.encoding["image"]) for document in documents if document.encoding is not None), 0)


def image_vectors(documents: Corpus, width: int, kind: type = np.float32) -> np.ndarray:
    """The encoder's vector for each work, or zeros where it has none."""
    vectors: np.ndarray = np.zeros((len(documents), width), kind)
    for row, document in enumerate(documents):
        if width and document.encoding is not None:
            vectors[row] = document.encoding["image"]
    return vectors


def leading(scores: np.ndarray, count: int) -> np.ndarray:
    """The rows of the `count` highest scores, best first; equal scores keep their order."""
    rows = np.arange(len(scores))
    if 0 < count < len(scores):
        rows = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
