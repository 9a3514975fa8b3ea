"""Kernel ridge regression from pictures and words onto the museum's tags."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from vitrine.modeling.ranking.tags import STEPS
from vitrine.modeling.ridge import Ridge

# Works are compared with at most this many teachers (Nyström's method), which keeps the cost linear.
MAX_LANDMARKS = 3000
JITTER = 0.01
# Below about this, a regression's estimate of a chance is noise.
LEAST_ESTIMATE = 0.02


class Kernel(NamedTuple):
    """exp(sharpness * (the pictures' cosine - 1)) + words * the records' cosine, and the penalty that suits it."""

    sharpness: float
    words: float
    penalty: float


KERNELS = {"by_encoding": Kernel(1.0, 0.4, 1.0), "by_gist": Kernel(2.5, 1.2, 1.5)}


@dataclass(frozen=True)
class Learner:
    """Its scores are standard deviations above the usual, with the far tail drawn in."""

    landmarks: np.ndarray  # (landmarks, features), times the kernel's sharpness
    weights: np.ndarray  # (landmarks, tags)
    word_weights: np.ndarray  # (words, tags)
    intercept: np.ndarray
    holders: np.ndarray  # (tags,) among the teachers
    shares: np.ndarray
    spreads: np.ndarray

    @classmethod
    def fit(
        cls, kernel: Kernel, pictures: np.ndarray, words: sparse.csr_array, held: np.ndarray
    ) -> tuple[Self, np.ndarray]:
        """Also each teacher's scores from a learner that never saw its tags."""
        chosen = np.linspace(0, len(held), min(len(held), MAX_LANDMARKS), endpoint=False, dtype=int)
        landmarks, height = np.float32(kernel.sharpness) * pictures[chosen], np.float32(np.exp(-kernel.sharpness))
        known = np.float32(kernel.words) * words[chosen].T
        likeness = height * np.exp(pictures @ landmarks.T)
        if words.nnz:
            likeness += words @ known.toarray("C")
        root = linalg.cholesky(likeness[chosen] + JITTER * np.eye(len(chosen), dtype=np.float32), lower=True)
        features = linalg.solve_triangular(root, likeness.T, lower=True, overwrite_b=True, check_finite=False).T
        ridge, left_out = Ridge.fit(features, held, kernel.penalty)

        holders = held.sum(0, np.float32)
        shares = holders / max(len(held), 1)
        spreads = np.sqrt(((left_out - shares) ** 2).sum(0) / max(len(held), 1)) + 1e-3
        weights = np.ascontiguousarray(linalg.solve_triangular(root, ridge.weights / spreads, lower=True, trans="T"))
        intercept = (ridge.intercept - shares) / spreads
        learner = cls(landmarks, height * weights, known @ weights, intercept, holders, shares, spreads)
        return learner, np.arcsinh((left_out - shares) / spreads)

    def __call__(self, pictures: np.ndarray, words: sparse.csr_array | None = None) -> np.ndarray:
        scores = np.exp(pictures @ self.landmarks.T) @ self.weights + self.intercept
        return np.arcsinh(scores if words is None else scores + words @ self.word_weights)

    def evidence(self, scores: np.ndarray, columns: int | slice) -> dict[str, np.ndarray]:
        """Scores for these tags as evidence: those from many examples can be weighed differently."""
        shares, well = self.shares[columns], self.well_taught[columns]
        # NumPy's own sinh is vectorised only with AVX-512.
        grown = np.exp(scores)
        estimates = ((grown - 1 / grown) * (self.spreads[columns] / 2) + shares).clip(0)
        return {
            "learned": scores,
            "well_learned": scores * well,
            "estimate": np.log(estimates * np.float32(1 / LEAST_ESTIMATE) + 1),
            "prior": np.log((shares + 1e-4) / (1.01 - shares)) + 4,
            "well_taught": well,
        }

    @property
    def well_taught(self) -> np.ndarray:
        return self.holders / (self.holders + 10)


def stored(scores: np.ndarray) -> np.ndarray:
    """Scores (works, tags) as the bytes that an index keeps: (tags, works)."""
    return (scores.T * STEPS).round().clip(-127, 127).astype(np.int8)
