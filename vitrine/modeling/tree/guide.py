"""The one vector that a leaf emits for each work: what it shows, what it looks like and what its record says."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.tree.observations import Observations, unit
from vitrine.modeling.tree.sketch import Projection, Sketcher
from vitrine.modeling.tree.subjects import Subjects
from vitrine.modeling.tree.vocabulary import SUBJECT, Sightings
from vitrine.modeling.vectors import encoding_width, image_vectors

# Subjects are predicted from this many principal axes of the encoder's vectors.
LOOK_FEATURES = 256
LOOK_DIMENSIONS = 64
# The length of each part beside the subjects', which is about one.
LOOK_WEIGHT = 0.6
WORDS_WEIGHT = 0.3
REGIONS_WEIGHT = 0.3


class Batch(NamedTuple):
    """The same works three ways. `works` leaves out the words of their tags."""

    documents: Corpus
    works: Observations
    sightings: Sightings


@dataclass(frozen=True)
class Guide:
    sketcher: Sketcher
    look: Projection
    subjects: Subjects
    scale: float = 1.0

    @classmethod
    def fit(cls, batch: Batch, rng: np.random.Generator) -> Self:
        encodings = image_vectors(batch.documents, encoding_width(batch.documents))
        sketcher, look = Sketcher.fit(batch.works, rng), Projection.fit(encodings, LOOK_FEATURES)
        guide = cls(sketcher, look, Subjects.fit(batch.documents, *_parts(batch, sketcher, look)[:2]))
        return replace(guide, scale=float(1 / np.sqrt(guide(batch).var(0).sum() + 0.01)))

    @property
    def encoding_width(self) -> int:
        return len(self.look.axes)

    def __call__(self, batch: Batch) -> np.ndarray:
        """(works, dimensions), with a mean squared length of about one; zero for a work with no picture or words."""
        features, words, plain = _parts(batch, self.sketcher, self.look)
        subjects = self.subjects(batch.documents, features, words) * plain.any(1, keepdims=True)
        return self.scale * np.hstack([subjects, plain])

    def to_bundle(self) -> Bundle:
        parts = nest("look", vars(self.look)) | nest("subjects", vars(self.subjects)) | {"scale": self.scale}
        return parts | nest("sketcher", self.sketcher.to_bundle())

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        look, subjects = Projection(**unnest("look", bundle)), Subjects(**unnest("subjects", bundle))
        return cls(Sketcher.from_bundle(unnest("sketcher", bundle)), look, subjects, bundle["scale"])


def _parts(batch: Batch, sketcher: Sketcher, look: Projection) -> tuple[np.ndarray, sparse.csr_array, np.ndarray]:
    """The features and the words from which subjects are predicted, and the rest of the vector."""
    record = WORDS_WEIGHT * sketcher.of_words(batch.works.words)
    if len(look.axes):
        picture = look(image_vectors(batch.documents, len(look.axes)))
        brief = LOOK_WEIGHT * unit(picture[:, :LOOK_DIMENSIONS])
    else:
        picture = sketcher.pooled(batch.works)
        brief = REGIONS_WEIGHT * sketcher.regions(picture)
    words = sketcher.weighted(batch.sightings.counts([SUBJECT]))
    return np.hstack([picture, record]), words, np.hstack([brief, record])
