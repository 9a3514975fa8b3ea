"""From works as the catalogue has them to the arrays that the model sees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.tree.guide import Batch, Guide, picture_features
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.vocabulary import Role, Vocabulary

BATCH = 16_384


@dataclass(frozen=True)
class Whitening:
    """Decorrelates region features with the least turn of their axes, so that blocks of features keep their meaning."""

    mean: np.ndarray
    matrix: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray) -> Self:
        if not len(features):
            return cls(np.zeros(0, np.float32), np.zeros((0, 0), np.float32))
        mean, spread = features.mean(0, np.float64), features.std(0, np.float64) + 1e-3
        standard = (features - mean) / spread
        # The ridge keeps directions with no variance from being blown up, and matters more with few regions.
        variances, axes = np.linalg.eigh(standard.T @ standard / len(features))
        matrix = axes / np.sqrt(variances.clip(0) + 0.01 + len(mean) / len(features)) @ axes.T / spread[:, None]
        return cls(mean.astype(np.float32), matrix.astype(np.float32))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean) @ self.matrix


@dataclass(frozen=True)
class Reader:
    vocabulary: Vocabulary
    whitening: Whitening
    guide: Guide

    @classmethod
    def fit(cls, sample: Corpus, features: str, most_words: int, seed: int) -> tuple[Self, np.ndarray]:
        """Also returns the points among which the top of the tree is to be chosen, one for each work."""
        vocabulary = Vocabulary.fit(sample if features != "regions" else [], most_words)
        if features == "words":
            sample = [replace(document, regions=None, encoding=None) for document in sample]
        pictures = [document.regions["features"] for document in sample if document.regions is not None]
        whitening = Whitening.fit(np.concatenate(pictures) if pictures else np.zeros((0, 0)))
        if features == "regions":
            sample = [replace(document, text={}) for document in sample]
        guide, points = Guide.fit(_batch(sample, vocabulary, whitening), np.random.default_rng(seed))
        return cls(vocabulary, whitening, guide), points

    def with_branches(self, branches: np.ndarray) -> Self:
        return replace(self, guide=replace(self.guide, branches=branches))

    def batches(self, documents: Corpus) -> Iterator[Observations]:
        """At least one, which may be empty."""
        for start in range(0, max(len(documents), 1), BATCH):
            batch = _batch(documents[start : start + BATCH], self.vocabulary, self.whitening)
            yield replace(batch.works, words=batch.sightings.counts(), vectors=self.guide(batch))

    def read(self, documents: Corpus) -> Observations:
        batches = list(self.batches(documents))
        return Observations(
            sparse.vstack([works.words for works in batches], format="csr"),
            np.concatenate([works.regions for works in batches]),
            np.concatenate([[0], *(np.diff(works.offsets) for works in batches)]).cumsum(),
            np.concatenate([works.vectors for works in batches]),
        )

    def pictures(self, documents: Corpus) -> tuple[Observations, np.ndarray]:
        """The works' regions alone, and one row of features for each picture."""
        batch = _batch([replace(document, terms=()) for document in documents], self.vocabulary, self.whitening)
        return batch.works, picture_features(batch, self.guide.sketcher, self.guide.encodings)

    def to_bundle(self) -> Bundle:
        vocabulary = {name: getattr(self.vocabulary, name) for name in ("keys", "labels", "holders", "written")}
        parts = nest("whitening", vars(self.whitening)) | nest("guide", self.guide.to_bundle())
        return parts | nest("vocabulary", vocabulary)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        vocabulary, whitening = Vocabulary(**unnest("vocabulary", bundle)), Whitening(**unnest("whitening", bundle))
        return cls(vocabulary, whitening, Guide.from_bundle(unnest("guide", bundle)))


def _batch(documents: Corpus, vocabulary: Vocabulary, whitening: Whitening) -> Batch:
    # A model that was trained without regions is shown none.
    none = np.zeros((0, len(whitening.mean)), np.float32)
    regions = [d.regions["features"] if d.regions is not None and none.shape[1] else none for d in documents]
    sightings = vocabulary.sightings(document.terms for document in documents)
    works = Observations(
        sightings.counts(~Role.TAG),
        whitening(np.concatenate([none, *regions], dtype=np.float32)),
        np.cumsum([0, *map(len, regions)]),
        np.zeros((len(documents), 0), np.float32),
    )
    return Batch(documents, works, sightings)
