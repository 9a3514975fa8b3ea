"""One short vector for each work, in which works with like words and like regions lie close together."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.tree.observations import Observations, by_group, unit

SAMPLE = 8192
WORD_DIMENSIONS = 48
REGION_DIMENSIONS = 24
WAVES = 256


@dataclass(frozen=True)
class Projection:
    """Rows, dense or sparse, as unit vectors on their principal axes. Rows of zeros are unknown, and stay zero."""

    axes: np.ndarray
    offset: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray | sparse.csr_array, dimensions: int) -> Self:
        from sklearn.utils.extmath import randomized_svd  # Slow to import, and only training needs it.

        rows = rows[np.flatnonzero(abs(rows).sum(1))]
        if not rows.shape[0]:
            return cls(np.zeros((rows.shape[1], 0), np.float32), np.zeros(0, np.float32))
        # The axes of the uncentred rows include their mean, and sparse rows stay sparse.
        axes = randomized_svd(rows, min(dimensions, *rows.shape), n_iter=3, random_state=0)[2].T.astype(np.float32)
        return cls(np.ascontiguousarray(axes), (rows @ axes).mean(0))

    def __call__(self, rows: np.ndarray | sparse.csr_array) -> np.ndarray:
        centred = rows @ self.axes - self.offset
        # What is left of a row that equals the mean is rounding, not a direction.
        known = np.linalg.norm(centred, axis=1) > 1e-4 * np.linalg.norm(self.offset)
        return unit(centred) * (known & (abs(rows).sum(1) > 0))[:, None]


@dataclass(frozen=True)
class Sketcher:
    """Words by latent semantic analysis; regions by the mean of their random Fourier features."""

    rarity: np.ndarray
    waves: np.ndarray
    words: Projection
    regions: Projection

    @classmethod
    def fit(cls, works: Observations, rng: np.random.Generator) -> Self:
        works = works[:: len(works) // SAMPLE + 1]
        holders = np.bincount(works.words.indices, minlength=works.words.shape[1])
        rarity = np.log((len(works) + 2) / (holders + 1)).astype(np.float32)
        width = works.regions.shape[1]
        spread = works.regions.std(0)[:, None] + 1e-6 if len(works.regions) else 1
        waves = (rng.normal(size=(width, WAVES // 2)) / spread / np.sqrt(max(width, 1))).astype(np.float32)
        words = Projection.fit(_weighted(works.words, rarity), WORD_DIMENSIONS)
        return cls(rarity, waves, words, Projection.fit(_pooled(works, waves), REGION_DIMENSIONS))

    def weighted(self, words: sparse.csr_array, power: float = 1) -> sparse.csr_array:
        """Counts times their words' rarity to this power, as unit vectors."""
        return _weighted(words, self.rarity**power)

    def pooled(self, works: Observations) -> np.ndarray:
        return _pooled(works, self.waves)

    def of_words(self, words: sparse.csr_array) -> np.ndarray:
        return self.words(self.weighted(words))

    def of_regions(self, works: Observations) -> np.ndarray:
        return self.regions(self.pooled(works))

    def __call__(self, works: Observations) -> np.ndarray:
        blocks = (works[start : start + SAMPLE] for start in range(0, len(works), SAMPLE))
        return np.vstack([unit(np.hstack([self.of_words(block.words), self.of_regions(block)])) for block in blocks])

    def to_bundle(self) -> Bundle:
        projections = nest("words", vars(self.words)) | nest("regions", vars(self.regions))
        return projections | {"rarity": self.rarity, "waves": self.waves}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        projections = (Projection(**unnest(name, bundle)) for name in ("words", "regions"))
        return cls(bundle["rarity"], bundle["waves"], *projections)


def _weighted(words: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    values, rows = words.data * rarity[words.indices], np.repeat(np.arange(words.shape[0]), np.diff(words.indptr))
    values /= np.maximum(np.sqrt(np.bincount(rows, values**2)), 1e-12)[rows]
    return sparse.csr_array((values, words.indices, words.indptr), shape=words.shape)


def _pooled(works: Observations, waves: np.ndarray) -> np.ndarray:
    phases = works.regions.reshape(len(works.regions), len(waves)) @ waves
    return unit(by_group(works.owners, len(works)) @ np.hstack([np.sin(phases), np.cos(phases)]))
