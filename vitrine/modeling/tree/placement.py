"""Where works sit in a tree."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.parameters import Parameters


@dataclass(frozen=True)
class Placement:
    """One row for each work. Leaves are node numbers; in a tree of one node the runner-up is that node, at chance 0.

    typicality: 1 where the work's vector is at its leaf's centre, falling towards 0 with distance.
    """

    leaf: np.ndarray
    runner_up: np.ndarray
    typicality: np.ndarray
    membership: Membership

    @classmethod
    def of(cls, parameters: Parameters, membership: Membership, vectors: np.ndarray) -> Self:
        leaves = parameters.topology.leaves[membership.clusters[:, :2]].astype(np.int32)
        typicality = np.exp(-np.square(vectors - parameters.centres[membership.best]).sum(1))
        return cls(leaves[:, 0], leaves[:, -1], typicality, membership)

    @property
    def chance(self) -> np.ndarray:
        return self.membership.chances[:, 0]

    @property
    def runner_up_chance(self) -> np.ndarray:
        return self.membership.chances[:, 1:2].sum(1)

    def to_bundle(self) -> Bundle:
        own = {"leaf": self.leaf, "runner_up": self.runner_up, "typicality": self.typicality}
        return own | nest("membership", vars(self.membership))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        membership = Membership(**unnest("membership", bundle))
        return cls(bundle["leaf"], bundle["runner_up"], bundle["typicality"], membership)
