"""Ridge regression onto many targets at once, with exact leave-one-out predictions, in time linear in the rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from vitrine.modeling.bundle import Bundle


@dataclass(frozen=True)
class Ridge:
    weights: np.ndarray  # (features, targets)
    intercept: np.ndarray  # (targets,)

    @classmethod
    def fit(cls, features: np.ndarray, targets: np.ndarray, penalty: float) -> tuple[Self, np.ndarray]:
        """Fit (rows, features) to (rows, targets); also predict each row from all the others, as (rows, targets)."""
        rows, width = features.shape
        wanted = np.asarray(targets, np.float32)
        if rows < 2 or not width:
            constant = wanted.sum(0) / max(rows, 1)
            return cls(np.zeros((width, wanted.shape[1]), np.float32), constant), np.zeros_like(wanted)

        centre, base = features.mean(0, dtype=np.float32), wanted.mean(0)
        centred = features.astype(np.float32) - centre
        gram = centred.T @ centred
        gram[np.diag_indices(width)] += max(penalty, 1e-5 * np.trace(gram) / width, 1e-6)
        root = linalg.cholesky(gram, lower=True, overwrite_a=True, check_finite=False)
        whitened = linalg.solve_triangular(root, centred.T, lower=True, overwrite_b=True, check_finite=False)
        projected = whitened @ wanted
        weights = linalg.solve_triangular(root, projected, lower=True, trans="T", check_finite=False)

        leverage = np.einsum("fr,fr->r", whitened, whitened) + 1 / rows
        residual = wanted - base - whitened.T @ projected
        left_out = wanted - residual / np.maximum(1 - leverage, 1e-4)[:, None]
        return cls(np.ascontiguousarray(weights), base - centre @ weights), left_out

    def predict(self, features: np.ndarray) -> np.ndarray:
        return features.astype(np.float32, copy=False) @ self.weights + self.intercept

    def to_bundle(self) -> Bundle:
        return {"weights": self.weights, "intercept": self.intercept}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(bundle["weights"], bundle["intercept"])
