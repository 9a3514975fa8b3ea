"""Works as rows of numbers, for learning tags: the words of the record, and the look of the picture."""

from array import array
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy import sparse

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Term
from vitrine.modeling.ranking.blocks import spaced
from vitrine.modeling.ranking.gist import Gist, Whitening
from vitrine.modeling.vectors import encoding_width, image_vectors

MAX_KEYS = 6000
ENCODING_AXES = 384
SAMPLE = 8192
# Tags are what is to be predicted, so they count for nothing.
FIELD_WEIGHTS = {"tags": 0.0, "title": 1.0, "object_name": 0.7, "description": 0.5}
OTHER_FIELD_WEIGHT = 0.35
SENSE_WEIGHT, SENSE_DECAY = 0.6, 0.85


@dataclass(frozen=True)
class Features:
    keys: list[str]
    rarity: np.ndarray
    encoded: Whitening
    gist: Gist

    @classmethod
    def fit(cls, corpus: Corpus, teachers: Corpus) -> Self:
        """Only the words that teachers have can teach anything."""
        sample = spaced(corpus, SAMPLE)
        holders = Counter(key for document in sample for key in _weighted_keys(document))
        taught = Counter(key for document in teachers for key in _weighted_keys(document))
        keys = sorted((key for key in taught if taught[key] + holders[key] > 2), key=lambda key: -taught[key])[
            :MAX_KEYS
        ]
        rarity = np.sqrt(np.log((len(sample) + 1) / np.array([max(holders[key], 1) for key in keys], np.float32)))
        encoded = Whitening.fit(image_vectors(sample, encoding_width(corpus)), 0.1, ENCODING_AXES)
        return cls(keys, rarity, encoded, Gist.fit(sample))

    @property
    def best_way(self) -> str:
        return "by_encoding" if self.encoded.matrix.size else "by_gist"

    def pictures(self, way: str, documents: Corpus) -> np.ndarray:
        """Unit vectors "by_encoding" or "by_gist", or zeros for a work that lacks what that needs."""
        if way == "by_gist":
            return self.gist(documents)
        return self.encoded(image_vectors(documents, len(self.encoded.mean)))

    def words(self, documents: Corpus) -> sparse.csr_array:
        known = self._columns
        columns, weights, ends = array("i"), array("f"), [0]
        for document in documents:
            for key, weight in _weighted_keys(document).items():
                if key in known:
                    columns.append(known[key])
                    weights.append(weight)
            ends.append(len(columns))
        entries = np.asarray(weights) * self.rarity[np.asarray(columns)], np.asarray(columns), ends
        words = sparse.csr_array(entries, shape=(len(documents), len(self.keys)))
        return sparse.csr_array(words / np.sqrt((words**2).sum(1) + 1e-6)[:, None], dtype=np.float32)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {key: column for column, key in enumerate(self.keys)}

    def to_bundle(self) -> Bundle:
        parts = nest("encoded", vars(self.encoded)) | nest("gist", self.gist.to_bundle())
        return {"keys": self.keys, "rarity": self.rarity} | parts

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        encoded, gist = Whitening(**unnest("encoded", bundle)), Gist.from_bundle(unnest("gist", bundle))
        return cls(bundle["keys"], bundle["rarity"], encoded, gist)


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
