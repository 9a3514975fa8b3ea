"""What browsing needs of a tree: each node's members, representatives and neighbours. Arrays in, arrays out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

REPRESENTATIVES = 12
# A group's tile shows this many, so its children avoid them.
SHOWN = 4
# A picture whose colours spread less than this, of 255, reads as a plain square in a mosaic.
CLEAR_CONTRAST = 40
CANDIDATES = 300
NEIGHBOURS = 8


def spans(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the nodes depth first: node m is at or below node n when start[n] <= start[m] < end[n]."""
    size = totals(parents, np.ones(len(parents), np.int64))
    start = np.zeros(len(parents), np.int64)
    next_free = start + 1
    for node, parent in enumerate(parents.tolist()):
        if parent >= 0:
            start[node] = next_free[parent]
            next_free[parent] += size[node]
            next_free[node] = start[node] + 1
    return start, start + size


def totals(parents: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Each node's value plus those of all nodes below it. Parents come before their children."""
    total = own.copy()
    for node in range(len(parents) - 1, 0, -1):
        total[parents[node]] += total[node]
    return total


def members(parents: np.ndarray, placed: np.ndarray, typicality: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """For each node, those of `rows` at or below it: leaf by leaf, the most typical first."""
    start, end = spans(parents)
    order = np.lexsort((-typicality, start[placed]))
    first, last = np.searchsorted(start[placed][order], [start, end])
    ordered = rows[order]
    return [ordered[a:b] for a, b in zip(first.tolist(), last.tolist(), strict=True)]


def representatives(
    parents: np.ndarray, rows: Sequence[np.ndarray], points: np.ndarray, contrast: np.ndarray
) -> list[list[int]]:
    """For each node, rows that are typical of it, unlike each other, clear when small, and not its ancestors' first.

    `contrast` is NaN for a work with no picture.
    """
    chosen: list[list[int]] = []
    shown_above: list[list[int]] = []
    for node, parent in enumerate(parents.tolist()):
        # The root has no tile of its own.
        shown_above.append([] if parent <= 0 else shown_above[parent] + chosen[parent][:SHOWN])
        candidates = rows[node][~np.isnan(contrast[rows[node]])]
        candidates = candidates[np.linspace(0, len(candidates) - 1, min(len(candidates), CANDIDATES)).astype(int)]
        appeal = np.clip(contrast[candidates] / CLEAR_CONTRAST, 0.05, 1)
        picks = _cover(_unit(points[candidates]), appeal, np.isin(candidates, shown_above[node]))
        chosen.append(candidates[picks].tolist())
    return chosen


def _cover(points: np.ndarray, appeal: np.ndarray, last_resort: np.ndarray) -> list[int]:
    """Greedy facility location: each pick most improves how well every point is stood for by some pick.

    A pick stands for a point by its rank among that point's neighbours, not by distance. So kinds get picks in
    proportion to their numbers, and a few strays, however unlike the rest, don't take a first place.
    """
    ranks = np.argsort(np.argsort(-(points @ points.T), axis=0), axis=0).astype(np.float32)
    stands_for = np.maximum(1 - ranks / max(len(points) / 2, 2), 0)
    covered = np.zeros(len(points), np.float32)
    penalty = last_resort * float(len(points))
    picks: list[int] = []
    for _ in range(min(REPRESENTATIVES, len(points))):
        gain = appeal * np.maximum(stands_for - covered, 0).sum(1) - penalty
        gain[picks] = -np.inf
        picks.append(int(gain.argmax()))
        covered = np.maximum(covered, stands_for[picks[-1]])
    return picks


def centres(parents: np.ndarray, placed: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The mean of each node's unit points. Its length, from 0 to 1, says how tight the node is."""
    sums = np.zeros((len(parents), points.shape[1]))
    order = np.argsort(placed, kind="stable")
    nodes, starts = np.unique(placed[order], return_index=True)
    for node, rows in zip(nodes, np.split(order, starts[1:]), strict=True):
        sums[node] = _unit(points[rows]).sum(0)
    counts = totals(parents, np.bincount(placed, minlength=len(parents)))
    return totals(parents, sums) / np.maximum(counts, 1)[:, None]


def neighbours(parents: np.ndarray, node_centres: np.ndarray) -> list[list[int]]:
    """For each node, the most alike nodes of its depth or leaves above it, leaving out its own line."""
    start, end = spans(parents)
    depth = np.zeros(len(parents), int)
    for node in range(1, len(parents)):
        depth[node] = depth[parents[node]] + 1
    is_leaf = end - start == 1
    directions = _unit(node_centres - node_centres[0])
    nearest: list[list[int]] = [[] for _ in parents]
    for level in range(1, depth.max() + 1):
        peers = np.flatnonzero((depth == level) | (is_leaf & (depth < level)))
        for node in np.flatnonzero(depth == level).tolist():
            ranked = peers[np.argsort(-(directions[peers] @ directions[node]), kind="stable")[: NEIGHBOURS + 1]]
            nearest[node] = ranked[ranked != node][:NEIGHBOURS].tolist()
    return nearest


def overlaps(
    old_parents: np.ndarray, old_placed: np.ndarray, new_parents: np.ndarray, new_placed: np.ndarray
) -> list[tuple[float, int, int]]:
    """(Jaccard overlap, old node, new node) for the nodes that share works, greatest first.

    The two placements are of the same works, in the same order.
    """
    old, new = _incidence(old_parents, old_placed), _incidence(new_parents, new_placed)
    shared = (old.T @ new).tocoo()
    either = old.sum(0)[shared.row] + new.sum(0)[shared.col] - shared.data
    overlap = shared.data / either
    # A node that is as good a match as its ancestor is the more telling one, and comes later in the tree's order.
    order = np.lexsort((-shared.col, -shared.row, -overlap))
    return list(zip(overlap[order].tolist(), shared.row[order].tolist(), shared.col[order].tolist(), strict=True))


def _incidence(parents: np.ndarray, placed: np.ndarray) -> "csr_array":
    """Works by nodes: one where the work is at or below the node."""
    from scipy.sparse import csr_array

    rows, nodes = [np.arange(len(placed))], [np.asarray(placed)]
    while len(nodes[-1]):
        above = parents[nodes[-1]]
        rows.append(rows[-1][above >= 0])
        nodes.append(above[above >= 0])
    row, node = np.concatenate(rows), np.concatenate(nodes)
    return csr_array((np.ones(len(row), np.int64), (row, node)), shape=(len(placed), len(parents)))


def _unit(points: np.ndarray) -> np.ndarray:
    points = points.astype(np.float32)
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
