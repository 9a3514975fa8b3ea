"""The top of the tree, rebuilt from below.

Four ways to cut a whole collection are all bad, and k-means picks one that puts Madonnas with helmets. Its finer groups
are sound, so the levels above them are made again by joining the groups that are most alike, in their words above all.
"""

import numpy as np

from vitrine.modeling.tree.centres import centres_of
from vitrine.modeling.tree.observations import Observations, by_group, distribution
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.topology import Topology

# The spread of the groups' words, beside that of their sketches.
WORDS_WEIGHT = 1.3


def _spread(points: np.ndarray) -> np.ndarray:
    return points / (np.sqrt(points.var(0).sum()) + 1e-6)


def _join(points: np.ndarray, sizes: np.ndarray, count: int, most: int) -> np.ndarray:
    """Ward's method, down to `count` families of two to about `most` members. Returns each point's family."""
    families = np.arange(len(points))
    products = points @ points.T
    while True:
        shares = distribution(by_group(families, families.max() + 1, sizes).toarray())
        members, works, inner = np.bincount(families), np.bincount(families, sizes), shares @ products @ shares.T
        costs = (inner.diagonal()[:, None] + inner.diagonal() - 2 * inner) / (1 / works[:, None] + 1 / works)
        costs[members[:, None] + members > most] += np.abs(costs).max() + 1
        np.fill_diagonal(costs, np.inf)
        lonely = members == 1
        if len(members) == 1 or (len(members) <= count and not lonely.any()):
            return families
        # The last joins are kept for those still alone, since no node may have a single child.
        if len(members) - lonely.sum() <= count and len(members) - count <= lonely.sum():
            costs[~lonely] = np.inf
        first, second = np.unravel_index(costs.argmin(), costs.shape)
        families = np.unique(np.where(families == second, first, families), return_inverse=True)[1]


def regrouped(
    parameters: Parameters, best: np.ndarray, works: Observations, sketches: np.ndarray, branching: int
) -> Parameters:
    """The same leaves, in the same order, under new inner nodes."""
    topology, clusters = parameters.topology, len(parameters.priors)
    words = np.sqrt(distribution((by_group(best, clusters) @ works.words).toarray()))
    points = np.hstack([WORDS_WEIGHT * _spread(words), _spread(centres_of(sketches, best, clusters))])
    sizes = np.bincount(best, minlength=clusters).astype(np.float32)
    # From the leaves upwards: each level's nodes, as the numbers of their parents within the level above.
    levels = []
    for level in range(topology.levels - 2, 0, -1):
        if len(points) < 2 * branching:
            break
        families = _join(points, sizes, min(branching**level, len(points) // 2), 2 * branching)
        if not families.any():
            break
        levels.append(families)
        points = distribution(by_group(families, families.max() + 1, sizes).toarray()) @ points
        sizes = np.bincount(families, sizes).astype(np.float32)
    parents, first = [-1] + [0] * len(points), 1
    for families in reversed(levels):
        first, parents = len(parents), parents + (first + families).tolist()
    sources = np.concatenate([np.zeros(len(parents) - clusters, int), topology.leaves])
    return parameters.reshaped(Topology(np.array(parents)), sources)
