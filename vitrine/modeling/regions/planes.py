"""A picture at working size, as planes of colour and of oriented energy."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

WORKING_SIZE = 160
THINNEST = 8
ORIENTATIONS = 4
# Each scale of the filter bank runs on the picture at this multiple of the working size.
ZOOMS = (2.0, 1.0, 0.33)

# Work is shared out by process, and OpenCV's own pool would only fight the other workers.
cv2.setNumThreads(0)


def _filter_pair(angle: float) -> tuple[np.ndarray, np.ndarray]:
    blur, slope, bend = np.array([1, 2, 1]) / 4, np.array([-1, 0, 1]) / 2, np.array([1, -2, 1])
    cos, sin = np.cos(angle), np.sin(angle)
    odd = cos * np.outer(blur, slope) + sin * np.outer(slope, blur)
    even = cos**2 * np.outer(blur, bend) + 2 * cos * sin * np.outer(slope, slope) + sin**2 * np.outer(bend, blur)
    return odd.astype(np.float32), even.astype(np.float32)


FILTERS = [_filter_pair(turn * np.pi / ORIENTATIONS) for turn in range(ORIENTATIONS)]


class Planes(NamedTuple):
    rgb: np.ndarray  # (H, W, 3) uint8
    lab: np.ndarray  # (H, W, 3) CIELAB
    energy: np.ndarray  # (H, W, 12), scale by scale from the finest


def resized(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Averages along an axis that shrinks, and interpolates when both grow."""
    if image.shape[:2] == (height, width):
        return image
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height and not (image.shape[0] | image.shape[1]) & 1:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # OpenCV's fast case
    shrinks = width < image.shape[1] or height < image.shape[0]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def to_lab(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def magnitude(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """OpenCV's own rounds differently with the arrays' place in memory, and NumPy's hypot is slow."""
    squares = x * x
    squares += y * y
    return np.sqrt(squares, out=squares)


def oriented_energy(grey: np.ndarray) -> Iterator[np.ndarray]:
    """Amplitude of a first and a second Gaussian derivative, across each of the orientations in turn."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0.7)
    for odd, even in FILTERS:
        yield magnitude(cv2.filter2D(smooth, -1, odd), cv2.filter2D(smooth, -1, even))


def planes_of(pixels: np.ndarray) -> Planes:
    if pixels.ndim != 3 or pixels.shape[2] != 3 or pixels.dtype != np.uint8 or not pixels.size:
        raise ValueError(f"Expected uint8 pixels of shape (height, width, 3), not {pixels.dtype} {pixels.shape}.")
    height, width = (max(THINNEST, round(side * WORKING_SIZE / max(pixels.shape[:2]))) for side in pixels.shape[:2])
    doubled = resized(pixels, 2 * width, 2 * height)
    rgb = resized(doubled, width, height)
    grey = cv2.cvtColor(doubled, cv2.COLOR_RGB2GRAY).astype(np.float32) * (100 / 255)
    bands = []
    for zoom in ZOOMS:
        grey = resized(grey, round(width * zoom), round(height * zoom))
        bands += [resized(band, width, height) for band in oriented_energy(grey)]
    return Planes(rgb, to_lab(rgb), cv2.merge(bands))
