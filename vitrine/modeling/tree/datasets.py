"""Works drawn from a known tree, for examples, tests and timing."""

import numpy as np
from scipy import sparse

from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.topology import Topology

WORDS_PER_NODE = 6


def make_works(
    works: int,
    *,
    depth: int = 2,
    branching: int = 3,
    words: int = 10,
    regions: int = 6,
    features: int = 8,
    spread: float = 2.0,
    random_state: int = 0,
) -> tuple[Observations, np.ndarray]:
    """Works with this many words and regions each, by equation 2, and each one's nodes from the root down.

    Node n alone emits the words from 6n to 6n + 5. Its regions have unit variance around a mean of that `spread`.
    """
    rng = np.random.default_rng(random_state)
    nodes = sum(branching**level for level in range(depth + 1))
    topology = Topology((np.arange(nodes) - 1) // branching)
    paths = topology.paths[rng.integers(len(topology.leaves), size=works)]

    def emitters(items: int) -> np.ndarray:
        return np.take_along_axis(paths, rng.integers(depth + 1, size=(works, items)), axis=1)

    columns = WORDS_PER_NODE * emitters(words) + rng.integers(WORDS_PER_NODE, size=(works, words))
    entries = np.ones(columns.size), (np.arange(works).repeat(words), columns.ravel())
    counts = sparse.coo_array(entries, shape=(works, WORDS_PER_NODE * nodes))
    means = rng.normal(0, spread, (nodes, features))
    return Observations.of(counts, list(rng.normal(means[emitters(regions)]))), paths
