"""The spaces in which whole pictures, close-ups and regions are compared, learned from the collection."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import Document
from vitrine.modeling.encoder import region_vectors
from vitrine.modeling.likeness.vectors import Projection, unit
from vitrine.modeling.regions.appearance import MINIATURE_SIZE
from vitrine.modeling.regions.planes import magnitude, resized

# One unit of each region feature: about the step at which two regions stop looking alike.
FEATURE_STEPS = np.array([14, 6, 8, *[1.0] * 3, *[1.7] * 12, 2.0, 0.7, 0.6, 0.5, 1.2, 0.5], np.float32)
FEATURE_CENTRE = np.array([52, 3, 10, 2.2, 0.7, 1, *[0.8] * 12, -2.6, 0.5, 0.5, 0.65, 0.8, 0.5], np.float32)
# Lifting features onto a sphere of this radius makes their cosine fall with their distance.
SPHERE = 3.0
# Shares of a cosine. Those of the parts that a collection has are scaled to sum to 1.
WHOLE_SHARES = {"encoder": 0.72, "surface": 0.16, "layout": 0.12}
REGION_SHARES = {"encoder": 0.55, "features": 0.45}
USED = ("aspect", "boxes", "features", "miniature", "surfaces", "swatches")
LAYOUT_GRID = 6
LAYOUT_TURNS = 6
LAYOUT_BINS = LAYOUT_GRID**2 * LAYOUT_TURNS
# For each pixel of a miniature, the first bin of its cell's histogram.
_CELLS = np.kron(
    np.arange(0, LAYOUT_BINS, LAYOUT_TURNS).reshape(LAYOUT_GRID, -1), np.ones((MINIATURE_SIZE // LAYOUT_GRID,) * 2, int)
)


class Picture(NamedTuple):
    """The arrays of `regions.analyse` and, where there are any, of `Encoder.describe`."""

    regions: Arrays
    encoding: Arrays | None


class Looks(NamedTuple):
    """Some pictures, as unit vectors."""

    surfaces: np.ndarray  # (pictures, the whole and its close-ups, dimensions)
    encoded: np.ndarray  # (pictures, dimensions), the encoder's view alone; zeros where there is none
    wholes: np.ndarray  # (pictures, dimensions)


def pictures_of(documents: Sequence[Document]) -> list[Picture]:
    """A document may read an array from disk each time that it is asked, so each is asked for once."""
    return [
        Picture({name: each.regions[name] for name in USED}, each.encoding and dict(each.encoding))
        for each in documents
        if each.regions is not None
    ]


def stacked(pictures: Sequence[Picture], name: str) -> np.ndarray:
    return np.array([each.regions[name] for each in pictures])


def _layout(regions: Arrays) -> np.ndarray:
    """Where a picture's edges run and where it is light: orientation histograms and lightness on a coarse grid."""
    grey = regions["miniature"].astype(np.float32)
    dx, dy = (cv2.Sobel(grey, -1, x, y, ksize=1) for x, y in ((1, 0), (0, 1)))
    turns = (np.arctan2(dy, dx) * np.float32(LAYOUT_TURNS / np.pi) + (LAYOUT_TURNS + 0.5)).astype(np.uint8)
    edges = np.bincount((_CELLS + turns % LAYOUT_TURNS).ravel(), magnitude(dx, dy).ravel(), LAYOUT_BINS)
    return np.concatenate([edges, resized(grey, LAYOUT_GRID, LAYOUT_GRID).ravel()])


def _layouts(pictures: Sequence[Picture]) -> np.ndarray:
    edges, light = np.split(np.array([_layout(each.regions) for each in pictures]), [LAYOUT_BINS], axis=1)
    shape = np.log(stacked(pictures, "aspect")).clip(-1, 1)
    return np.hstack([unit(np.sqrt(edges)), 0.25 * unit(light - light.mean(1, keepdims=True)), 0.25 * shape])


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
    def fit(cls, pictures: Sequence[Picture]) -> Self:
        image = region = Projection(np.empty(0, np.float32), np.empty((0, 0), np.float32))
        if encodings := [each.encoding for each in pictures if each.encoding is not None]:
            image = Projection.fit(np.stack([each["image"] for each in encodings]), 128)
            region = Projection.fit(np.concatenate([region_vectors(each) for each in encodings]), 64)
        surface = Projection.fit(np.concatenate(stacked(pictures, "surfaces")), 40)
        return cls(surface, Projection.fit(_layouts(pictures), 32), image, region)

    def _encodings(self, pictures: Sequence[Picture]) -> dict[int, Arrays]:
        """Those that can be compared with the collection's, by their picture's place."""
        encodings = enumerate(each.encoding for each in pictures)
        return {place: each for place, each in encodings if each and len(each["image"]) == len(self.image.mean)}

    def looks(self, pictures: Sequence[Picture]) -> Looks:
        surfaces = self.surface(stacked(pictures, "surfaces"))
        encoded = np.zeros((len(pictures), self.image.dimensions), np.float32)
        if encodings := self._encodings(pictures):
            encoded[list(encodings)] = self.image(np.array([each["image"] for each in encodings.values()]))
        parts = {"surface": surfaces[:, 0], "layout": self.layout(_layouts(pictures)), "encoder": encoded}
        return Looks(surfaces, encoded, _joined(WHOLE_SHARES, parts))

    def regions(self, pictures: Sequence[Picture]) -> np.ndarray:
        """A row for each region, picture after picture."""
        features = [each.regions["features"] for each in pictures]
        steps = (np.concatenate(features) - FEATURE_CENTRE) / FEATURE_STEPS
        lifted = unit(np.column_stack([steps, np.full(len(steps), SPHERE, np.float32)]))
        meaning = np.zeros((len(steps), self.region.dimensions), np.float32)
        encodings = self._encodings(pictures).items()
        if known := {
            place: each["regions"] for place, each in encodings if len(each["regions"]) == len(features[place])
        }:
            rows = np.repeat([place in known for place in range(len(pictures))], list(map(len, features)))
            meaning[rows] = self.region(region_vectors({"regions": np.concatenate(list(known.values()))}))
        return _joined(REGION_SHARES, {"features": lifted, "encoder": meaning})

    def as_region(self, picture: Picture) -> np.ndarray:
        """A whole picture as if it were one region of another."""
        regions, encoding = picture
        merged = {"features": regions["areas"][None] @ regions["features"]}
        return self.regions([Picture(merged, encoding and {**encoding, "regions": encoding["image"][None]})])[0]
