"""Blobworld (Carson and others): a Gaussian mixture over colour, texture and position, then connected components."""

import warnings

import cv2
import numpy as np
from skimage.measure import label
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from vitrine.modeling.regions.ncuts import MAX_REGIONS, SMALLEST_AREA
from vitrine.modeling.regions.planes import ORIENTATIONS, Planes
from vitrine.modeling.regions.superpixels import filled

COMPONENTS = range(1, 6)
SAMPLES = 700


def _pixel_features(planes: Planes) -> np.ndarray:
    """Smoothed colour, contrast, anisotropy and position, in units of roughly one noticeable step: (pixels, 7)."""
    energy = cv2.GaussianBlur(planes.energy[..., :ORIENTATIONS], (0, 0), 3)
    rows, columns = np.indices(planes.lab.shape[:2]) * (3 / max(planes.lab.shape))
    colour = cv2.GaussianBlur(planes.lab, (0, 0), 1.5) / (12, 6, 6)
    contrast = np.sqrt(energy.mean(2))
    return np.dstack([colour, contrast, np.sqrt(energy.max(2)) - contrast, columns, rows]).reshape(-1, 7)


def blobworld(planes: Planes) -> np.ndarray:
    """The mixture of shortest description length, split into connected blobs: (H, W) labels."""
    points = _pixel_features(planes)
    sample = np.random.default_rng(0).choice(points, min(SAMPLES, len(points)), replace=False)
    # An even spread of positions is never Gaussian, so on a flat picture more components would always seem to fit.
    counts = COMPONENTS if np.ptp(points[:, :5], axis=0).max() > 0.2 else [1]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixtures = [GaussianMixture(n, reg_covar=0.05, tol=0.01, random_state=0).fit(sample) for n in counts]
    best = min(mixtures, key=lambda mixture: mixture.bic(sample))
    blobs = label(best.predict(points).reshape(planes.lab.shape[:2]) + 1, connectivity=1)
    sizes = np.bincount(blobs.ravel())
    largest = np.argsort(-sizes, kind="stable")[:MAX_REGIONS]
    kept = largest[sizes[largest] >= min(SMALLEST_AREA * blobs.size, sizes.max())]
    return filled(np.where(np.isin(blobs, kept), blobs, 0))
