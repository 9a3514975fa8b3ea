"""The papers' description of a region: colour, oriented energy, size, position and shape."""

import cv2
import numpy as np
from scipy import sparse

from vitrine.modeling.regions.planes import Planes

FEATURE_BLOCKS = {
    "colour": slice(0, 3),  # mean L*, a*, b*
    "colour_deviation": slice(3, 6),  # log
    "texture": slice(6, 18),  # log of mean energy: three scales by four orientations
    "size": slice(18, 19),  # log of the share of the picture
    "position": slice(19, 21),  # centre of mass, x and y in 0..1
    "shape": slice(21, 24),  # convexity, log first moment, root of area over boundary length squared
}
FEATURE_COUNT = 24
# Added before taking logarithms, so that differences below the noise of an 8-bit image count for little.
COLOUR_NOISE = 0.5
ENERGY_NOISE = 0.1


def means(labels: np.ndarray, *planes: np.ndarray) -> list[np.ndarray]:
    """For each plane, which has C values for each entry of `labels`, its mean within labels 0, 1, …: (labels, C)."""
    flat = labels.ravel()
    sizes = np.bincount(flat)[:, None]
    members = sparse.csc_array(
        (np.ones(flat.size, np.float32), flat, np.arange(flat.size + 1)), (len(sizes), flat.size)
    )
    return [members @ plane.reshape(flat.size, -1) / sizes for plane in planes]


def contours(mask: np.ndarray) -> list[np.ndarray]:
    """The outer and inner borders of a mask, each (points, 1, 2) as x, y."""
    return list(cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])


def _geometry(mask: np.ndarray) -> list[float]:
    moments = cv2.moments(mask.astype(np.uint8), binaryImage=True)
    area = moments["m00"]
    borders = contours(mask)
    hull = cv2.convexHull(np.concatenate(borders))
    # Contours run through pixel centres, half a pixel inside the true edge.
    hull_area = cv2.contourArea(hull) + cv2.arcLength(hull, True) / 2 + 1
    boundary = sum(cv2.arcLength(border, True) + 4 for border in borders)
    inertia = (moments["mu20"] + moments["mu02"] + area / 6) / area**2
    return [
        np.log(area / mask.size),
        (moments["m10"] / area + 0.5) / mask.shape[1],
        (moments["m01"] / area + 0.5) / mask.shape[0],
        min(area / hull_area, 1),
        np.log(2 * np.pi * inertia),
        np.sqrt(4 * np.pi * area) / boundary,
    ]


def features_of(planes: Planes, labels: np.ndarray) -> np.ndarray:
    """One row for each region of `labels` (H, W), laid out as FEATURE_BLOCKS says."""
    lab = planes.lab.astype(np.float64)
    colour, squares, energy = means(labels, lab, lab**2, planes.energy)
    deviation = np.sqrt(np.maximum(squares - colour**2, 0))
    texture = np.log(energy + ENERGY_NOISE)
    geometry = [_geometry(labels == region) for region in range(len(colour))]
    return np.hstack([colour, np.log(deviation + COLOUR_NOISE), texture, geometry]).astype(np.float32)
