"""Scores of predicted words and of groups, one value for each work, so that errors can be estimated."""

import numpy as np
from scipy import sparse

from vitrine.modeling.tree.observations import by_group, distribution

TOP_WORDS = 15


def annotation_scores(predicted: np.ndarray, truth: sparse.csr_array, prior: np.ndarray) -> dict[str, np.ndarray]:
    """The papers' three scores and the gain in log likelihood, for each work that has a true word.

    predicted: (works, words) and prior: (words,) are normalised here, so they may be some columns of a vocabulary.
    rank: 1 for a true word that is predicted first, down to 1/15 at rank 15 and 0 after.
    """
    predicted, prior = distribution(predicted), distribution(prior)
    works, words = truth.nonzero()
    chances = predicted[works, words]
    ranks = np.full(predicted.shape, TOP_WORDS, np.int8)
    top = np.argsort(-predicted, axis=1)[:, :TOP_WORDS]
    np.put_along_axis(ranks, top, np.arange(top.shape[1]), axis=1)
    scores = {
        "rank": 1 - ranks[works, words] / TOP_WORDS,
        "uniform": chances * predicted.shape[1],
        "prior": chances / prior[words],
        "gain": np.log(np.maximum(chances / prior[words], 1e-30)),
    }
    counts = np.bincount(works)
    return {name: np.bincount(works, values)[counts > 0] / counts[counts > 0] for name, values in scores.items()}


def likeness_to_group(words: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """Each work's mean cosine with the other works of its group, by their words, rare ones weighing more.

    Works without words are left out, and a work that is alone in its group scores zero.
    """
    rows = np.flatnonzero(np.diff(words.indptr))
    held, groups = (words[rows] > 0).astype(np.float32), np.unique(groups[rows], return_inverse=True)[1]
    weighted = sparse.csr_array(held * np.log((len(rows) + 1) / (held.sum(0) + 0.5)))
    weighted = sparse.csr_array(weighted / np.sqrt((weighted**2).sum(1))[:, None])
    totals = (by_group(groups, groups.max(initial=0) + 1) @ weighted).toarray()
    entries = weighted.tocoo()
    with_all = np.bincount(entries.row, entries.data * totals[groups[entries.row], entries.col], len(rows))
    return (with_all - 1) / np.maximum(np.bincount(groups)[groups] - 1, 1)
