"""The shape of a tree: which nodes lie on the path from the root to each leaf."""

from functools import cached_property

import numpy as np
from scipy import sparse


class Topology:
    """Nodes are numbered with parents before children. Clusters are the leaves, numbered 0, 1, … in node order.

    leaves: (clusters,) the node of each cluster.
    paths: (clusters, levels) the nodes from the root down. A branch that ends early repeats its leaf,
        and `on_path` is False for the repeats.
    """

    def __init__(self, parents: np.ndarray) -> None:
        self.parents = np.asarray(parents, np.int32)
        self.leaves = np.flatnonzero(np.bincount(self.parents[1:], minlength=len(self.parents)) == 0)
        self.depths = np.zeros(len(self.parents), int)
        ancestors = self.parents
        while (ancestors >= 0).any():
            self.depths += ancestors >= 0
            ancestors = np.where(ancestors >= 0, self.parents[ancestors], -1)
        self.levels = int(self.depths.max()) + 1
        self.on_path = np.arange(self.levels) <= self.depths[self.leaves, None]
        self.paths = np.empty(self.on_path.shape, np.intp)
        nodes = self.leaves
        for level in reversed(range(self.levels)):
            nodes = np.where(self.depths[nodes] > level, self.parents[nodes], nodes)
            self.paths[:, level] = nodes

    def __len__(self) -> int:
        return len(self.parents)

    def spread(self, clusters: np.ndarray, level_weights: np.ndarray) -> sparse.csr_array:
        """Rows of level weights (rows, levels), each along its cluster's path, as weights on nodes (rows, nodes)."""
        starts = np.arange(len(clusters) + 1) * self.levels
        entries = level_weights.flatten(), self.paths[clusters].ravel(), starts
        return sparse.csr_array(entries, shape=(len(clusters), len(self)))

    @cached_property
    def below(self) -> sparse.csr_array:
        """(nodes, clusters): 1 where the cluster is at or below the node."""
        return self.spread(np.arange(len(self.leaves)), self.on_path.astype(np.float32)).T.tocsr()

    def level(self, most: int) -> np.ndarray:
        """Each cluster's ancestor at the finest level that has at most `most` groups."""
        return [nodes for nodes in self.paths.T if len(np.unique(nodes)) <= most][-1]
