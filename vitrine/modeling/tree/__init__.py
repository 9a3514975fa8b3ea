"""The hierarchical model of words and regions of Barnard, Duygulu and Forsyth.

`HierarchicalMixture` is the model on plain arrays; `Tree` is the same for a collection's works.
"""

from vitrine.modeling.tree.datasets import make_works
from vitrine.modeling.tree.estimator import HierarchicalMixture
from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.options import TreeOptions
from vitrine.modeling.tree.placement import Placement
from vitrine.modeling.tree.shards import MapShards, shard_statistics
from vitrine.modeling.tree.summary import changes, clearly_worse
from vitrine.modeling.tree.tree import Tree

__all__ = [
    "HierarchicalMixture",
    "MapShards",
    "Membership",
    "Observations",
    "Placement",
    "Tree",
    "TreeOptions",
    "changes",
    "clearly_worse",
    "make_works",
    "shard_statistics",
]
