"""Normalized Cuts (Shi and Malik, 2000), as recursive two-way cuts of a graph of superpixels."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dsyevr
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from vitrine.modeling.regions.features import means
from vitrine.modeling.regions.planes import Planes
from vitrine.modeling.regions.superpixels import Borders, borders_of, consecutive, superpixels

MAX_REGIONS = 14
SMALLEST_AREA = 0.015
MAX_CUT_COST = 0.1
# Below this spread of any Lab channel a part is flat, and a cut through it would be arbitrary.
FLAT = 2.0
# Neighbours are rejoined if the boundary between them is weaker than FAINT. A picture that is down to
# FEW_REGIONS keeps its faint boundaries, as it would otherwise offer too little to describe or to pick from.
FAINT = 0.27
INVISIBLE = 0.14
FEW_REGIONS = 6


class Cut(NamedTuple):
    cost: float
    kept: np.ndarray
    parted: np.ndarray


def best_cut(weights: np.ndarray, areas: np.ndarray) -> Cut:
    """The cheapest threshold on the second generalised eigenvector that leaves both sides SMALLEST_AREA."""
    count = len(weights)
    degree = weights.sum(1) + 1e-15
    scale = degree**-0.5
    # The first eigenvector is known. Removing it keeps the second well defined when the graph is nearly in pieces.
    deflated = (weights - np.outer(degree, degree / degree.sum())) * np.outer(scale, scale)
    vector = dsyevr(deflated.T, range="I", il=count, iu=count, overwrite_a=True)[1][:, 0]
    order = (vector * scale).argsort(kind="stable")
    rank = order.argsort()
    # Moving a node across the cut adds its links to later nodes and removes those to earlier ones.
    crossing = np.einsum("ij,ij->i", weights, np.sign(rank - rank[:, None]))[order].cumsum()[:-1]
    ordered = degree[order]
    costs = np.maximum(crossing, 0) * (1 / ordered.cumsum()[:-1] + 1 / ordered[::-1].cumsum()[-2::-1])
    area = areas[order].cumsum()
    costs[np.minimum(area, area[-1] - area)[:-1] < SMALLEST_AREA] = np.inf
    split = int(costs.argmin()) + 1
    return Cut(float(costs[split - 1]), order[:split], order[split:])


def _clumps(borders: Borders, count: int) -> np.ndarray:
    """Join each superpixel to its likest neighbour, from which no cheap cut would part it: a quarter of the nodes."""
    order = np.tile(borders.odds - 0.7 * np.log(borders.length), 2).argsort(kind="stable")
    _, best = np.unique(np.concatenate([borders.one, borders.other])[order], return_index=True)
    likest = np.concatenate([borders.other, borders.one])[order[best]]
    links = csr_array((np.ones(count), likest, np.arange(count + 1)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def _cut_up(weights: np.ndarray, areas: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Make the cheapest cut of any part until none is cheap: the part of each node."""

    def proposal(part: np.ndarray) -> Cut:
        if areas[part].sum() < 2 * SMALLEST_AREA or np.ptp(colours[part], axis=0).max() < FLAT:
            return Cut(np.inf, part, part[:0])
        cost, kept, parted = best_cut(weights[part][:, part], areas[part])
        return Cut(cost, part[kept], part[parted])

    part_of = np.zeros(len(areas), np.intp)
    proposals = [proposal(np.arange(len(areas)))]
    for parts in range(1, MAX_REGIONS):
        cut = proposals.pop(int(np.argmin([cut.cost for cut in proposals])))
        if cut.cost > MAX_CUT_COST:
            break
        part_of[cut.parted] = parts
        proposals += [proposal(cut.kept), proposal(cut.parted)]
    return part_of


def _mended(part_of: np.ndarray, borders: Borders, colours: np.ndarray) -> np.ndarray:
    """Rejoin parts with no visible boundary between them: the criterion likes to halve a large, plain ground."""
    chances = borders.length / (1 + np.exp(-borders.odds))
    while part_of.any():
        shared, boundary = borders.graph(borders.length, part_of), borders.graph(chances, part_of)
        np.fill_diagonal(shared, 0)
        (colour,) = means(part_of, colours)
        lightness, a, b = np.abs(colour[:, None] - colour).T
        # About 1 for a usual difference in mean colour.
        contrast = 0.58 * (1 + np.hypot(a, b) / 3) ** 0.25 * (1 + lightness / 5) ** 0.2
        strength = np.divide(boundary * contrast, shared, out=np.ones_like(shared), where=shared > 0)
        if strength.min() >= (INVISIBLE if len(strength) <= FEW_REGIONS else FAINT):
            break
        one, other = np.unravel_index(strength.argmin(), strength.shape)
        part_of = consecutive(np.where(part_of == other, one, part_of))
    return part_of


def normalized_cuts(planes: Planes) -> np.ndarray:
    """Region labels at working size: (H, W)."""
    patches = superpixels(planes)
    borders, colours = borders_of(planes, patches)
    clump_of = _clumps(borders, len(colours))
    weights = borders.graph(borders.length * ((1 + np.exp(borders.odds + 3)) ** -3 + 1e-9), clump_of)
    areas = np.bincount(clump_of, np.bincount(patches.ravel())) / patches.size
    return _mended(_cut_up(weights, areas, *means(clump_of, colours))[clump_of], borders, colours)[patches]
