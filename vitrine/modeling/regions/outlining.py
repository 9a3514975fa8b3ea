"""Regions as smooth SVG paths, to draw over a picture."""

import cv2
import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.regions.features import contours

# At three times the size, a contour through pixel centres lies close to the true edge, and neighbours meet.
ZOOM = 3
# In working pixels: enough to level the battlements that superpixels leave along a straight edge.
SMOOTHING = 1.5
SMALLEST_LOOP = 0.002


def _loops(mask: np.ndarray) -> list[np.ndarray]:
    """Points (n, 2) in 0..1. A region so thin that smoothing would erase most of it keeps its raw edge."""
    raw = mask.astype(np.uint8) * np.uint8(255)
    smooth = cv2.GaussianBlur(raw, (0, 0), SMOOTHING, borderType=cv2.BORDER_REPLICATE)
    large = cv2.resize(smooth if 2 * (smooth > 127).sum() > mask.sum() else raw, None, fx=ZOOM, fy=ZOOM) > 127
    borders = [(cv2.contourArea(border), border) for border in contours(large)]
    least = min(SMALLEST_LOOP * large.size, max(area for area, _ in borders))
    extent = np.array(large.shape[::-1]) - 1
    return [cv2.approxPolyDP(border, 1.0, closed=True)[:, 0] / extent for area, border in borders if area >= least]


def outlines(arrays: Arrays) -> list[str]:
    """An SVG path for each region, in a 1 by 1 view box. Holes run the other way round, so either fill rule works."""
    labels = np.asarray(arrays["labels"])
    return [
        "".join("M" + " ".join(f"{x:.3f},{y:.3f}" for x, y in loop.tolist()) + "Z" for loop in _loops(labels == region))
        for region in range(len(arrays["areas"]))
    ]
