"""Which clusters each work belongs to."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.tree.expectation import expectations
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
    def of(
        cls, parameters: Parameters, settings: Settings, works: Observations, candidates: np.ndarray | None = None
    ) -> Self:
        shape = len(works), min(settings.top_clusters, len(parameters.priors))
        levels = parameters.level_weights.shape[1] if settings.model == "I" else 0
        clusters, chances = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        weights, log_likelihood = np.zeros((*shape, levels), np.float32), np.zeros(len(works))
        for rows, found in expectations(parameters, replace(settings, negligible=0), works, candidates):
            cells = rows[found.works], np.arange(len(found.works)) - found.firsts[found.works]
            clusters[rows] = found.best[:, None]
            clusters[cells], chances[cells] = found.clusters[found.order], found.posterior[found.order]
            weights[cells], log_likelihood[rows] = found.level_weights[found.order, :levels], found.log_likelihood
        return cls(clusters, chances, weights, log_likelihood)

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
