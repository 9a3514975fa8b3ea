"""The look of a picture without the encoder: its edges, surface, layout of colour and format, as one vector."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Arrays, Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.tree.observations import unit

ORIENTATIONS = 8
CELLS = 6
MAX_AXES = 256
PARTS = {"edges": 1.0, "surface": 1.15, "colours": 0.5, "format": 0.5}
# Logs of width over height, each standing for the formats near it.
FORMATS = np.linspace(-1.2, 1.2, 13, dtype=np.float32)


@dataclass(frozen=True)
class Whitening:
    """Rows as unit vectors, centred and with their strongest directions damped. Rows of zeros stay so."""

    mean: np.ndarray
    matrix: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, power: float, most: int | None = None) -> Self:
        rows = rows[rows.any(1)]
        if len(rows) < 2:
            return cls(np.zeros(0, np.float32), np.zeros((0, 0), np.float32))
        centred = rows - (mean := rows.mean(0))
        if len(rows) > len(mean):
            variances, axes = (part[..., ::-1] for part in np.linalg.eigh(centred.T @ centred))
        else:
            _, spread, turned = np.linalg.svd(centred, full_matrices=False)
            variances, axes = spread**2, turned.T
        damped = axes / (variances.clip(0) + 0.3 * variances.mean() + 1e-9) ** power
        return cls(mean, np.ascontiguousarray(damped[:, :most], np.float32))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        if not self.matrix.size:
            return np.zeros((len(rows), 0), np.float32)
        return unit((rows - self.mean) @ self.matrix) * rows.any(1, keepdims=True)


@dataclass(frozen=True)
class Gist:
    """The parts' principal components, side by side."""

    parts: dict[str, Whitening]

    @classmethod
    def fit(cls, documents: Corpus) -> Self:
        pictures = [document.regions for document in documents if document.regions is not None]
        measured = _measure(pictures) if pictures else dict.fromkeys(PARTS, np.zeros((0, 0)))
        return cls({name: Whitening.fit(rows, 0.3, MAX_AXES) for name, rows in measured.items()})

    def __call__(self, documents: Corpus) -> np.ndarray:
        width = sum(part.matrix.shape[1] for part in self.parts.values())
        features = np.zeros((len(documents), width), np.float32)
        pictures = {row: document.regions for row, document in enumerate(documents) if document.regions is not None}
        if pictures and width:
            measured = _measure(list(pictures.values()))
            parts = [weight * self.parts[name](measured[name]) for name, weight in PARTS.items()]
            features[list(pictures)] = unit(np.hstack(parts))
        return features

    def to_bundle(self) -> Bundle:
        return {key: value for name, part in self.parts.items() for key, value in nest(name, vars(part)).items()}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls({name: Whitening(**unnest(name, bundle)) for name in PARTS})


def _measure(pictures: list[Arrays]) -> dict[str, np.ndarray]:
    names = ("miniature", "surfaces", "swatches", "aspect")
    greys, surfaces, swatches, aspects = (np.array([each[name] for each in pictures], np.float32) for name in names)
    count, side = swatches.shape[:2]
    return {
        # A few at a time stay in the cache.
        "edges": np.concatenate([_edges(greys[start : start + 32]) for start in range(0, count, 32)]),
        "surface": np.hstack([surfaces[:, 0], surfaces[:, 1:].mean(1)]),
        "colours": swatches.reshape(count, 4, side // 4, 4, side // 4, 3).mean((2, 4)).reshape(count, -1) + 1,
        "format": np.exp(-((np.log(aspects).clip(FORMATS[0], FORMATS[-1]) - FORMATS) ** 2) / 0.08),
    }


def _edges(greys: np.ndarray) -> np.ndarray:
    """Histograms of oriented gradients on a grid, each scaled by the contrast around it."""
    count, side, _ = greys.shape
    down, across = np.gradient(greys, axis=(1, 2))
    strength, turn = np.hypot(down, across), np.arctan2(down, across) * (ORIENTATIONS / np.pi)
    below = np.floor(turn)
    along = np.arange(side) * CELLS // side
    cells = ((np.arange(count)[:, None, None] * CELLS + along[:, None]) * CELLS + along) * ORIENTATIONS
    histograms = np.zeros(count * CELLS**2 * ORIENTATIONS)
    for step, share in ((0, 1 - turn + below), (1, turn - below)):
        bins = cells + (below.astype(np.int32) + step) % ORIENTATIONS
        histograms += np.bincount(bins.ravel(), (strength * share).ravel(), len(histograms))
    grid = histograms.reshape(count, -1, ORIENTATIONS)
    contrast = grid.sum(2, keepdims=True)
    return np.sqrt(grid / (contrast + 0.3 * contrast.mean(1, keepdims=True) + 1)).reshape(count, -1).astype(np.float32)
