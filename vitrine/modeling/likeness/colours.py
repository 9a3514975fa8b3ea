"""How much of a colour a picture has, anywhere or in one place. Colours are compared in Oklab, whose hues are even."""

from functools import cache

import cv2
import numpy as np

from vitrine.modeling.likeness.locating import Box
from vitrine.modeling.regions.appearance import SWATCH_GRID

TO_CONES = np.array([[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]])
TO_OKLAB = np.array([[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]])
# Chroma is compared as a ratio, from this floor: art is muted, and a visitor who picks a strong blue means skies too.
GREY = 0.02
# Rings of (chroma, hues) at each lightness make a palette that fits in a byte.
RINGS = [(0.0, 1), (0.018, 6), (0.042, 11), (0.08, 12), (0.14, 12)]
PALETTE = np.array(
    [
        (lightness, chroma, 2 * np.pi * hue / hues)
        for lightness in np.linspace(0.18, 0.96, 6)
        for chroma, hues in RINGS
        for hue in range(hues)
    ]
)
# Red, brown, orange and yellow crowd a narrow arc of hue, and old art is full of them, so that arc is stretched.
BROWN = np.radians(60)
WARM_STRETCH = 0.4
HUE_TOLERANCE = np.radians(19)
USUAL_SIZE = 0.2
MAX_CELLS = 40


def _polar(rgb: np.ndarray) -> np.ndarray:
    """sRGB bytes (..., 3) as lightness, chroma and hue."""
    values = rgb / 255
    linear = np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)
    lightness, a, b = (np.cbrt(linear @ TO_CONES.T) @ TO_OKLAB.T).T
    hue = np.arctan2(b, a)
    return np.stack([lightness, np.hypot(a, b), hue + WARM_STRETCH * np.sin(hue - BROWN)]).T


@cache
def _code_table() -> np.ndarray:
    """The palette's nearest entry for each colour of five bits a channel."""

    def spread(polar: np.ndarray) -> np.ndarray:
        lightness, chroma, hue = polar.T
        radius = np.log1p(chroma / GREY)
        return np.stack([6 * lightness, radius * np.cos(hue), radius * np.sin(hue)], axis=1).astype(np.float32)

    colours, palette = spread(_polar(np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 3.5)), spread(PALETTE)
    return ((palette**2).sum(1) - 2 * colours @ palette.T).argmin(1).astype(np.uint8).reshape(32, 32, 32)


def codes_of(swatches: np.ndarray) -> np.ndarray:
    """Grids of sRGB swatches (works, rows, columns, 3) as entries of the palette: (works, cells)."""
    red, green, blue = np.moveaxis(swatches.reshape(len(swatches), -1, 3) >> 3, -1, 0)
    return _code_table()[red, green, blue]


def counts_of(codes: np.ndarray) -> np.ndarray:
    """How many cells of each work have each entry: (works, palette)."""
    return np.array([np.bincount(each, minlength=len(PALETTE)) for each in codes]).clip(max=255).astype(np.uint8)


def resemblance(rgb: tuple[int, int, int]) -> np.ndarray:
    """How far each entry of the palette would pass for this colour, up to 1."""
    lightness, chroma, hue = _polar(np.array(rgb))
    vividness = min(chroma / 0.08, 1)
    duller = np.log((min(chroma, RINGS[-1][0]) + GREY) / (PALETTE[:, 1] + GREY))
    turn = 2 * np.sin((PALETTE[:, 2] - hue) / 2) * np.minimum(np.minimum(PALETTE[:, 1], chroma) / 0.025, 1)
    distance = (
        ((PALETTE[:, 0] - np.clip(lightness, 0.18, 0.96)) / (0.11 + 0.1 * vividness)) ** 2
        + (duller / np.where(duller > 0, 0.55 - 0.17 * np.cos(hue - BROWN), 0.55)) ** 2
        + (turn / HUE_TOLERANCE) ** 2
    )
    return np.minimum(1.3 * np.exp((distance.min() - distance) / 2), 1).astype(np.float32)


def window(place: tuple[float, float], size: float | None) -> np.ndarray:
    """The cells nearest a place that make up `size` of the picture, thinned evenly if they are many."""
    rows, columns = (np.indices((SWATCH_GRID, SWATCH_GRID)).reshape(2, -1) + 0.5) / SWATCH_GRID
    # Skies and grounds are wide, so a place stretches sideways.
    nearest = np.hypot((columns - place[0]) * 0.7, rows - place[1]).argsort(kind="stable")
    count = max(1, round((size or USUAL_SIZE) * len(nearest)))
    return nearest[np.linspace(0, count - 1, min(count, MAX_CELLS)).astype(int)]


def fit_in_place(codes: np.ndarray, resembles: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The share of the window that has the colour. `codes` is (cells, works)."""
    table, total = np.resize(resembles * 255, 256).round().astype(np.uint8), np.zeros(codes.shape[1], np.uint16)
    for cell in cells:
        total += cv2.LUT(codes[cell, None], table)[0]
    return total / np.float32(255 * len(cells))


def fit_anywhere(counts: np.ndarray, resembles: np.ndarray, size: float | None) -> np.ndarray:
    """Up to 1: more is better, or with a size, nearer to it. `counts` is (palette, works)."""
    share = np.zeros(counts.shape[1], np.float32)
    for entry in np.flatnonzero(resembles > 0.05):
        share += counts[entry] * (resembles[entry] / SWATCH_GRID**2)
    if size is None:
        return 1 - (1 - np.minimum(share, 1)) ** 3
    return np.minimum(share / size, size / np.maximum(share, 1e-6))


def patch(codes: np.ndarray, resembles: np.ndarray, cells: np.ndarray | None) -> Box | None:
    """The box round one work's largest patch of the colour, or the patch most inside the window."""
    mask = (resembles[codes] > 0.3).astype(np.uint8).reshape(SWATCH_GRID, SWATCH_GRID)
    count, patches, boxes, _ = cv2.connectedComponentsWithStats(mask)
    sizes = np.bincount(patches.ravel()[slice(None) if cells is None else cells], minlength=count)[1:]
    if not sizes.any():
        return None
    left, top, width, height = (boxes[sizes.argmax() + 1, :4] / SWATCH_GRID).tolist()
    return left, top, left + width, top + height
