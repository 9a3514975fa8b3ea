"""What a work probably shows, as a point in the space of the museum's own tags.

Every work gets a prediction, tagged or not, and a tagged work's is made without it. So untagged works look no different
to the tree, and don't gather in groups of their own.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.corpus import Corpus
from vitrine.modeling.ridge import Ridge
from vitrine.modeling.tree.observations import unit

MIN_TAGGED = 20
MAX_TAGS = 800
MAX_WORDS = 1200
DIMENSIONS = 64
PENALTY = 2.0
# Each axis is divided by this power of its variance, so that the commonest tags don't decide everything.
EVENING = 0.2
# Predictions that correlate less than this with the true tags are given proportionally less weight.
TRUSTED_CORRELATION = 0.3


@dataclass(frozen=True)
class Subjects:
    """A ridge regression from works' `features` and `words`, two matrices with a row for each work.

    `corrections` turn the predictions for the works in `taught`, sorted ids, into leave-one-out predictions.
    """

    weights: np.ndarray
    word_weights: np.ndarray
    intercept: np.ndarray
    taught: np.ndarray
    corrections: np.ndarray

    @classmethod
    def fit(cls, documents: Corpus, features: np.ndarray, words: sparse.csr_array) -> Self:
        counts = Counter(tag for document in documents for tag in dict.fromkeys(document.tags))
        columns = {tag: n for n, (tag, count) in enumerate(counts.most_common(MAX_TAGS)) if count > 1}
        rows = sorted((row for row, document in enumerate(documents) if document.tags), key=lambda r: documents[r].id)
        if len(rows) < MIN_TAGGED or not columns:
            weights, word_weights = (np.zeros((part.shape[1], 0), np.float32) for part in (features, words))
            return cls(weights, word_weights, np.zeros(0, np.float32), np.zeros(0, int), np.zeros((0, 0), np.float16))
        held = np.zeros((len(rows), len(columns)), np.float32)
        for target, row in zip(held, rows, strict=True):
            target[[columns[tag] for tag in documents[row].tags if tag in columns]] = 1
        targets = unit(held * np.sqrt(np.log((len(rows) + 1) / held.sum(0))))
        targets -= targets.mean(0)
        holders = np.bincount(words[rows].indices, minlength=words.shape[1])
        used = np.argsort(-holders, kind="stable")[: min(MAX_WORDS, int((holders > 1).sum()))]
        inputs = np.hstack([features[rows], words[rows][:, used].toarray()])
        ridge, left_out = Ridge.fit(inputs, targets, PENALTY)

        spread = np.linalg.norm(left_out) + 1e-6
        correlation = np.vdot(left_out, targets) / (spread * np.linalg.norm(targets) + 1e-6)
        variances, axes = np.linalg.eigh(left_out.T @ left_out)
        axes = axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:].clip(1e-3 * variances[-1] + 1e-9) ** EVENING
        trust = min(max(correlation / TRUSTED_CORRELATION, 0), 1)
        axes *= trust * len(rows) ** 0.5 / (np.linalg.norm(left_out @ axes) + 1e-6)
        corrections = (left_out - ridge.predict(inputs)) @ axes
        taught = np.array([documents[row].id for row in rows], np.int64)
        word_weights = np.zeros((words.shape[1], axes.shape[1]), np.float32)
        weights, word_weights[used] = np.split(ridge.weights @ axes, [features.shape[1]])
        return cls(weights, word_weights, ridge.intercept @ axes, taught, corrections.astype(np.float16))

    def __call__(self, documents: Corpus, features: np.ndarray, words: sparse.csr_array) -> np.ndarray:
        predicted = features @ self.weights + words @ self.word_weights + self.intercept
        ids = np.array([document.id for document in documents], np.int64)
        known = np.isin(ids, self.taught)
        predicted[known] += self.corrections[np.searchsorted(self.taught, ids[known])]
        return predicted
