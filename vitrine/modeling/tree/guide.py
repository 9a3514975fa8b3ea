"""The one vector that a leaf emits for each work: what it looks like, what its record says, and what it shows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.tree.observations import Observations, unit
from vitrine.modeling.tree.sketch import Projection, Sketcher
from vitrine.modeling.tree.vocabulary import Vocabulary


def encodings(documents: Corpus, width: int) -> np.ndarray:
    vectors = np.zeros((len(documents), width), np.float32)
    for row, document in enumerate(documents):
        if width and document.encoding is not None:
            vectors[row] = document.encoding["image"]
    return vectors


def encoding_width(documents: Corpus) -> int:
    return next((len(document.encoding["image"]) for document in documents if document.encoding is not None), 0)


@dataclass(frozen=True)
class Guide:
    sketcher: Sketcher
    look: Projection

    @classmethod
    def fit(cls, documents: Corpus, works: Observations, vocabulary: Vocabulary, rng: np.random.Generator) -> Self:
        return cls(Sketcher.fit(works, rng), Projection.fit(encodings(documents, encoding_width(documents)), 64))

    def __call__(self, documents: Corpus, works: Observations, vocabulary: Vocabulary) -> np.ndarray:
        look = self.look(encodings(documents, len(self.look.axes)))
        return unit(np.hstack([self.sketcher.of_words(works.words), 0.5 * self.sketcher.of_regions(works), look]))

    def to_bundle(self) -> Bundle:
        return nest("sketcher", self.sketcher.to_bundle()) | nest("look", vars(self.look))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(Sketcher.from_bundle(unnest("sketcher", bundle)), Projection(**unnest("look", bundle)))
