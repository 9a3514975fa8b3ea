"""Small patches of even colour, and how strongly each is tied to its neighbours."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy import sparse

from vitrine.modeling.regions.features import means
from vitrine.modeling.regions.planes import Planes

SUPERPIXELS = 450
# Logistic regressions for "people drew a boundary here", fitted on half of the BSDS500 validation images.
# Near cues: change of hue, edge strength along the border, edge strength inside the calmer side, a constant.
NEAR_WEIGHTS = np.array([1.01, 1.97, -1.06, -5.42])
# The same, then changes of lightness, hue and texture between the wider surroundings of the two sides.
WIDE_WEIGHTS = np.array([0.66, 1.07, -0.14, -4.59, 0.22, 0.25, 0.76])
SPREADING_STEPS = 3
USUAL_EDGE = 14.0
MAX_GAIN = 3.0


class Borders(NamedTuple):
    """One entry for each pair of superpixels that touch."""

    one: np.ndarray
    other: np.ndarray
    length: np.ndarray
    odds: np.ndarray  # log odds that a person would draw a boundary here

    def graph(self, weights: np.ndarray, group_of: np.ndarray) -> np.ndarray:
        """Sum the borders' weights between groups of superpixels: symmetric, with inner borders on the diagonal."""
        count = group_of.max() + 1
        matrix = np.bincount(group_of[self.one] * count + group_of[self.other], weights, count**2).reshape(count, count)
        return matrix + matrix.T


def consecutive(labels: np.ndarray) -> np.ndarray:
    """Renumber non-negative labels as 0, 1, … in the same order."""
    return (np.cumsum(np.bincount(labels.ravel()) > 0) - 1)[labels]


def filled(labels: np.ndarray) -> np.ndarray:
    """Grow the positive labels over every other pixel, then number them from 0."""
    grown = np.maximum(labels, 0).astype(np.uint16)
    while not grown.all():
        grown += cv2.dilate(grown, np.ones((3, 3), np.uint8)) * (grown == 0)
    return consecutive(grown.astype(np.intp))


def superpixels(planes: Planes) -> np.ndarray:
    """A watershed from a grid of seeds: (H, W) labels."""
    height, width = planes.rgb.shape[:2]
    step = max(3, round(np.sqrt(height * width / SUPERPIXELS)))
    # OpenCV gives up the outermost pixels, so it gets a frame to spoil.
    markers = np.zeros((height + 2, width + 2), np.int32)
    seeds = markers[1 + step // 2 : -1 : step, 1 + step // 2 : -1 : step]
    seeds[:] = np.arange(1, seeds.size + 1).reshape(seeds.shape)
    framed = cv2.copyMakeBorder(planes.rgb, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    cv2.watershed(framed, markers)
    # It also leaves a line between basins. Each pixel of that goes to the neighbour nearest in colour.
    labels, colours = markers.ravel(), framed.reshape(-1, 3).astype(np.int16)
    rows, columns = np.nonzero(markers[1:-1, 1:-1] < 0)
    line = (rows + 1) * (width + 2) + columns + 1
    beside = line[:, None] + np.array([-1, 1, -width - 2, width + 2])
    change = np.abs(colours.take(beside, axis=0) - colours.take(line, axis=0)[:, None]) @ np.ones(3, np.int16)
    labels[line] = labels[beside[np.arange(len(line)), (change + 1000 * (labels[beside] < 0)).argmin(1)]]
    return filled(markers[1:-1, 1:-1])


def _edge_strength(lab: np.ndarray) -> np.ndarray:
    smooth = cv2.GaussianBlur(lab, (3, 3), 0.6)
    dx, dy = (cv2.Sobel(smooth, cv2.CV_32F, x, y, scale=1 / 8) for x, y in ((1, 0), (0, 1)))
    return np.sqrt((dx * dx + dy * dy).reshape(-1, 3) @ np.array([1, 2.25, 2.25], np.float32))


def _crossings(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Flat indices of both pixels of each adjacent pair whose labels differ."""
    width = labels.shape[1]
    across = np.flatnonzero(labels[:, 1:] != labels[:, :-1])
    across += across // (width - 1)
    down = np.flatnonzero(labels[1:] != labels[:-1])
    return np.concatenate([across, down]), np.concatenate([across + 1, down + width])


def _spread(values: np.ndarray, one: np.ndarray, other: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Average `values` over a short random walk on the graph."""
    nodes = np.arange(len(values))
    rows, columns = np.concatenate([one, other, nodes]), np.concatenate([other, one, nodes])
    weights = np.concatenate([weights, weights, np.full(len(nodes), 2.0)])
    step = sparse.coo_array((weights / np.bincount(rows, weights)[rows], (rows, columns)), shape=(len(nodes),) * 2)
    for _ in range(SPREADING_STEPS):
        values = step @ values
    return values


def borders_of(planes: Planes, labels: np.ndarray) -> tuple[Borders, np.ndarray]:
    """The borders between superpixels, and the superpixels' mean colours (n, 3)."""
    count = labels.max() + 1
    here, there = _crossings(labels)
    first, second = labels.ravel()[here], labels.ravel()[there]
    pairs = np.minimum(first, second) * count + np.maximum(first, second)
    keys, border, length = np.unique(pairs, return_inverse=True, return_counts=True)
    one, other = np.divmod(keys, count)

    strength = _edge_strength(planes.lab)
    # Ink on old silk is faint throughout, and should be cut as if it were not.
    gain = np.clip(USUAL_EDGE / (np.sort(strength[::3])[int(0.97 * strength.size / 3)] + 1e-6), 1, MAX_GAIN)
    colour, inside, energy = (gain * each for each in means(labels, planes.lab, strength, planes.energy))
    near = np.column_stack(
        [
            np.log1p(np.hypot(*(colour[one, 1:] - colour[other, 1:]).T) / 2),
            np.log(gain * np.bincount(border, np.maximum(strength[here], strength[there])) / length + 0.5),
            np.log(np.minimum(inside[one], inside[other]) + 0.5),
            np.ones(len(keys)),
        ]
    )
    # A walk that seldom crosses boundaries tells what lies around each side, so that stripes stay one surface.
    ease = length / (1 + np.exp(near @ NEAR_WEIGHTS + 1))
    around = _spread(np.hstack([colour, np.log(energy + 0.3)]), one, other, ease)
    change = around[one] - around[other]
    wide = np.column_stack(
        [
            near,
            np.log1p(np.abs(change[:, 0]) / 2),
            np.log1p(np.hypot(change[:, 1], change[:, 2])),
            np.log(np.linalg.norm(change[:, 3:], axis=1) + 0.1),
        ]
    )
    return Borders(one, other, length, wide @ WIDE_WEIGHTS), colour / gain
