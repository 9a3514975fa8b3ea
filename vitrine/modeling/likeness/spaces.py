"""The spaces in which whole pictures, close-ups and regions are compared, learned from the collection."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import Document
from vitrine.modeling.encoder import region_vectors
from vitrine.modeling.likeness.vectors import Projection, unit

# One unit of each region feature: about the step at which two regions stop looking alike.
FEATURE_STEPS = np.array([14, 6, 8, *[1.0] * 3, *[1.7] * 12, 2.0, 0.7, 0.6, 0.5, 1.2, 0.5], np.float32)
FEATURE_CENTRE = np.array([52, 3, 10, 2.2, 0.7, 1, *[0.8] * 12, -2.6, 0.5, 0.5, 0.65, 0.8, 0.5], np.float32)
# Lifting features onto a sphere of this radius makes their cosine fall with their distance.
SPHERE = 3.0
# Shares of a cosine. Those of the parts that a collection has are scaled to sum to 1.
WHOLE_SHARES = {"encoder": 0.72, "surface": 0.16, "layout": 0.12}
REGION_SHARES = {"encoder": 0.55, "features": 0.45}


def layout(regions: Arrays) -> np.ndarray:
    """Where a picture's edges run and where it is light: orientation histograms and lightness on a coarse grid."""
    grey = regions["miniature"].astype(np.float32)
    dy, dx = np.gradient(grey)
    cell = np.arange(len(grey)) * 6 // len(grey)
    cells = cell[:, None] * 6 + cell
    turn = np.round(np.arctan2(dy, dx) * (6 / np.pi)).astype(int) % 6
    edges = np.bincount((cells * 6 + turn).ravel(), np.sqrt(dx**2 + dy**2).ravel(), 216)
    light = np.bincount(cells.ravel(), (grey - grey.mean()).ravel())
    return np.concatenate([unit(np.sqrt(edges)), 0.25 * unit(light), 0.25 * np.log(regions["aspect"]).clip(-1, 1)])


def _joined(shares: dict[str, float], parts: dict[str, np.ndarray]) -> np.ndarray:
    """Of unit length if no part is missing. A missing one stays zero, so that it favours no work."""
    total = sum(shares[name] for name, part in parts.items() if part.shape[-1])
    return np.concatenate([part * (shares[name] / total) ** 0.5 for name, part in parts.items()], axis=-1)


def as_query(vector: np.ndarray) -> np.ndarray:
    """Scaled to give 1 with its equal, even if the encoder didn't answer in time."""
    return vector / max(float(vector @ vector), 1e-6)


class Spaces(NamedTuple):
    """Without encodings the encoder's two projections have no dimensions."""

    surface: Projection
    layout: Projection
    image: Projection
    region: Projection

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> Self:
        pictures = [each.regions for each in documents if each.regions is not None]
        encodings = [each.encoding for each in documents if each.regions is not None and each.encoding is not None]
        image = region = Projection(np.empty(0, np.float32), np.empty((0, 0), np.float32))
        if encodings:
            image = Projection.fit(np.stack([each["image"] for each in encodings]), 128)
            region = Projection.fit(np.concatenate([region_vectors(each) for each in encodings]), 64)
        surface = Projection.fit(np.concatenate([each["surfaces"] for each in pictures]), 40)
        return cls(surface, Projection.fit(np.stack([layout(each) for each in pictures]), 32), image, region)

    def knows(self, encoding: Arrays | None) -> bool:
        return encoding is not None and len(encoding["image"]) == len(self.image.mean)

    def encoded(self, encoding: Arrays | None) -> np.ndarray:
        """The encoder's view of a whole picture; zeros where there is none."""
        if encoding is None or not self.knows(encoding):
            return np.zeros(self.image.matrix.shape[1], np.float32)
        return self.image(encoding["image"])

    def whole(self, regions: Arrays, encoding: Arrays | None) -> np.ndarray:
        surface, arrangement = self.surface(regions["surfaces"][0]), self.layout(layout(regions))
        return _joined(WHOLE_SHARES, {"surface": surface, "layout": arrangement, "encoder": self.encoded(encoding)})

    def regions(self, regions: Arrays, encoding: Arrays | None) -> np.ndarray:
        steps = (regions["features"] - FEATURE_CENTRE) / FEATURE_STEPS
        lifted = unit(np.column_stack([steps, np.full(len(steps), SPHERE, np.float32)]))
        meaning = np.zeros((len(steps), self.region.matrix.shape[1]), np.float32)
        if encoding is not None and self.knows(encoding) and len(encoding["regions"]) == len(steps):
            meaning = self.region(region_vectors(encoding))
        return _joined(REGION_SHARES, {"features": lifted, "encoder": meaning})

    def as_region(self, regions: Arrays, encoding: Arrays | None) -> np.ndarray:
        """A whole picture as if it were one region of another."""
        merged = {"features": regions["areas"][None] @ regions["features"]}
        return self.regions(merged, encoding and {**encoding, "regions": encoding["image"][None]})[0]
