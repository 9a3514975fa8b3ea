"""What kind of work a picture shows (a painting, a drawing, carved stone), as this collection's records divide them."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy.special import softmax

from vitrine.modeling import language
from vitrine.modeling.corpus import Document
from vitrine.modeling.likeness.spaces import Looks
from vitrine.modeling.likeness.vectors import unit

FIELD_WEIGHTS = {"classification": 1.0, "medium": 0.3, "object_name": 0.2}
MAX_WORDS = 400
MAX_KINDS = 24
WORKS_PER_KIND = 12
HIDDEN_UNITS = 400
# The whole picture and two close-ups: searches are made with either.
TEACHING_SURFACES = [0, 1, 4]
# How much a picture's surface counts once the encoder has spoken.
SURFACE_BESIDE_ENCODER = 0.8
# The chance that a visitor cares nothing for the kind, which bounds what a wrong guess can cost.
ANY_KIND = 0.02
KINSHIP_POWER = 2


@lru_cache(maxsize=10_000)
def _field_words(field: str, text: str) -> dict[str, float]:
    tokens = sorted(set(language.tokens(text)).difference(language.STOP_WORDS))
    return {f"{field}:{token}": FIELD_WEIGHTS[field] / len(tokens) ** 0.5 for token in tokens}


def _words(document: Document) -> dict[str, float]:
    """The words that name a work's kind, each field's together having the field's weight."""
    fields = (_field_words(field, " ".join(document.text.get(field, ()))) for field in FIELD_WEIGHTS)
    return {word: weight for words in fields for word, weight in words.items()}


def _points(documents: Sequence[Document], words: Sequence[str]) -> np.ndarray:
    columns = {word: column for column, word in enumerate(words)}
    points = np.zeros((len(documents), len(words)), np.float32)
    for point, document in zip(points, documents, strict=True):
        for word, weight in _words(document).items():
            if word in columns:
                point[columns[word]] = weight
    return unit(points)


def _classifier(features: np.ndarray, kinds: np.ndarray, count: int, trust: float) -> np.ndarray:
    """Weights (features + 1, kinds) whose scores are log likelihood ratios: log posterior less log prior."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    weights = np.zeros((features.shape[1] + 1, count), np.float32)
    present, sizes = np.unique(kinds, return_counts=True)
    if len(present) > 1:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=trust, tol=1e-3).fit(features, kinds)
        fitted = np.vstack([model.coef_.T, model.intercept_])
        weights[:, present] = fitted if len(present) > 2 else fitted * [-0.5, 0.5]
        weights[-1, present] -= np.log(sizes / sizes.mean())
    return weights


def _widened(surfaces: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """Random rectified features let a linear classifier draw curved boundaries."""
    return np.concatenate([3 * surfaces, 0.35 * np.maximum(surfaces @ hidden, 0)], axis=-1)


@dataclass(frozen=True)
class Kinds:
    words: list[str]
    centres: np.ndarray  # (kinds, words)
    shares: np.ndarray  # (kinds,)
    hidden: np.ndarray
    from_surface: np.ndarray
    from_encoder: np.ndarray

    @classmethod
    def fit(cls, documents: Sequence[Document], looks: Looks) -> Self:
        """Cluster the records' words for kind, then learn to tell the clusters from pictures."""
        from sklearn.cluster import KMeans

        uses = Counter(word for each in documents for word in _words(each))
        words = [word for word, count in uses.most_common(MAX_WORDS) if count > 2]
        points = _points(documents, words)
        named = points.any(1)
        count = max(1, min(MAX_KINDS, named.sum() // WORKS_PER_KIND, len({each.tobytes() for each in points[named]})))
        kinds, centres = np.zeros(named.sum(), int), np.zeros((1, len(words)), np.float32)
        if count > 1:
            means = KMeans(count, n_init=2, random_state=0).fit(points[named])
            kinds, centres = means.labels_, means.cluster_centers_

        width = looks.surfaces.shape[-1]
        hidden = np.random.default_rng(0).normal(size=(width, HIDDEN_UNITS)).astype(np.float32)
        surfaces = _widened(looks.surfaces[named][:, TEACHING_SURFACES].reshape(-1, width), hidden)
        images = looks.encoded[named]
        return cls(
            words,
            centres,
            (np.bincount(kinds, minlength=count) + 1) / (len(kinds) + count),
            hidden,
            _classifier(surfaces, kinds.repeat(len(TEACHING_SURFACES)), count, trust=0.2),
            _classifier(images[images.any(1)], kinds[images.any(1)], count, trust=5),
        )

    @cached_property
    def _kinship(self) -> np.ndarray:
        """Ratios (kinds, kinds): a patch of one kind of painting asks for the other kinds of painting too."""
        directions = unit(self.centres)
        related = np.maximum(directions @ directions.T, np.eye(len(directions))) ** KINSHIP_POWER
        return related / (related @ self.shares)[:, None]

    def chances(self, looks: Looks) -> np.ndarray:
        """P(kind | picture): (pictures, kinds)."""
        scores = _widened(looks.surfaces[:, 0], self.hidden) @ self.from_surface[:-1] + self.from_surface[-1]
        with_encoder = SURFACE_BESIDE_ENCODER * scores + looks.encoded @ self.from_encoder[:-1] + self.from_encoder[-1]
        return softmax(np.where(looks.encoded.any(1, keepdims=True), with_encoder, scores) + np.log(self.shares), 1)

    def of(self, documents: Sequence[Document], looks: Looks) -> np.ndarray:
        """What each record says, or where it is silent, what its picture suggests."""
        points = _points(documents, self.words)
        nearest = ((self.centres**2).sum(1) - 2 * points @ self.centres.T).argmin(1)
        return np.where(points.any(1), nearest, self.chances(looks).argmax(1))

    def ratios(self, chances: np.ndarray) -> np.ndarray:
        """P(picture | kind) / P(picture), for each kind."""
        return (ANY_KIND + (1 - ANY_KIND) * chances @ self._kinship).astype(np.float32)
