"""Every picture's vector, to be compared with a text's: exactly while they are few, else roughly and then exactly."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.corpus import Corpus
from vitrine.modeling.ranking.blocks import blocks, spaced
from vitrine.modeling.tree.observations import unit
from vitrine.modeling.vectors import image_vectors

SCANNED_CELLS = 12_000_000
LEAST_SCANNED_WIDTH = 64
SAMPLE = 20_000
STEPS = 24  # in a standard deviation, as stored
# A few pictures say little about their spread, so the usual total variance counts as this many more.
USUAL_VARIANCE, USUAL_WORKS = 0.4, 3


@dataclass(frozen=True)
class Pictures:
    """Whitened coordinates, on axes ordered by how much words use them: `head` is scanned, and `tail` is looked up.

    (picture - mean) @ text equals coordinates @ (text @ text_axes). A work with no picture lies at the mean.
    """

    mean: np.ndarray
    axes: np.ndarray  # (width, width)
    text_axes: np.ndarray
    head: np.ndarray
    tail: np.ndarray
    present: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus, words: np.ndarray) -> Self:
        width = words.shape[1]
        sample = image_vectors(spaced([work for work in corpus if work.encoding is not None], SAMPLE), width)
        sample -= (mean := sample.mean(0))
        scatter, principal = np.linalg.eigh(sample.T @ sample)
        spreads = np.sqrt((scatter.clip(0) + USUAL_WORKS * USUAL_VARIANCE / width) / (len(sample) + USUAL_WORKS))
        asked = unit(words @ (principal * spreads))
        turn = np.linalg.eigh(asked.T @ asked)[1][:, ::-1]
        return cls._of(mean, (principal / spreads) @ turn, (principal * spreads) @ turn, corpus)

    def like(self, documents: Corpus) -> Self:
        """Other works on the same axes."""
        return self._of(self.mean, self.axes, self.text_axes, documents)

    @classmethod
    def _of(cls, mean: np.ndarray, axes: np.ndarray, text_axes: np.ndarray, corpus: Corpus) -> Self:
        size, width = len(corpus), len(mean)
        scanned = min(width, max(LEAST_SCANNED_WIDTH, SCANNED_CELLS // max(size, 1)))
        head, tail = np.empty((size, scanned), np.float32), np.empty((size, width - scanned), np.int8)
        present = np.array([work.encoding is not None for work in corpus], bool)
        for rows, block in blocks(corpus):
            turned = (image_vectors(block, width) - mean) @ axes * present[rows, None]
            head[rows], tail[rows] = turned[:, :scanned], (STEPS * turned[:, scanned:]).round().clip(-127, 127)
        return cls(mean, axes, text_axes, head, tail, present)

    @property
    def is_pruned(self) -> bool:
        return self.tail.shape[1] > 0

    def roughly(self, direction: np.ndarray) -> np.ndarray:
        """Every work's coordinate along a direction (width,), leaving out the tail."""
        return self.head @ direction[: self.head.shape[1]]

    def exactly(self, directions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """These works' coordinates along one direction (width,) or several (width, k)."""
        first, rest = np.split(directions, [self.head.shape[1]])
        return self.head[rows] @ first + self.tail[rows].astype(np.float32) @ (rest / STEPS)
