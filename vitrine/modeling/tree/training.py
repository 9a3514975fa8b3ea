"""The course of a training: grow a tree, run EM, reshape, run EM again, and tidy up the leaves."""

from typing import NamedTuple

import numpy as np

from vitrine.modeling.corpus import Progress
from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.shape import Shaper
from vitrine.modeling.tree.shards import MapShards, Shards
from vitrine.modeling.tree.sketch import Sketcher
from vitrine.modeling.tree.topology import Topology

PASSES_BETWEEN_CHANGES = 2
LATE_SPLITTINGS = 2
# For scaling="top": passes between two estimates of each work's top clusters.
PASSES_PER_SHORTLIST = 4
# For scaling="subsets".
ROUNDS = 3
SUBSET_SHARE = 0.5
MAX_HELD_OUT = 5000


class Start(NamedTuple):
    """A tree to begin with: its nodes' parents, and the cluster of each work that is about to be fitted.

    A `finished` tree is changed as little as its works allow. Any other is the top of the tree, and is deepened.
    """

    parents: np.ndarray
    clusters: np.ndarray
    finished: bool = False


class Training:
    def __init__(self, works: Observations, settings: Settings, progress: Progress, map_shards: MapShards) -> None:
        self.works, self.settings, self.progress = works, settings, progress
        self.rng = np.random.default_rng(settings.random_state)
        self.shards = Shards(works, settings, map_shards)
        sketches = works.vectors if works.vectors.any() else Sketcher.fit(works, self.rng)(works)
        self.shaper = Shaper(sketches, settings, self.rng)
        self.parameters, self.best = Parameters.blank(works, settings), np.zeros(len(works), np.int32)
        self.history: list[float] = []

    def run(self, start: Start | None) -> Parameters:
        finished = start is not None and start.finished
        if start is not None:
            self.parameters = self.parameters.reshaped(Topology(start.parents), np.zeros(len(start.parents), int))
            self.parameters, self.best = self.shaper.extinguish(self.parameters, start.clusters)
        if not finished:
            self._grow()
        elif self.settings.shape == "data":
            self.parameters, self.best = self.shaper.split_dumps(self.parameters, self.best)
        self._settle()
        if finished:
            # More passes would move works away from the groups that their curators know.
            self._passes(1)
        else:
            self._reshape()
            if self.settings.scaling == "subsets":
                self._rounds()
            else:
                self._passes(self.settings.max_passes)
        self._tidy()
        return self.parameters

    def _grow(self) -> None:
        depth = self.shaper.sizes.depth
        for level in range(self.parameters.topology.levels, depth + 1):
            self.progress("Growing the tree", level - 1, depth)
            self.parameters, self.best = self.shaper.deepen(self.parameters, self.best, level)
            if self.settings.scaling == "deepen" and level < depth:
                self._settle()
                self._passes(PASSES_BETWEEN_CHANGES)

    def _settle(self) -> None:
        """Fit the parameters with every work held in its cluster, which sets new copies of a node apart."""
        self.parameters = self.shards.step(self.parameters, self.best[:, None]).parameters

    def _passes(self, most: int) -> None:
        """EM until it gains too little."""
        candidates, last = None, -np.inf
        for number in range(most):
            if self.settings.scaling == "top" and number % PASSES_PER_SHORTLIST == 0:
                candidates = Membership.of(self.parameters, self.settings, self.works).clusters
            self.parameters, likelihood, self.best = self.shards.step(self.parameters, candidates)
            self._report(likelihood)
            if likelihood - last < self.settings.tolerance:
                return
            last = likelihood

    def _rounds(self) -> None:
        """Each round trains on a random subset until the likelihood of works that are in no subset drops."""
        order, size = self.rng.permutation(len(self.works)), max(int(SUBSET_SHARE * len(self.works)), 1)
        count = min(size // 4, MAX_HELD_OUT)
        held_out, pool = self.works[order[: max(count, 1)]], order[count:]
        for _ in range(ROUNDS):
            subset = Shards(
                self.works[np.sort(self.rng.permutation(pool)[:size])], self.settings, self.shards.map_shards
            )
            last = -np.inf
            for _ in range(self.settings.max_passes):
                parameters = subset.step(self.parameters).parameters
                likelihood = float(Membership.of(parameters, self.settings, held_out).log_likelihood.mean())
                if likelihood < last + self.settings.tolerance:
                    break
                self.parameters, last = parameters, likelihood
                self._report(likelihood)
        self.parameters = self.shards.step(self.parameters).parameters

    def _reshape(self) -> None:
        if self.settings.shape == "data":
            for number in range(PASSES_BETWEEN_CHANGES):
                self.progress("Shaping the tree", number, PASSES_BETWEEN_CHANGES)
                self.parameters, _, self.best = self.shards.step(self.parameters)
            pruned = self.shaper.extinguish(self.parameters, self.best)
            self.parameters, self.best = self.shaper.split_dumps(*self.shaper.merge_twins(*pruned))
            self._settle()

    def _tidy(self) -> None:
        """Leave no crumb and no dump, going by where the finished model places the works."""
        splittings = LATE_SPLITTINGS if self.settings.shape == "data" else 0
        while True:
            before = len(self.parameters.priors)
            best = Membership.of(self.parameters, self.settings, self.works).best
            self.parameters, self.best = self.shaper.extinguish(self.parameters, best)
            if splittings and np.bincount(self.best).max() > self.shaper.sizes.most:
                splittings -= 1
                self.parameters, self.best = self.shaper.split_dumps(self.parameters, self.best)
                self._settle()
            elif len(self.parameters.priors) == before:
                return

    def _report(self, likelihood: float) -> None:
        self.history.append(likelihood)
        expected = ROUNDS if self.settings.scaling == "subsets" else self.settings.max_passes
        self.progress(
            "Fitting the tree", len(self.history), max(expected, len(self.history)), log_likelihood=likelihood
        )
