"""What kind of thing a work is: a painting, a drawing, a helmet. The top of the tree is made of these.

Left to subjects alone, the top would be "men", "women" and the rest. A catalogue names kinds in its classification,
object name and medium, but unevenly, so they are also learned from the pictures and works without those fields fit in.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.ridge import Ridge
from vitrine.modeling.tree.observations import unit
from vitrine.modeling.tree.sketch import Projection

DIMENSIONS = 24
PENALTY = 1.0
# The length of a work's own words beside what its picture suggests, which is at most one.
OWN_WEIGHT = 0.3


@dataclass(frozen=True)
class Kinds:
    """From works' `pictures`, a matrix of features, and the `words` of those fields to a unit vector for each."""

    words: Projection
    from_picture: Ridge

    @classmethod
    def fit(cls, pictures: np.ndarray, words: sparse.csr_array) -> Self:
        projection = Projection.fit(words, DIMENSIONS)
        named = projection(words)
        both = named.any(1) & pictures.any(1)
        return cls(projection, Ridge.fit(pictures[both], named[both], PENALTY)[0])

    def __call__(self, pictures: np.ndarray, words: sparse.csr_array) -> np.ndarray:
        seen = self.from_picture.predict(pictures) * pictures.any(1, keepdims=True)
        return unit(seen + OWN_WEIGHT * self.words(words))

    def to_bundle(self) -> Bundle:
        return nest("words", vars(self.words)) | nest("from_picture", self.from_picture.to_bundle())

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(Projection(**unnest("words", bundle)), Ridge.from_bundle(unnest("from_picture", bundle)))
