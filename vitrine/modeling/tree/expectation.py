"""The E-step that both models share, taken a block of works at a time so that its memory is constant.

For each block it scores every cluster by equation 2 with matrix products, and keeps the few (work, cluster) pairs
that matter. Only for those does it look at single items and levels: Model I to fit the work's own level weights,
and both models to share each item among the nodes of the path.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from vitrine.modeling.tree.centres import centres_of, closeness, nearest
from vitrine.modeling.tree.observations import Observations, by_group, distribution, runs
from vitrine.modeling.tree.parameters import Parameters, Statistics
from vitrine.modeling.tree.settings import Settings

BLOCK_WORKS = 256
# The densities of this many works' regions stay in the processor's cache from one step to the next.
CACHED_WORKS = 32
# With more clusters than this, a work is tried only in the few that its vector points to.
MAX_CLUSTERS_TRIED = 640
SHORTLIST = 10
# A node's density counts as no less than e^-50 of the best node's, which keeps float32 clear of zero.
LEAST_LOG_DENSITY = -50
# In Model I, a work's level weights are drawn towards its cluster's as if by this many items.
PRIOR_ITEMS = 2.0


class Subtree:
    """Some clusters, the nodes on their paths and some words, laid out for matrix products."""

    def __init__(self, parameters: Parameters, clusters: np.ndarray, words: np.ndarray) -> None:
        paths = parameters.topology.paths[clusters]
        self.clusters, self.nodes = clusters, np.unique(paths)
        self.rows = np.zeros(len(parameters.topology), np.intp)
        self.rows[self.nodes] = np.arange(len(self.nodes))
        self.columns = np.zeros(len(parameters.words), np.int32)
        self.columns[words] = np.arange(len(words))
        starts = np.arange(len(clusters) + 1) * paths.shape[1]
        entries = parameters.level_weights[clusters].ravel(), self.rows[paths].ravel(), starts
        self.mixing = sparse.csr_array(entries, shape=(len(clusters), len(self.nodes)))
        self.natural = parameters.gaussians.natural[self.nodes]
        emitted = parameters.words.take(words * len(parameters.topology) + self.nodes[:, None])
        self.log_words = np.ascontiguousarray(np.log(self.mixing @ emitted).T)

    def score_words(self, words: sparse.csr_array) -> np.ndarray:
        """log P(words | c): (works, clusters)."""
        entries = words.data, self.columns[words.indices], words.indptr
        return sparse.csr_array(entries, shape=(words.shape[0], len(self.log_words))) @ self.log_words

    def score_regions(self, expanded: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """log P(regions | c) as (works, clusters) and P(region | node) as (nodes, regions).

        Both are relative to each region's greatest log density, which is returned third.
        """
        scores = np.empty((len(offsets) - 1, len(self.clusters)), np.float32)
        densities, peaks = np.empty((len(self.nodes), len(expanded)), np.float32), np.empty(len(expanded))
        for start in range(0, len(scores), CACHED_WORKS):
            ends = offsets[start : start + CACHED_WORKS + 1]
            regions, owned = slice(ends[0], ends[-1]), np.eye(len(ends) - 1, dtype=np.float32).repeat(np.diff(ends), 1)
            part = self.natural @ expanded[regions].T
            peaks[regions] = peak = part.max(0)
            part -= peak
            densities[:, regions] = np.exp(part.clip(LEAST_LOG_DENSITY, 0, out=part), out=part)
            mixed = self.mixing @ part
            scores[start : start + CACHED_WORKS] = owned @ np.log(mixed, out=mixed).T
        return scores, densities, peaks


class Items(NamedTuple):
    """The words, or the regions, of every (work, cluster) pair, end to end."""

    pairs: np.ndarray  # (entries,)
    sources: np.ndarray  # (entries,) the word, or the region's row in the block
    counts: np.ndarray  # (entries,)
    weight: float
    cells: np.ndarray  # (entries, levels) where it is counted: in the table of words, or among the subtree's nodes
    emitted: np.ndarray  # (entries, levels) P(item | l, c)

    def shares(self, level_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """P(l | item, c) for each entry, and the sum over levels that normalised it."""
        joint = self.emitted * level_weights.take(self.pairs, axis=0)
        mixed = joint @ np.ones(joint.shape[1], np.float32)
        joint /= mixed[:, None]
        return joint, mixed

    def total(self, values: np.ndarray, pairs: int) -> np.ndarray:
        """The sum of `values` within each pair, with each item counted as often as the likelihood counts it."""
        return by_group(self.pairs, pairs, self.counts * self.weight) @ values


class Expectation:
    """What the model believes about one block of works.

    works, clusters: (pairs,) the pairs that were kept, ordered by work.
    firsts: (block,) each work's first pair.
    posterior, log_posterior: (pairs,) P(c | D).
    level_weights: (pairs, levels) P(l | c, d) in Model I and P(l | c) in Model II.
    log_likelihood: (block,) log P(D).
    """

    def __init__(
        self, parameters: Parameters, settings: Settings, block: Observations, tree: Subtree, allowed: np.ndarray | None
    ) -> None:
        self.parameters, self.settings, self.block, self.tree = parameters, settings, block, tree
        self._expanded = parameters.gaussians.expand(block.regions)
        joint, self._densities, peaks = tree.score_regions(self._expanded, block.offsets)
        joint *= settings.region_weight
        joint += tree.score_words(block.words) * settings.word_weight + np.log(parameters.priors[tree.clusters])
        if settings.vector_precision:
            joint += parameters.vector_scores(block.vectors, tree.clusters) * settings.vector_precision
        if allowed is not None:
            joint[~allowed] = -np.inf
        self.works, columns = _best(joint, settings.top_clusters, settings.negligible)
        self.clusters = tree.clusters[columns]
        self.level_weights = parameters.level_weights[self.clusters]
        kept = joint[self.works, columns].astype(np.float64)
        if settings.model == "I":
            kept += self._fit_level_weights()
        self.firsts = np.searchsorted(self.works, np.arange(len(block)))
        evidence = np.logaddexp.reduceat(kept, self.firsts)
        self.log_posterior = kept - evidence[self.works]
        self.posterior = np.exp(self.log_posterior).astype(np.float32)
        self.log_likelihood = evidence + settings.region_weight * np.bincount(block.owners, peaks, len(block))

    @cached_property
    def order(self) -> np.ndarray:
        """The pairs by work, and within a work the likeliest first."""
        return np.lexsort((-self.log_posterior, self.works))

    @property
    def best(self) -> np.ndarray:
        """Each work's likeliest cluster."""
        return self.clusters[self.order[self.firsts]]

    @cached_property
    def _items(self) -> tuple[Items, Items]:
        paths = self.parameters.topology.paths[self.clusters]

        def entries(offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            positions, ends = runs(offsets, self.works)
            return positions, np.repeat(np.arange(len(paths)), np.diff(ends))

        positions, pairs = entries(self.block.words.indptr)
        columns, nodes = self.block.words.indices[positions].astype(np.intp), paths.take(pairs, axis=0)
        cells = columns[:, None] * self.parameters.words.shape[1] + nodes
        counts = self.block.words.data[positions]
        words = Items(pairs, columns, counts, self.settings.word_weight, cells, self.parameters.words.take(cells))
        regions, pairs = entries(self.block.offsets)
        nodes = self.tree.rows[paths].take(pairs, axis=0)
        emitted = self._densities.take(nodes * self._densities.shape[1] + regions[:, None])
        return words, Items(
            pairs, regions, np.ones(len(pairs), np.float32), self.settings.region_weight, nodes, emitted
        )

    def _fit_level_weights(self) -> np.ndarray:
        """Fit P(l | c, d) by EM, starting from the cluster's. Returns each pair's gain in log likelihood."""
        pairs = len(self.works)
        prior = self.level_weights * (PRIOR_ITEMS * self.settings.smoothing + 1e-6)
        before = after = [items.shares(self.level_weights) for items in self._items]
        for _ in range(self.settings.refits):
            counts = sum(items.total(shares, pairs) for items, (shares, _) in zip(self._items, after, strict=True))
            self.level_weights = distribution(counts + prior)
            after = [items.shares(self.level_weights) for items in self._items]
        ratios = (np.log(new / old) for (_, new), (_, old) in zip(after, before, strict=True))
        return np.sum([items.total(ratio, pairs) for items, ratio in zip(self._items, ratios, strict=True)], axis=0)

    def add_to(self, totals: Statistics) -> None:
        """The half of the M-step that is interleaved with the E-step: add this block's expected counts."""
        clusters, levels = totals.levels.shape
        totals.log_likelihood += self.log_likelihood.sum()
        totals.works += np.bincount(self.clusters, self.posterior, clusters)
        tried, columns = np.unique(self.clusters, return_inverse=True)
        membership = sparse.coo_array((self.posterior, (columns, self.works)), shape=(len(tried), len(self.block)))
        totals.vectors[tried] += membership.tocsr() @ np.column_stack([self.block.vectors.any(1), self.block.vectors])

        words, regions = self._items
        word_shares, region_shares = (items.shares(self.level_weights)[0] for items in self._items)
        by_level = words.total(word_shares, len(self.works)) + regions.total(region_shares, len(self.works))
        totals.levels += by_group(self.clusters, clusters, self.posterior) @ by_level

        word_shares *= (self.posterior[words.pairs] * words.counts)[:, None]
        # NumPy's fast loop wants the very same dtype object on both sides, which a loaded array may lack.
        np.add.at(totals.words.ravel(), words.cells.ravel(), word_shares.ravel().view(totals.words.dtype))

        region_shares *= self.posterior[regions.pairs, None]
        entries = region_shares.ravel(), regions.cells.ravel(), np.arange(len(regions.pairs) + 1) * levels
        shares = sparse.csc_array(entries, shape=(len(self.tree.nodes), len(regions.pairs)))
        totals.moments[self.tree.nodes] += shares @ self._expanded.take(regions.sources, axis=0)


def _best(scores: np.ndarray, most: int, negligible: float) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns of each row's `most` highest log scores, less those that are negligible beside its best."""
    margin = np.log(negligible) if negligible else -np.finfo(np.float32).max / 2
    kept = scores >= scores.max(1, keepdims=True) + margin
    crowded = np.flatnonzero(np.count_nonzero(kept, axis=1) > most)
    if len(crowded):
        kept[crowded] = False
        kept[crowded[:, None], np.argpartition(scores[crowded], -most)[:, -most:]] = True
    return np.divmod(np.flatnonzero(kept), scores.shape[1])


def _shortlist(parameters: Parameters, vectors: np.ndarray) -> np.ndarray:
    """For each vector the nearest clusters, nearest first, of those around the nearest of some larger groups."""

    def closest(points: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
        scores = closeness(points, centres)
        best = np.argpartition(scores, -count)[:, -count:]
        return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)

    groups = np.unique(parameters.topology.level(MAX_CLUSTERS_TRIED), return_inverse=True)[1]
    means = centres_of(parameters.centres, groups, groups.max() + 1)
    used, homes = np.unique(nearest(vectors, means), return_inverse=True)
    found = np.empty((len(vectors), SHORTLIST), np.int32)
    for home, around in enumerate(closest(means[used], parameters.centres, MAX_CLUSTERS_TRIED)):
        rows = np.flatnonzero(homes == home)
        found[rows] = around[closest(vectors[rows], parameters.centres[around], SHORTLIST)]
    return found


def expectations(
    parameters: Parameters, settings: Settings, works: Observations, candidates: np.ndarray | None = None
) -> Iterator[tuple[np.ndarray, Expectation]]:
    """The rows of each block of `works`, and its E-step. `candidates` (works, k) limits each work's clusters."""
    clusters = len(parameters.priors)
    guided = settings.vector_precision and works.vectors.any()
    if candidates is None and guided and clusters > MAX_CLUSTERS_TRIED:
        candidates = _shortlist(parameters, works.vectors)
    if candidates is None:
        tree = Subtree(parameters, np.arange(clusters), works.words_used)
        for start in range(0, len(works), BLOCK_WORKS):
            block = works[start : start + BLOCK_WORKS]
            yield np.arange(start, start + len(block)), Expectation(parameters, settings, block, tree, None)
        return
    # Works that share a first candidate share most of the others, so that a block needs little of the tree.
    order = np.argsort(candidates[:, 0], kind="stable")
    for start in range(0, len(works), BLOCK_WORKS):
        rows = order[start : start + BLOCK_WORKS]
        block = works[rows]
        tree = Subtree(parameters, np.unique(candidates[rows]), block.words_used)
        allowed = np.zeros((len(rows), len(tree.clusters)), bool)
        np.put_along_axis(allowed, np.searchsorted(tree.clusters, candidates[rows]), True, axis=1)
        yield rows, Expectation(parameters, settings, block, tree, allowed)
