"""The model's parameters, the sums from which they are estimated, and the M-step between the two."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.tree.centres import closeness
from vitrine.modeling.tree.gaussians import Gaussians
from vitrine.modeling.tree.observations import Observations, distribution
from vitrine.modeling.tree.settings import Settings
from vitrine.modeling.tree.topology import Topology

# Imaginary observations behind each estimate, at a smoothing of one.
PRIOR_WORKS = 1.0
PRIOR_ITEMS_PER_LEVEL = 1.0
PRIOR_WORDS = 10.0
# Keeps every probability above zero without smoothing, and every product of two a normal float32.
TINY = 1e-9


@dataclass
class Statistics:
    """Expected counts. Those of several shards add up to those of all their works."""

    log_likelihood: np.ndarray  # (1,)
    works: np.ndarray  # (clusters,)
    levels: np.ndarray  # (clusters, levels)
    words: np.ndarray  # (vocabulary, nodes)
    moments: np.ndarray  # (nodes, 1 + features + pairs)
    vectors: np.ndarray  # (clusters, 1 + dimensions): how many were known, and their sum

    @classmethod
    def zeros(cls, parameters: "Parameters") -> Self:
        return cls(
            np.zeros(1),
            np.zeros(parameters.priors.shape),
            np.zeros(parameters.level_weights.shape),
            np.zeros(parameters.words.shape, np.float32),
            np.zeros(parameters.gaussians.natural.shape),
            np.zeros((len(parameters.centres), 1 + parameters.centres.shape[1])),
        )

    def to_bundle(self) -> Bundle:
        # Most nodes never see most words, so only the cells that were counted travel.
        cells = np.flatnonzero(self.words)
        return vars(self) | {"words": self.words.ravel()[cells], "cells": cells}

    def add(self, bundle: Bundle) -> None:
        self.words.ravel()[bundle["cells"]] += bundle["words"]
        for name, total in vars(self).items():
            if name != "words":
                total += bundle[name]


@dataclass(frozen=True)
class Parameters:
    topology: Topology
    gaussians: Gaussians  # P(region | node)
    priors: np.ndarray  # P(c): (clusters,)
    level_weights: np.ndarray  # P(l | c): (clusters, levels)
    words: np.ndarray  # P(word | node): (vocabulary, nodes)
    centres: np.ndarray  # the mean of each cluster's vectors: (clusters, dimensions)

    @classmethod
    def blank(cls, works: Observations, settings: Settings) -> Self:
        """A tree of one node that has no opinion on words."""
        return cls(
            Topology(np.array([-1])),
            Gaussians.around(works.regions, settings.covariance_blocks if len(works.regions) else None),
            np.ones(1, np.float32),
            np.ones((1, 1), np.float32),
            distribution(np.ones((works.words.shape[1], 1), np.float32), axis=0),
            np.zeros((1, works.vectors.shape[1]), np.float32),
        )

    @cached_property
    def mixing(self) -> sparse.csr_array:
        """P(node | c): (clusters, nodes)."""
        return self.topology.spread(np.arange(len(self.priors)), self.level_weights)

    @cached_property
    def word_prior(self) -> np.ndarray:
        """P(word): (vocabulary,)."""
        return self.words @ (self.priors @ self.mixing)

    def vector_scores(self, vectors: np.ndarray, clusters: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Minus half the squared distance to each centre, or 0 for an unknown vector: (works, clusters)."""
        halves = 0.5 * np.einsum("wd,wd->w", vectors, vectors)[:, None]
        return (closeness(vectors, self.centres[clusters]) - halves) * (halves > 0)

    def maximised(self, counts: Statistics, smoothing: float) -> Self:
        """The M-step."""
        overall = distribution(counts.words.sum(1, keepdims=True) + TINY, axis=0)
        words = counts.words + (overall * (PRIOR_WORDS * smoothing + TINY))
        levels = (counts.levels + PRIOR_ITEMS_PER_LEVEL * smoothing + TINY) * self.topology.on_path
        # A small cluster may have no work in a round's subset, and must still be there for the next.
        centres = (counts.vectors[:, 1:] + TINY * self.centres) / (counts.vectors[:, :1] + TINY)
        return type(self)(
            self.topology,
            self.gaussians.fitted(counts.moments, smoothing),
            distribution(counts.works + PRIOR_WORKS * smoothing + TINY).astype(np.float32),
            distribution(levels).astype(np.float32),
            np.maximum(distribution(words, axis=0), TINY**2, out=words),
            centres.astype(np.float32),
        )

    def reshaped(self, topology: Topology, sources: np.ndarray) -> Self:
        """The same model on another tree, whose node i is a copy of node sources[i]. Leaves come from leaves."""
        origins = np.searchsorted(self.topology.leaves, sources[topology.leaves])
        # A level's weight is shared evenly among the copies of its node on the new path.
        copies = self.topology.paths[origins, :, None] == sources[topology.paths][:, None, :]
        shares = distribution(copies * topology.on_path[:, None, :])
        weights = np.einsum("co,con->cn", self.level_weights[origins], shares) + TINY
        return type(self)(
            topology,
            self.gaussians[sources],
            distribution(self.priors[origins] / np.bincount(origins)[origins]).astype(np.float32),
            distribution(weights * topology.on_path).astype(np.float32),
            self.words.take(sources, axis=1),
            self.centres[origins],
        )

    def to_bundle(self) -> Bundle:
        gaussians = {part.name: getattr(self.gaussians, part.name) for part in fields(Gaussians)}
        arrays = {part.name: getattr(self, part.name) for part in fields(self)[2:]}
        return arrays | nest("gaussians", gaussians) | {"parents": self.topology.parents}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        arrays = (bundle[part.name] for part in fields(cls)[2:])
        return cls(Topology(bundle["parents"]), Gaussians(**unnest("gaussians", bundle)), *arrays)
