"""The encoder's vectors of works, and the best rows of a score."""

import numpy as np

from vitrine.modeling.corpus import Corpus


def encoding_width(documents: Corpus) -> int:
    return next((len(document.encoding["image"]) for document in documents if document.encoding is not None), 0)


def image_vectors(documents: Corpus, width: int) -> np.ndarray:
    """The encoder's vector for each work, or zeros where it has none."""
    vectors = np.zeros((len(documents), width), np.float32)
    for row, document in enumerate(documents):
        if width and document.encoding is not None:
            vectors[row] = document.encoding["image"]
    return vectors


def leading(scores: np.ndarray, count: int) -> np.ndarray:
    """The rows of the `count` highest scores, best first; equal scores keep their order."""
    rows = np.arange(len(scores))
    if 0 < count < len(scores):
        rows = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
