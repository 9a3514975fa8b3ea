"""Scores of predicted words, one value for each work, so that errors can be estimated."""

import numpy as np
from scipy import sparse

from vitrine.modeling.tree.observations import distribution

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


def estimate(values: np.ndarray) -> list[float]:
    """The mean and its standard error."""
    return [float(values.mean()), float(values.std() / len(values) ** 0.5)]
