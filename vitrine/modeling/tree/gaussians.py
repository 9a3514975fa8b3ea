"""A Gaussian over region features for every node, with a diagonal or block-diagonal covariance.

A region x is expanded to [1, x, x_i x_j for each covarying i <= j]. Summed, those rows are the sufficient
statistics; multiplied by a node's natural parameters, they give its log density. Both steps are matrix products.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

# No variance falls under this share of the feature's variance over all regions.
VARIANCE_FLOOR = 1e-3
PRIOR_REGIONS = 4.0


@dataclass(frozen=True)
class Gaussians:
    """
    origin: (features,) is subtracted first, so that squares keep their precision in float32.
    blocks: (features,) the block of each feature. Features of different blocks are independent.
    means: (nodes, features), relative to the origin.
    covariances: (nodes, pairs), for the pairs of features that share a block.
    """

    origin: np.ndarray
    blocks: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    @classmethod
    def around(cls, regions: np.ndarray, blocks: Sequence[Sequence[int]] | None) -> Self:
        """One node, fitted to all the regions."""
        width = regions.shape[1]
        block_of = np.arange(width)
        for number, columns in enumerate(blocks or (), width):
            if not all(0 <= column < width for column in columns):
                raise ValueError(f"The covariance block {list(columns)} names a column outside the {width} features.")
            block_of[list(columns)] = number
        origin = (regions.sum(0, np.float64) / max(len(regions), 1)).astype(np.float32)
        blank = cls(origin, block_of, np.zeros((1, width)), np.zeros((1, 0)))
        return blank.fitted(blank.expand(regions[:: len(regions) // 10_000 + 1]).sum(0, np.float64)[None], 0)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, ...]:
        return np.nonzero(np.triu(self.blocks[:, None] == self.blocks))

    def expand(self, regions: np.ndarray) -> np.ndarray:
        """(regions, 1 + features + pairs)."""
        first, second = self.pairs
        centred = regions.reshape(len(regions), len(self.origin)) - self.origin
        return np.hstack([np.ones((len(regions), 1), np.float32), centred, centred[:, first] * centred[:, second]])

    def fitted(self, moments: np.ndarray, smoothing: float) -> Self:
        """The M-step, from each node's weighted sum of expanded regions."""
        first, second = self.pairs
        width = len(self.origin)
        overall = moments.sum(0) / max(moments[:, 0].sum(), 1e-30)
        overall[0] = 1
        # A few imaginary regions like the whole collection's keep small nodes broad and empty ones defined.
        moments = moments + overall * (PRIOR_REGIONS * smoothing + 1e-9)
        averages = np.vstack([moments / moments[:, :1], overall])
        means = averages[:, 1 : 1 + width]
        covariances = averages[:, 1 + width :] - means[:, first] * means[:, second]
        floor = (first == second) * (VARIANCE_FLOOR * np.abs(covariances[-1]) + 1e-8)
        return replace(self, means=means[:-1], covariances=covariances[:-1] + floor)

    @cached_property
    def natural(self) -> np.ndarray:
        """(nodes, 1 + features + pairs): `expand(regions) @ natural.T` is each node's log density."""
        first, second = self.pairs
        constant = np.full(len(self.means), -0.5 * len(self.origin) * np.log(2 * np.pi))
        linear, quadratic = np.empty_like(self.means), np.empty_like(self.covariances)
        for block in np.unique(self.blocks):
            columns, entries = np.flatnonzero(self.blocks == block), self.blocks[first] == block
            rows, across = np.searchsorted(columns, first[entries]), np.searchsorted(columns, second[entries])
            covariance = np.empty((len(self.means), len(columns), len(columns)))
            covariance[:, rows, across] = covariance[:, across, rows] = self.covariances[:, entries]
            precision = np.linalg.inv(covariance)
            linear[:, columns] = np.einsum("nij,nj->ni", precision, self.means[:, columns])
            quadratic[:, entries] = precision[:, rows, across] * np.where(rows == across, -0.5, -1)
            constant -= 0.5 * np.linalg.slogdet(covariance)[1]
        constant -= 0.5 * (linear * self.means).sum(1)
        return np.column_stack([constant, linear, quadratic]).astype(np.float32)

    def log_density(self, regions: np.ndarray) -> np.ndarray:
        """(regions, nodes)."""
        return self.expand(regions) @ self.natural.T

    def __getitem__(self, nodes: np.ndarray) -> Self:
        return replace(self, means=self.means[nodes], covariances=self.covariances[nodes])
