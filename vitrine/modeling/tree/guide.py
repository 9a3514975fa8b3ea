"""The one vector that a leaf emits for each work: what it shows, looks like and is, and what its record says."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.tree import centres
from vitrine.modeling.tree.kinds import Kinds
from vitrine.modeling.tree.observations import Observations, unit
from vitrine.modeling.tree.sketch import Projection, Sketcher
from vitrine.modeling.tree.subjects import Subjects
from vitrine.modeling.tree.vocabulary import Role, Sightings
from vitrine.modeling.vectors import encoding_width, image_vectors

# Subjects and kinds are predicted from this many principal axes of the encoder's vectors.
LOOK_FEATURES = 256
LOOK_DIMENSIONS = 64
# The length of each part beside the subjects', which is about one.
LOOK_WEIGHT = 0.6
WORDS_WEIGHT = 0.3
REGIONS_WEIGHT = 0.3
KIND_WEIGHT = 0.2
# Branches at the top of the tree go by kind, by the first few axes of a picture's look, and by the record.
TOP_LOOK_DIMENSIONS = 24
TOP_LOOK_WEIGHT = 1.2
TOP_WORDS_WEIGHT = 0.7
TOP_PRECISION = 20.0
# Works of different branches lie this much further apart, so that finer groups don't reach across branches.
BRANCH_WEIGHT = 0.6


class Batch(NamedTuple):
    """The same works three ways. `works` leaves out the words of their tags."""

    documents: Corpus
    works: Observations
    sightings: Sightings


def picture_features(batch: Batch, sketcher: Sketcher, encodings: Projection) -> np.ndarray:
    """A row for each work, from the encoder if the tree has one and otherwise from the regions."""
    if len(encodings.axes):
        return encodings(image_vectors(batch.documents, len(encodings.axes)))
    return sketcher.pooled(batch.works)


class Seen(NamedTuple):
    """What is known of some works before anything is predicted, a row for each."""

    picture: np.ndarray
    look: np.ndarray  # the picture in brief
    record: np.ndarray
    subject_words: sparse.csr_array
    kind_words: sparse.csr_array

    @classmethod
    def of(cls, batch: Batch, sketcher: Sketcher, encodings: Projection) -> Self:
        picture = picture_features(batch, sketcher, encodings)
        if len(encodings.axes):
            look = LOOK_WEIGHT * unit(picture[:, :LOOK_DIMENSIONS])
        else:
            look = REGIONS_WEIGHT * sketcher.regions(picture)
        record = WORDS_WEIGHT * sketcher.of_words(batch.works.words)
        subject_words = sketcher.weighted(batch.sightings.counts(Role.SUBJECT))
        return cls(picture, look, record, subject_words, sketcher.weighted(batch.sightings.counts(Role.KIND), 0.5))

    @property
    def features(self) -> np.ndarray:
        return np.hstack([self.picture, self.record])


@dataclass(frozen=True)
class Guide:
    """`branches` are the centres of the tree's top groups. A vector ends with the work's chance of being in each."""

    sketcher: Sketcher
    encodings: Projection
    subjects: Subjects
    kinds: Kinds
    scale: float
    branches: np.ndarray

    @classmethod
    def fit(cls, batch: Batch, rng: np.random.Generator) -> tuple[Self, np.ndarray]:
        """A guide with a single branch, and the points among which `branches` are to be chosen."""
        sketcher = Sketcher.fit(batch.works, rng)
        encodings = Projection.fit(image_vectors(batch.documents, encoding_width(batch.documents)), LOOK_FEATURES)
        seen = Seen.of(batch, sketcher, encodings)
        subjects = Subjects.fit(batch.documents, seen.features, seen.subject_words)
        guide = cls(sketcher, encodings, subjects, Kinds.fit(seen.picture, seen.kind_words), 1, np.zeros(0))
        vectors, top = guide._vectors(batch.documents, seen)
        return replace(guide, scale=float(1 / np.sqrt(vectors.var(0).sum() + 0.01)), branches=top[:1]), top

    @property
    def encoding_width(self) -> int:
        return len(self.encodings.axes)

    def __call__(self, batch: Batch) -> np.ndarray:
        """(works, dimensions), with a spread of about one besides the branches; zero with no picture or words."""
        vectors, top = self._vectors(batch.documents, Seen.of(batch, self.sketcher, self.encodings))
        chances = softmax(TOP_PRECISION * centres.closeness(top, self.branches), axis=1)
        return np.hstack([self.scale * vectors, BRANCH_WEIGHT * chances * vectors.any(1, keepdims=True)])

    def _vectors(self, documents: Corpus, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
        kind = self.kinds(seen.picture, seen.kind_words)
        plain = np.hstack([seen.look, seen.record, KIND_WEIGHT * kind])
        subjects = self.subjects(documents, seen.features, seen.subject_words) * plain.any(1, keepdims=True)
        # The papers' features say less about a kind than the encoder does.
        look = TOP_LOOK_WEIGHT * unit(seen.look[:, :TOP_LOOK_DIMENSIONS]) if self.encoding_width else seen.look
        return np.hstack([subjects, plain]), np.hstack([kind, look, TOP_WORDS_WEIGHT * unit(seen.record)])

    def branch_of(self, vectors: np.ndarray) -> np.ndarray:
        return vectors[:, -len(self.branches) :].argmax(1)

    def without_branches(self, vectors: np.ndarray) -> np.ndarray:
        return vectors[:, : -len(self.branches)]

    def to_bundle(self) -> Bundle:
        parts = nest("encodings", vars(self.encodings)) | nest("subjects", vars(self.subjects))
        parts |= nest("sketcher", self.sketcher.to_bundle()) | nest("kinds", self.kinds.to_bundle())
        return parts | {"scale": self.scale, "branches": self.branches}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(
            Sketcher.from_bundle(unnest("sketcher", bundle)),
            Projection(**unnest("encodings", bundle)),
            Subjects(**unnest("subjects", bundle)),
            Kinds.from_bundle(unnest("kinds", bundle)),
            bundle["scale"],
            bundle["branches"],
        )
