"""What the encoder sees in each picture, and in which region, worked out ahead for the commonest words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logsumexp

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document
from vitrine.modeling.encoder import region_vectors
from vitrine.modeling.ranking.features import spaced
from vitrine.modeling.ranking.lexicon import Lexicon
from vitrine.modeling.vectors import Vectors, image_vectors

# A table of words by works holds at most this many bytes.
MAX_CELLS = 200_000_000
MAX_WORDS = 2500
STEPS = 16  # in a standard deviation, as stored
SHARPNESS = 100  # about the scale at which SigLIP turns a cosine into log-odds
SAMPLE = 1000
BLOCK = 512


@dataclass(frozen=True)
class Sightings:
    pictures: Vectors
    rivals: np.ndarray  # (works,): how well everyday words suit the picture, as a log of summed odds
    region_means: np.ndarray  # (words,): of the cosine between a word and a picture's best region
    region_spreads: np.ndarray
    strengths: np.ndarray  # (words, works): that cosine in STEPS above its mean
    regions: np.ndarray  # (words, works): the number of that region
    boxes: np.ndarray  # every work's regions in turn
    box_starts: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus, lexicon: Lexicon, least_words: int) -> Self:
        words = lexicon.vectors[: max(least_words, min(MAX_WORDS, MAX_CELLS // len(corpus)))]
        sample = spaced([document for document in corpus if _has_regions(document)], SAMPLE)
        cosines = _best_regions(sample, words)[0] if sample else np.zeros((1, len(words)), np.float32)
        pictures = Vectors.fit(image_vectors(corpus, words.shape[1], np.float16))
        return cls._of(corpus, lexicon, pictures, cosines.mean(0), cosines.std(0) + 0.01 / len(cosines))

    def like(self, documents: Corpus, lexicon: Lexicon) -> Self:
        """Other works, measured against the same collection."""
        pictures = self.pictures.like(image_vectors(documents, self.pictures.width, np.float16))
        return self._of(documents, lexicon, pictures, self.region_means, self.region_spreads)

    @classmethod
    def _of(cls, corpus: Corpus, lexicon: Lexicon, pictures: Vectors, means: np.ndarray, spreads: np.ndarray) -> Self:
        strengths, regions = (np.zeros((len(means), len(corpus)), kind) for kind in (np.int8, np.uint8))
        rivals = np.zeros(len(corpus), np.float32)
        for start in range(0, len(corpus), BLOCK):
            block = corpus[start : start + BLOCK]
            rivals[start : start + BLOCK] = _rivals(image_vectors(block, pictures.width), lexicon)
            if rows := [start + row for row, document in enumerate(block) if _has_regions(document)]:
                cosines, numbers = _best_regions([corpus[row] for row in rows], lexicon.vectors[: len(means)])
                strengths[:, rows] = ((cosines - means) * (STEPS / spreads)).round().clip(-127, 127).T
                regions[:, rows] = numbers.T
        boxes = [work.regions["boxes"] if work.regions and _has_regions(work) else np.zeros((0, 4)) for work in corpus]
        joined = np.concatenate([np.zeros((0, 4)), *boxes], dtype=np.float16)
        return cls(pictures, rivals, means, spreads, strengths, regions, joined, np.cumsum([0, *map(len, boxes)]))

    def region(self, word: int, row: int) -> tuple[int, np.ndarray] | None:
        """The number and the box of the work's region that suits the word best."""
        boxes = self.boxes[self.box_starts[row] : self.box_starts[row + 1]]
        if word >= len(self.regions) or not len(boxes):
            return None
        return int(self.regions[word, row]), boxes[self.regions[word, row]]

    def to_bundle(self) -> Bundle:
        own = {name: value for name, value in vars(self).items() if name != "pictures"}
        return own | nest("pictures", vars(self.pictures))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        own = {name: value for name, value in bundle.items() if "." not in name}
        return cls(pictures=Vectors(**unnest("pictures", bundle)), **own)


def _rivals(vectors: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    return logsumexp(SHARPNESS * vectors @ lexicon.vectors[lexicon.everyday].T, axis=1)


def _has_regions(document: Document) -> bool:
    return document.encoding is not None and len(document.encoding["regions"]) > 0


def _best_regions(documents: Sequence[Document], words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each work and word, the highest cosine of any region and that region's number."""
    vectors = [region_vectors(document.encoding) for document in documents if document.encoding is not None]
    sizes = np.array([len(regions) for regions in vectors])
    starts, cosines = sizes.cumsum() - sizes, np.concatenate(vectors) @ words.T
    best, numbers = cosines[starts], np.zeros((len(sizes), len(words)), np.uint8)
    for number in range(1, sizes.max()):
        rows = np.flatnonzero(sizes > number)
        rival, leader = cosines[starts[rows] + number], best[rows]
        numbers[rows] = np.maximum(numbers[rows], (rival > leader) * np.uint8(number))
        best[rows] = np.maximum(rival, leader)
    return best, numbers
