"""The tree's shape, chosen from the data: how it grows, and how it is split, merged and pruned between passes of EM.

Every change is proposed and judged on the works' sketches, one short vector each, which is far cheaper than by EM.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from vitrine.modeling.tree import centres
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.topology import Topology

LARGEST_TYPICAL_LEAF = 50
# A leaf of this many times the typical size is split.
DUMP = 2.5
SPREAD_POWER = 1.5
# Levels of up to this many groups exchange works across parents as they are made; finer ones leave that to EM.
MAX_GROUPS_REFINED = 512


@dataclass(frozen=True)
class Sizes:
    """The number of groups at each level below the root, and of works in a leaf, that suit a collection."""

    groups: tuple[float, ...]
    least: int
    typical: float
    most: float

    @classmethod
    def of(cls, works: int, settings: Settings) -> Self:
        branching = settings.branching
        if (depth := settings.depth) is None:
            typical = settings.leaf_size or min(max(1.3 * works ** (1 / 3), 3), LARGEST_TYPICAL_LEAF)
            # A level is added once it would about double the number of groups.
            depth = max(math.ceil(math.log(works / typical, branching) - 0.3), 1)
        else:
            typical = max(works / branching**depth, 3)
        # The first two levels, which are what most visitors see, branch in full. The others share what is left to do.
        full = [float(branching**level) for level in range(1, min(depth, 3))]
        rest = np.geomspace(full[-1] if full else 1, works / typical, depth - len(full) + 1)[1:]
        return cls((*full, *rest.tolist()), min(max(round(typical / 5), 2), 5), typical, DUMP * typical)

    @property
    def depth(self) -> int:
        return len(self.groups)


class Draft:
    """A tree being edited, with the works that each leaf holds and the old node that each node copies."""

    def __init__(self, parameters: Parameters, best: np.ndarray) -> None:
        topology = parameters.topology
        self.parameters, self.size = parameters, len(best)
        self.sources = list(range(len(topology)))
        self.parents, self.depths = topology.parents.tolist(), topology.depths.tolist()
        ends = np.cumsum(np.bincount(best, minlength=len(topology.leaves)))[:-1]
        self.members = dict(zip(topology.leaves.tolist(), np.split(np.argsort(best, kind="stable"), ends), strict=True))

    def split(self, leaf: int, groups: np.ndarray, beside: bool = False) -> None:
        """Replace a leaf's works by a leaf for each of their groups, below it or beside it."""
        members = self.members.pop(leaf)
        for group in range(groups.max() + 1):
            self.members[len(self.parents)] = members[groups == group]
            self.sources.append(self.sources[leaf])
            self.parents.append(self.parents[leaf] if beside else leaf)
            self.depths.append(self.depths[leaf] + (not beside))

    def merge(self, leaf: int, into: int) -> None:
        self.members[into] = np.concatenate([self.members[into], self.members.pop(leaf)])

    def finish(self) -> tuple[Parameters, np.ndarray]:
        """The parameters on the new tree, and each work's cluster, or -1 where its leaf was removed.

        Nodes with no leaf below them go, and an only child takes its parent's place.
        """
        children: list[list[int]] = [[] for _ in self.parents]
        for node in range(len(self.parents) - 1, 0, -1):
            if children[node] or node in self.members:
                children[self.parents[node]].insert(0, node)
        kept: list[int] = []
        parents: list[int] = []
        waiting = [(0, -1)]
        for node, parent in waiting:
            while len(children[node]) == 1:
                node = children[node][0]
            waiting += [(child, len(kept)) for child in children[node]]
            kept.append(node)
            parents.append(parent)
        topology, best = Topology(np.array(parents)), np.full(self.size, -1, np.int32)
        for cluster, leaf in enumerate(topology.leaves):
            best[self.members[kept[leaf]]] = cluster
        return self.parameters.reshaped(topology, np.array(self.sources)[kept]), best


