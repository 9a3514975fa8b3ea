"""The tree as it looks to a picture that has no record.

Such a picture's own vector would resemble those of works with scant records, whatever it shows. So the vector that
it would have with a record is predicted, and compared with what the pictures of each leaf's works predict.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.ridge import Ridge
from vitrine.modeling.tree.estimator import HierarchicalMixture
from vitrine.modeling.tree.observations import Observations

PENALTY = 1.0
# The precision of a predicted vector, times the squared distance at which such vectors lie from their leaf's.
SHARPNESS = 18.0
REGION_WEIGHT = 0.2


@dataclass(frozen=True)
class Viewer:
    to_vector: Ridge
    centres: np.ndarray
    precision: float

    @classmethod
    def fit(cls, pictures: np.ndarray, vectors: np.ndarray, clusters: np.ndarray, centres: np.ndarray) -> Self:
        """From some works' picture features, vectors and clusters, and the centres of all clusters."""
        known = pictures.any(1)
        to_vector, predicted = Ridge.fit(pictures[known], vectors[known], PENALTY)
        # Most leaves have too few of these works for a mean of their own.
        expected = Ridge.fit(centres[clusters[known]], predicted, PENALTY)[0].predict(centres)
        spread = np.square(predicted - expected[clusters[known]]).sum() / max(len(predicted), 1)
        return cls(to_vector, expected, SHARPNESS / (float(spread) + 0.01))

    def model(self, model: HierarchicalMixture) -> HierarchicalMixture:
        seeing = model.with_settings(region_weight=REGION_WEIGHT, vector_precision=self.precision)
        seeing.parameters_ = replace(model.parameters_, centres=self.centres)
        return seeing

    def __call__(self, works: Observations, pictures: np.ndarray) -> Observations:
        return replace(works, vectors=self.to_vector.predict(pictures) * pictures.any(1, keepdims=True))

    def to_bundle(self) -> Bundle:
        return nest("to_vector", self.to_vector.to_bundle()) | {"centres": self.centres, "precision": self.precision}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(Ridge.from_bundle(unnest("to_vector", bundle)), bundle["centres"], bundle["precision"])
