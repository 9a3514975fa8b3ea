"""Pictures from a query: equations 3 and 4, sampling from clusters, and the robust fit for whole passages.

A query is an `Observations` of one row: some words with their counts, and some regions.
"""

import numpy as np
from scipy.special import logsumexp

from vitrine.modeling.tree.expectation import LEAST_LOG_DENSITY
from vitrine.modeling.tree.membership import Membership
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.parameters import Parameters

BLOCK_CELLS = 2**20
# The shares of a passage's words that may be about any one picture.
ON_TOPIC = np.array([0.05, 0.15, 0.4, 0.8], np.float32)


def item_probabilities(parameters: Parameters, query: Observations) -> tuple[np.ndarray, np.ndarray]:
    """P(item | node) for the words and then the regions, as (items, nodes) and the log of each row's scale."""
    log_density = parameters.gaussians.log_density(query.regions)
    peaks = log_density.max(1)
    regions = np.exp(np.maximum(log_density - peaks[:, None], LEAST_LOG_DENSITY))
    words = parameters.words[query.words.indices]
    return np.vstack([words, regions]), np.concatenate([np.zeros(len(words), np.float32), peaks])


def _exponents(query: Observations) -> np.ndarray:
    return np.concatenate([query.words.data, np.ones(len(query.regions), np.float32)])


def cluster_scores(parameters: Parameters, query: Observations) -> np.ndarray:
    """log P(Q | c): (clusters,)."""
    emitted, scales = item_probabilities(parameters, query)
    return (np.log(parameters.mixing @ emitted.T) + scales) @ _exponents(query)


def rank(parameters: Parameters, query: Observations, works: Membership) -> np.ndarray:
    """log P(Q | D) for each work: equation 3 where the works have level weights of their own, else equation 4."""
    if not works.level_weights.shape[2]:
        return _over_clusters(cluster_scores(parameters, query)[works.clusters], works)
    emitted, scales = item_probabilities(parameters, query)
    exponents, scores = _exponents(query), np.zeros(works.chances.shape)
    step = BLOCK_CELLS // (works.chances.shape[1] * max(len(emitted), 1)) + 1
    for rows in (slice(start, start + step) for start in range(0, len(scores), step)):
        kept = works.chances[rows] > 0
        mixing = parameters.topology.spread(works.clusters[rows][kept], works.level_weights[rows][kept])
        scores[rows][kept] = (np.log(mixing @ emitted.T) + scales) @ exponents
    return _over_clusters(scores, works)


def _over_clusters(scores: np.ndarray, works: Membership) -> np.ndarray:
    scores = np.where(works.chances > 0, scores, -np.inf).astype(np.float64)
    peaks = scores.max(1, keepdims=True)
    return np.log(np.einsum("wk,wk->w", np.exp(scores - peaks), works.chances)) + peaks[:, 0]


def sample(parameters: Parameters, query: Observations, works: Membership, rng: np.random.Generator) -> np.ndarray:
    """All the works, in the order of drawing without replacement from clusters as likely as they are to emit Q."""
    log_chances = cluster_scores(parameters, query)[works.best] - np.log(np.bincount(works.best)[works.best])
    return np.argsort(-(log_chances + rng.gumbel(size=len(log_chances))))


def illustrate(parameters: Parameters, passage: Observations, works: Membership) -> np.ndarray:
    """The log of how much likelier each work makes a passage than the collection does.

    Unlike the conjunction in `rank`, each word is either about the picture or drawn from the collection at large, in
    a proportion that is averaged over. So a word that doesn't fit costs little, and can't veto those that do.
    """
    words = passage.words.indices
    lift = parameters.mixing @ parameters.words[words].T / parameters.word_prior[words]
    # A repeated word is less news each time.
    counts = np.sqrt(passage.words.data)
    by_share = [np.log(share * lift + 1 - share) @ counts for share in ON_TOPIC]
    return _over_clusters(logsumexp(by_share, axis=0, b=1 / len(ON_TOPIC))[works.clusters], works)