class Shaper:
    """Each method takes parameters and each work's cluster, and returns both for a changed tree."""

    def __init__(self, sketches: np.ndarray, settings: Settings, rng: np.random.Generator) -> None:
        self.sketches, self.settings, self.rng = sketches, settings, rng
        self.sizes = Sizes.of(len(sketches), settings)

    def deepen(self, parameters: Parameters, best: np.ndarray, level: int) -> tuple[Parameters, np.ndarray]:
        """Add a level by splitting the leaves of the level above."""
        draft = Draft(parameters, best)
        leaves = [leaf for leaf in draft.members if draft.depths[leaf] == level - 1]
        allowances = self._allowances([draft.members[leaf] for leaf in leaves], level, len(draft.members))
        for leaf, most in zip(leaves, allowances, strict=True):
            self._split(draft, leaf, most)
        parameters, best = draft.finish()
        if (clusters := len(parameters.priors)) > MAX_GROUPS_REFINED:
            return parameters, best
        points = centres.sample(self.sketches, 8 * centres.SAMPLE, self.rng)
        means = centres.refine(points, centres.centres_of(self.sketches, best, clusters))
        return self.extinguish(parameters, centres.nearest(self.sketches, means))

    def _allowances(self, leaves: list[np.ndarray], level: int, groups: int) -> np.ndarray:
        """The most children that each of these leaves, given by its works, may get: its share of the level's budget."""
        branching, typical = self.settings.branching, self.sizes.typical
        sizes = np.array([len(members) for members in leaves], int)
        if self.settings.shape == "fixed":
            return np.minimum(branching, sizes // self.sizes.least)
        # Sainte-Laguë's rule: the works for each child, were the leaf to get a second, a third, …
        claims = sizes[:, None] / np.arange(1.5, 2 * branching)
        claims[claims < 0.75 * typical] = 0
        if level == 2 < self.sizes.depth:
            # Paintings of every subject need more groups than as many halberds.
            spreads = np.array(
                [self.sketches[members[:: len(members) // centres.SAMPLE + 1]].var(0).sum() for members in leaves]
            )
            claims *= (spreads[:, None] + 1e-6) ** SPREAD_POWER
        claims[sizes >= 2 * typical, 0] = np.inf
        granted = np.argsort(-claims, axis=None, kind="stable")[: max(round(self.sizes.groups[level - 1]) - groups, 0)]
        return 1 + np.bincount(granted[claims.ravel()[granted] > 0] // claims.shape[1], minlength=len(sizes))

    def _split(self, draft: Draft, leaf: int, most: int) -> None:
        points = self.sketches[draft.members[leaf]]
        if most < 2:
            return
        if self.settings.shape == "data":
            # Whatever the likelihood says, the levels that remain must be able to end in leaves of a readable size.
            room = self.sizes.most * self.settings.branching ** max(self.sizes.depth - draft.depths[leaf] - 1, 0)
            fewest = max(math.ceil(len(points) / room), 1 + (len(points) > self.sizes.most))
            most = centres.best_count(points, range(min(fewest, most), most + 1), self.rng)
        sample = centres.sample(points, centres.SAMPLE, self.rng)
        groups = centres.partition(points, centres.k_means(sample, most, self.rng, tries=3), self.sizes.least)
        if most > 1 and not groups.any():
            # A few outliers took all the centres but one.
            core = sample[np.argsort(np.square(sample - np.median(sample, axis=0)).sum(1))[: len(sample) * 3 // 4]]
            groups = centres.partition(points, centres.k_means(core, most, self.rng), self.sizes.least)
        if groups.any():
            draft.split(leaf, groups, beside=draft.depths[leaf] >= self.sizes.depth)

    def split_dumps(self, parameters: Parameters, best: np.ndarray) -> tuple[Parameters, np.ndarray]:
        draft = Draft(parameters, best)
        # New leaves are numbered on from the last node, and are looked at in their turn.
        for leaf, _ in enumerate(draft.parents):
            if (size := len(draft.members.get(leaf, ()))) > self.sizes.most:
                self._split(draft, leaf, min(round(size / self.sizes.typical), self.settings.branching))
        return draft.finish()

    def merge_twins(self, parameters: Parameters, best: np.ndarray) -> tuple[Parameters, np.ndarray]:
        """Merge each node's two most alike leaves, where held-out works are likelier under one group than two."""
        draft = Draft(parameters, best)
        families: dict[int, list[int]] = {}
        for leaf in draft.members:
            families.setdefault(draft.parents[leaf], []).append(leaf)
        for leaves in families.values():
            while len(leaves) > 1:
                means = {leaf: self.sketches[draft.members[leaf]].mean(0) for leaf in leaves}
                _, first, second = min((np.linalg.norm(means[a] - means[b]), a, b) for a, b in combinations(leaves, 2))
                points = self.sketches[np.concatenate([draft.members[first], draft.members[second]])]
                if len(points) > self.sizes.most or centres.best_count(points, range(1, 3), self.rng) == 2:
                    break
                draft.merge(second, into=first)
                leaves.remove(second)
        return draft.finish()

    def extinguish(self, parameters: Parameters, best: np.ndarray) -> tuple[Parameters, np.ndarray]:
        """Remove the clusters that have too few works, which go to the nearest that remain."""
        draft = Draft(parameters, best)
        least = min(self.sizes.least, max(map(len, draft.members.values())))
        draft.members = {leaf: members for leaf, members in draft.members.items() if len(members) >= least}
        parameters, best = draft.finish()
        if (orphans := best < 0).any():
            clusters = len(parameters.priors)
            means = centres.centres_of(self.sketches, np.where(orphans, clusters, best), clusters + 1)
            best[orphans] = centres.nearest(self.sketches[orphans], means[:-1])
        return parameters, best
