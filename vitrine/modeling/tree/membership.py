"""Which clusters each work belongs to."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.tree.expectation import Expectation, expectations
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.parameters import Parameters
from vitrine.modeling.tree.settings import Settings


@dataclass(frozen=True)
class Membership:
    """Each work's likeliest clusters, best first. Unused places repeat the best cluster with a chance of zero.

    clusters, chances: (works, k).
    level_weights: (works, k, levels) in Model I. Model II's belong to the clusters, and this has no levels.
    log_likelihood: (works,).
    """

    clusters: np.ndarray
    chances: np.ndarray
    level_weights: np.ndarray
    log_likelihood: np.ndarray

    @classmethod
    def empty(cls, parameters: Parameters, settings: Settings, works: int) -> Self:
        shape = works, min(settings.top_clusters, len(parameters.priors))
        levels = parameters.level_weights.shape[1] if settings.model == "I" else 0
        weights = np.zeros((*shape, levels), np.float32)
        return cls(np.zeros(shape, np.int32), np.zeros(shape, np.float32), weights, np.zeros(works))

    @classmethod
    def of(
        cls, parameters: Parameters, settings: Settings, works: Observations, candidates: np.ndarray | None = None
    ) -> Self:
        membership = cls.empty(parameters, settings, len(works))
        for rows, expectation in expectations(parameters, replace(settings, negligible=0), works, candidates):
            membership.record(rows, expectation)
        return membership

    def record(self, rows: np.ndarray, expectation: Expectation) -> None:
        order = np.lexsort((-expectation.log_posterior, expectation.works))
        firsts = np.searchsorted(expectation.works, np.arange(len(rows)))
        cells = rows[expectation.works], np.arange(len(order)) - firsts[expectation.works]
        self.clusters[rows] = expectation.clusters[order[firsts], None]
        self.clusters[cells] = expectation.clusters[order]
        self.chances[cells] = expectation.posterior[order]
        self.level_weights[cells] = expectation.level_weights[order, : self.level_weights.shape[2]]
        self.log_likelihood[rows] = expectation.log_likelihood

    @property
    def best(self) -> np.ndarray:
        return self.clusters[:, 0]

    def matrix(self, clusters: int) -> sparse.csr_array:
        """P(c | D): (works, clusters)."""
        works, places = np.nonzero(self.chances)
        entries = self.chances[works, places], (works, self.clusters[works, places])
        return sparse.csr_array(entries, shape=(len(self.chances), clusters))

    def weights(self, parameters: Parameters) -> np.ndarray:
        """The level weights of each work in each of its clusters, for either model: (works, k, levels)."""
        return self.level_weights if self.level_weights.shape[2] else parameters.level_weights[self.clusters]

    def nodes(self, parameters: Parameters) -> sparse.csr_array:
        """The chance that a work's next item comes from each node: (works, nodes)."""
        weights = self.chances[:, :, None] * self.weights(parameters)
        works = np.broadcast_to(np.arange(len(weights))[:, None, None], weights.shape)
        entries = weights.ravel(), (works.ravel(), parameters.topology.paths[self.clusters].ravel())
        return sparse.csr_array(entries, shape=(len(weights), len(parameters.topology)))
