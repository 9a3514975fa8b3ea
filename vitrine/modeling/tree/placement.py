"""Where works sit in a tree."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.tree.membership import Membership


@dataclass(frozen=True)
class Placement:
    """One row for each work. Leaves are node numbers; in a tree of one node the runner-up is that node, at chance 0.

    typicality: 1 where the work's vector is at its leaf's centre, falling towards 0 with distance.
    points: float16 vectors, close for works that the tree would put together.
    """

    leaf: np.ndarray
    runner_up: np.ndarray
    typicality: np.ndarray
    points: np.ndarray
    membership: Membership

    @classmethod
    def joined(cls, parts: Iterable["Placement"], works: int) -> Self:
        """The parts end to end. Only one of them is held at a time."""
        wholes: list[np.ndarray] = []
        done = 0
        for part in parts:
            arrays = [part.leaf, part.runner_up, part.typicality, part.points, *vars(part.membership).values()]
            wholes = wholes or [np.empty((works, *array.shape[1:]), array.dtype) for array in arrays]
            for whole, array in zip(wholes, arrays, strict=True):
                whole[done : done + len(array)] = array
            done += len(part.leaf)
        leaf, runner_up, typicality, points, *membership = wholes
        return cls(leaf, runner_up, typicality, points, Membership(*membership))

    @property
    def chance(self) -> np.ndarray:
        return self.membership.chances[:, 0]

    @property
    def runner_up_chance(self) -> np.ndarray:
        return self.membership.chances[:, 1:2].sum(1)
