"""What search keeps of a picture besides its regions: a miniature, its colours and the grain of its surface."""

import cv2
import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.regions.planes import magnitude, resized, to_lab

MINIATURE_SIZE = 48
SWATCH_GRID = 16
SURFACE_SIZE = 96
# Four close-ups, as x0, y0, x1, y1: examples of how a detail of this work looks when someone searches with one.
CLOSE_UPS = [(x, y, x + 0.4, y + 0.4) for y in (0.19, 0.41) for x in (0.19, 0.41)]
RING = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)]

# A local binary pattern is the count of ring pixels that are set if they form one arc, and a tenth kind otherwise.
_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
_PATTERN_KINDS = np.where((np.roll(_BITS, 1, axis=1) != _BITS).sum(1) <= 2, _BITS.sum(1), 9)


def cropped(pixels: np.ndarray, box: tuple[float, float, float, float]) -> np.ndarray:
    """The part inside x0, y0, x1, y1, given in 0..1; never less than a pixel."""
    height, width = pixels.shape[:2]
    left, top = min(round(box[0] * width), width - 1), min(round(box[1] * height), height - 1)
    return pixels[top : max(round(box[3] * height), top + 1), left : max(round(box[2] * width), left + 1)]


def _shares(values: np.ndarray, low: float, high: float, bins: int) -> np.ndarray:
    """A histogram in which each value is shared between its two nearest bins."""
    place = np.clip((values.ravel() - low) * ((bins - 1) / (high - low)), 0, bins - 1.001)
    below = place.astype(np.intp)
    above = np.bincount(below, place - below, bins)
    return (np.bincount(below, minlength=bins) - above + np.roll(above, 1)) / values.size


def _patterns(plane: np.ndarray, margin: float) -> np.ndarray:
    height, width = (side - 2 for side in plane.shape)
    bar = plane[1:-1, 1:-1] + margin
    codes = np.zeros((height, width), np.uint8)
    for bit, (row, column) in enumerate(RING):
        codes += (plane[row : row + height, column : column + width] > bar).view(np.uint8) * np.uint8(1 << bit)
    return np.bincount(_PATTERN_KINDS, np.bincount(codes.ravel(), minlength=256)) / codes.size


def _slope(plane: np.ndarray) -> np.ndarray:
    dx, dy = (cv2.Sobel(plane, cv2.CV_32F, x, y, scale=1 / 8) for x, y in ((1, 0), (0, 1)))
    return np.log(magnitude(dx, dy) + 0.1)


def surface(pixels: np.ndarray) -> np.ndarray:
    """Histograms of colour, contrast and local pattern at three scales, whatever their place: square roots, uint8."""
    fine = resized(pixels, SURFACE_SIZE, SURFACE_SIZE)
    lightness, a, b = cv2.split(to_lab(resized(fine, SURFACE_SIZE // 2, SURFACE_SIZE // 2)))
    parts = [
        _shares(lightness, 5, 95, 8),
        _shares(np.arcsinh(a / 4), -2, 3, 8),
        _shares(np.arcsinh(b / 4), -2.5, 3.2, 10),
        _shares(_slope(a), -2, 1.2, 5),
        _shares(_slope(b), -2, 1.2, 5),
    ]
    grey = cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY).astype(np.float32)
    for shrink in (1, 2, 4):
        plane = resized(grey, SURFACE_SIZE // shrink, SURFACE_SIZE // shrink)
        parts += [_shares(_slope(plane), -1, 3.5, 7), _patterns(plane, 0.5), _patterns(plane, 6), _patterns(-plane, 6)]
    return np.round(255 * np.sqrt(np.maximum(np.concatenate(parts), 0))).astype(np.uint8)


def appearance_of(pixels: np.ndarray) -> Arrays:
    small = resized(pixels, MINIATURE_SIZE, MINIATURE_SIZE)
    return {
        "miniature": cv2.cvtColor(small, cv2.COLOR_RGB2GRAY),
        "swatches": resized(small, SWATCH_GRID, SWATCH_GRID),
        "surfaces": np.stack([surface(pixels), *(surface(cropped(pixels, box)) for box in CLOSE_UPS)]),
        "aspect": np.array([pixels.shape[1] / pixels.shape[0]], np.float32),
    }
