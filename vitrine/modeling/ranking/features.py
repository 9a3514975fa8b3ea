"""Works as rows of numbers, for learning tags: the words of the record, and the look of the picture."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Term
from vitrine.modeling.ranking.gist import Gist, Whitening
from vitrine.modeling.tree.sketch import Projection
from vitrine.modeling.vectors import encoding_width, image_vectors

MAX_KEYS = 2400
CONTEXT_WIDTH = 96
BLOCK = 4096
SAMPLE = 8192
# Tags are what is to be predicted, so they count for nothing.
FIELD_WEIGHTS = {"tags": 0.0, "title": 1.0, "object_name": 0.7, "description": 0.5}
OTHER_FIELD_WEIGHT = 0.35
SENSE_WEIGHT, SENSE_DECAY = 0.6, 0.85
# Beside a picture's unit vector, words count for less when that vector is the encoder's.
TEXT_BESIDE_ENCODING, TEXT_BESIDE_GIST = 0.55, 0.8


def blocks(corpus: Corpus) -> Iterator[Corpus]:
    return (corpus[start : start + BLOCK] for start in range(0, max(len(corpus), 1), BLOCK))


def spaced(corpus: Corpus, most: int) -> Corpus:
    return corpus[:: len(corpus) // most + 1]


@dataclass(frozen=True)
class Features:
    keys: list[str]
    rarity: np.ndarray
    encoded: Whitening
    gist: Gist
    context: Projection

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        sample = spaced(corpus, SAMPLE)
        holders = Counter(key for document in sample for key in _weighted_keys(document))
        tagged = spaced([document for document in corpus if document.tags], SAMPLE)
        teachers = Counter(key for document in tagged for key in _weighted_keys(document))
        keys = sorted((key for key in holders if holders[key] > 1), key=lambda key: -4 * teachers[key] - holders[key])
        rarity = np.log((len(sample) + 1) / np.array([holders[key] for key in keys[:MAX_KEYS]], np.float32)) ** 0.75
        vectors = image_vectors(sample, encoding_width(corpus))
        parts = keys[:MAX_KEYS], rarity, Whitening.fit(vectors, 0.15), Gist.fit(sample)
        no_context = Projection(np.zeros((0, 0)), np.zeros(0))
        return cls(*parts, Projection.fit(cls(*parts, no_context).whole(spaced(sample, BLOCK)), CONTEXT_WIDTH))

    @property
    def has_encodings(self) -> bool:
        return bool(self.encoded.matrix.size)

    def encoding(self, documents: Corpus) -> np.ndarray:
        return self.encoded(image_vectors(documents, len(self.encoded.mean)))

    def whole(self, documents: Corpus) -> np.ndarray:
        """The picture and then the words: (documents, features)."""
        if self.has_encodings:
            return np.hstack([self.encoding(documents), TEXT_BESIDE_ENCODING * self._words(documents).toarray()])
        return np.hstack([self.gist(documents), TEXT_BESIDE_GIST * self._words(documents).toarray()])

    def _words(self, documents: Corpus) -> sparse.csr_array:
        columns, weights, ends = array("i"), array("f"), [0]
        for document in documents:
            for key, weight in _weighted_keys(document).items():
                if key in self._columns:
                    columns.append(self._columns[key])
                    weights.append(weight)
            ends.append(len(columns))
        entries = np.asarray(weights) * self.rarity[np.asarray(columns)], np.asarray(columns), ends
        words = sparse.csr_array(entries, shape=(len(documents), len(self.keys)))
        return sparse.csr_array(words / np.sqrt((words**2).sum(1) + 1e-6)[:, None], dtype=np.float32)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {key: column for column, key in enumerate(self.keys)}

    def to_bundle(self) -> Bundle:
        parts = nest("encoded", vars(self.encoded)) | nest("context", vars(self.context))
        return {"keys": self.keys, "rarity": self.rarity} | parts | nest("gist", self.gist.to_bundle())

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        encoded, context = Whitening(**unnest("encoded", bundle)), Projection(**unnest("context", bundle))
        return cls(bundle["keys"], bundle["rarity"], encoded, Gist.from_bundle(unnest("gist", bundle)), context)


def _weighted_keys(document: Document) -> dict[str, float]:
    weights: dict[str, float] = {}
    for term in document.terms:
        for key, weight in _term_keys(term):
            if weight > weights.get(key, 0):
                weights[key] = weight
    return weights


@lru_cache(maxsize=100_000)
def _term_keys(term: Term) -> tuple[tuple[str, float], ...]:
    """A noun counts as its sense and as its spelling, so that a wrongly chosen sense still teaches something."""
    weight = FIELD_WEIGHTS.get(term.field, OTHER_FIELD_WEIGHT)
    if ".n." not in term.key:
        return ((term.key, weight),)
    sense = term.key, weight * SENSE_WEIGHT * SENSE_DECAY**term.depth
    return (sense,) if term.depth else (sense, (term.label.lower(), weight))
