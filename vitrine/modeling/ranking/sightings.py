"""What the encoder sees in each picture, and in which region, worked out ahead for the commonest words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logsumexp

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus, Document, Progress, no_progress
from vitrine.modeling.encoder import region_vectors
from vitrine.modeling.ranking.blocks import MAX_CELLS, blocks, spaced
from vitrine.modeling.ranking.lexicon import Lexicon
from vitrine.modeling.ranking.pictures import Pictures
from vitrine.modeling.vectors import image_vectors

MAX_WORDS = 2500
STEPS = 16  # in a standard deviation, as stored
SHARPNESS = 100  # about the scale at which SigLIP turns a cosine into log-odds
# A fit is the log-odds of a word against everyday words. Evidence is counted from what an unrelated word scores.
USUAL_FIT = -7.0
SAMPLE = 1000


@dataclass(frozen=True)
class Sightings:
    pictures: Pictures
    rivals: np.ndarray  # (works,): how well everyday words suit the picture, as a log of summed odds
    region_means: np.ndarray  # (words,): of the cosine between a word and a picture's best region
    region_spreads: np.ndarray
    strengths: np.ndarray  # (words, works): that cosine in STEPS above its mean
    regions: np.ndarray  # (words, works): the number of that region
    boxes: np.ndarray  # every work's regions in turn
    box_starts: np.ndarray

    @classmethod
    def fit(cls, corpus: Corpus, lexicon: Lexicon, least_words: int, progress: Progress) -> Self:
        words = lexicon.looks(slice(max(least_words, min(MAX_WORDS, MAX_CELLS // len(corpus)))))
        sample = spaced([document for document in spaced(corpus, 20 * SAMPLE) if len(_regions(document))], SAMPLE)
        cosines = _best_regions(list(map(_regions, sample)), words)[0] if sample else np.zeros((1, len(words)))
        means, spreads = cosines.mean(0, np.float32), cosines.std(0, np.float32) + 0.01 / len(cosines)
        return cls._of(corpus, lexicon, Pictures.fit(corpus, lexicon.looks(slice(MAX_WORDS))), means, spreads, progress)

    def like(self, documents: Corpus, lexicon: Lexicon) -> Self:
        """Other works, measured against the same collection."""
        return self._of(documents, lexicon, self.pictures.like(documents), self.region_means, self.region_spreads)

    @classmethod
    def _of(
        cls,
        corpus: Corpus,
        lexicon: Lexicon,
        pictures: Pictures,
        means: np.ndarray,
        spreads: np.ndarray,
        progress: Progress = no_progress,
    ) -> Self:
        strengths, numbers = (np.zeros((len(means), len(corpus)), kind) for kind in (np.int8, np.uint8))
        rivals, counts = np.zeros(len(corpus), np.float32), np.zeros(len(corpus), int)
        words, everyday = lexicon.looks(slice(len(means))), SHARPNESS * lexicon.looks(lexicon.everyday).T
        boxes = [np.zeros((0, 4), np.float16)]
        for rows, block in blocks(corpus):
            progress("Looking for words in the pictures", rows.start, len(corpus))
            rivals[rows] = logsumexp(image_vectors(block, len(everyday)) @ everyday, axis=1)
            if cut := {place: found for place, work in enumerate(block) if len(found := _regions(work))}:
                places = rows.start + np.array(list(cut))
                cosines, best = _best_regions(list(cut.values()), words)
                strengths[:, places] = ((cosines - means) * (STEPS / spreads)).round().clip(-127, 127).T
                numbers[:, places], counts[places] = best.T, list(map(len, cut.values()))
                own = [regions["boxes"] for place in cut if (regions := block[place].regions)]
                boxes.append(np.concatenate(own, dtype=np.float16))
        return cls(
            pictures, rivals, means, spreads, strengths, numbers, np.concatenate(boxes), np.r_[0, counts.cumsum()]
        )

    def seen(
        self, looks: np.ndarray, words: int | slice | None, rows: np.ndarray | None = None
    ) -> dict[str, np.ndarray]:
        """How well texts suit each picture against other pictures, against other words, and in its best region.

        `looks` is one text's (width,) or several (texts, width), and `words` their numbers in the lexicon, if any.
        The answer is exact for given `rows`: (rows,) or (rows, texts). For all works it may be rough.
        """
        pictures, chosen = self.pictures, slice(None) if rows is None else rows
        directions = looks @ pictures.text_axes
        spreads = np.linalg.norm(directions, axis=-1) + np.float32(1e-6)
        directions = directions.T / spreads
        picture = pictures.roughly(directions) if rows is None else pictures.exactly(directions, rows)
        fit = picture * (SHARPNESS * spreads) + (SHARPNESS * (looks @ pictures.mean) - np.float32(USUAL_FIT))
        fit = ((fit.T - self.rivals[chosen]).clip(-3, 8) * pictures.present[chosen]).T
        if words is None or (isinstance(words, int) and words >= len(self.strengths)):
            return {"picture": picture, "fit": fit, "region": picture}
        return {"picture": picture, "fit": fit, "region": self.strengths[words, chosen].T * np.float32(1 / STEPS)}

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
        return cls(pictures=Pictures(**unnest("pictures", bundle)), **own)


def _regions(document: Document) -> np.ndarray:
    """The encoder's directions for a work's regions, as stored."""
    return np.zeros(0) if document.encoding is None or document.regions is None else document.encoding["regions"]


def _best_regions(works: list[np.ndarray], words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each work and word, the highest cosine of any region and that region's number."""
    sizes = np.array(list(map(len, works)))
    starts, cosines = sizes.cumsum() - sizes, region_vectors({"regions": np.concatenate(works)}) @ words.T
    best, numbers = cosines[starts], np.zeros((len(sizes), len(words)), np.uint8)
    for number in range(1, sizes.max()):
        rows = np.flatnonzero(sizes > number)
        rival, leader = cosines[starts[rows] + number], best[rows]
        numbers[rows] = np.maximum(numbers[rows], (rival > leader) * np.uint8(number))
        best[rows] = np.maximum(rival, leader)
    return best, numbers
