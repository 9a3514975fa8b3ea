"""Cuts a picture into regions and describes each with the papers' features."""

import cv2
import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.regions.appearance import appearance_of, cropped
from vitrine.modeling.regions.features import FEATURE_BLOCKS, FEATURE_COUNT, features_of
from vitrine.modeling.regions.ncuts import normalized_cuts
from vitrine.modeling.regions.outlining import outlines
from vitrine.modeling.regions.planes import Planes, planes_of

__all__ = [
    "FEATURE_BLOCKS",
    "FEATURE_COUNT",
    "INPUT_SIZE",
    "METHODS",
    "VERSION",
    "analyse",
    "cropped",
    "outlines",
    "segment",
]

# Stored analyses are keyed by this: change it whenever `analyse` would answer differently.
VERSION = "ncuts-1"
INPUT_SIZE = 400
METHODS = ("ncuts", "blobworld")


def _labels(planes: Planes, method: str) -> np.ndarray:
    """Regions at working size, numbered from the largest."""
    if method == "ncuts":
        labels = normalized_cuts(planes)
    elif method == "blobworld":
        from vitrine.modeling.regions.blobworld import blobworld  # scikit-learn takes a second to import

        labels = blobworld(planes)
    else:
        raise ValueError(f"Unknown segmenter {method!r}: choose from {', '.join(METHODS)}.")
    return np.argsort(np.argsort(-np.bincount(labels.ravel()), kind="stable")).astype(np.uint8)[labels]


def segment(pixels: np.ndarray, method: str = "ncuts") -> np.ndarray:
    """The number of each pixel's region, from 0 for the largest: (H, W, 3) uint8 to (H, W) uint8."""
    labels = _labels(planes_of(pixels), method)
    return cv2.resize(labels, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def analyse(pixels: np.ndarray) -> Arrays:
    """Everything that is stored of a picture without the encoder.

    labels (h, w) at working size; features (R, F); boxes (R, 4) as x0, y0, x1, y1 in 0..1; areas (R,), summing to 1;
    and the arrays of `appearance_of`.
    """
    planes = planes_of(pixels)
    labels = _labels(planes, "ncuts")
    areas = np.bincount(labels.ravel()) / labels.size
    boxes = np.array([cv2.boundingRect((labels == region).view(np.uint8)) for region in range(len(areas))])
    boxes[:, 2:] += boxes[:, :2]
    return {
        "labels": labels,
        "features": features_of(planes, labels),
        "boxes": (boxes / (labels.shape[::-1] * 2)).astype(np.float32),
        "areas": areas.astype(np.float32),
        **appearance_of(pixels),
    }
