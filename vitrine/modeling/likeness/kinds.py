"""What kind of work a picture shows (a painting, a drawing, carved stone), as this collection's records divide them."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vitrine.modeling import language
from vitrine.modeling.bundle import Arrays
from vitrine.modeling.corpus import Document
from vitrine.modeling.likeness.spaces import Spaces
from vitrine.modeling.likeness.vectors import unit

FIELD_WEIGHTS = {"classification": 1.0, "medium": 0.5, "object_name": 0.3}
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
KINSHIP_POWER = 1.5


def _words(text: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """The words that name a work's kind, each field's together having the field's weight."""
    weights = {}
    for field, weight in FIELD_WEIGHTS.items():
        tokens = sorted(set(language.tokens(" ".join(text.get(field, ())))) - set(language.STOP_WORDS))
        weights |= {f"{field}:{token}": weight / len(tokens) ** 0.5 for token in tokens}
    return weights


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
    def fit(cls, documents: Sequence[Document], spaces: Spaces) -> Self:
        """Cluster the records' words for kind, then learn to tell the clusters from pictures."""
        from sklearn.cluster import KMeans

        described = [(each, words) for each in documents if (words := _words(each.text))]
        uses = Counter(word for _, words in described for word in words)
        vocabulary = [word for word, count in uses.most_common(MAX_WORDS) if count > 2]
        columns = {word: column for column, word in enumerate(vocabulary)}
        named = [each for each, words in described if words.keys() & columns.keys()]
        points = np.array([_point(each.text, columns) for each in named], np.float32).reshape(len(named), len(columns))
        count = max(1, min(MAX_KINDS, len(named) // WORKS_PER_KIND, len({point.tobytes() for point in points})))
        kinds, centres = np.zeros(len(named), int), np.zeros((1, len(columns)), np.float32)
        if count > 1:
            means = KMeans(count, n_init=2, random_state=0).fit(points)
            kinds, centres = means.labels_, means.cluster_centers_

        hidden = np.random.default_rng(0).normal(size=(spaces.surface.matrix.shape[1], HIDDEN_UNITS)).astype(np.float32)
        examples = [each.regions["surfaces"][TEACHING_SURFACES] for each in named if each.regions is not None]
        surfaces = spaces.surface(np.reshape(examples, (-1, len(spaces.surface.mean))))
        encoded = np.array([spaces.knows(each.encoding) for each in named], bool)
        images = np.reshape(
            [spaces.encoded(each.encoding) for each in named], (len(named), spaces.image.matrix.shape[1])
        )
        return cls(
            vocabulary,
            centres,
            (np.bincount(kinds, minlength=count) + 1) / (len(kinds) + count),
            hidden,
            _classifier(_widened(surfaces, hidden), kinds.repeat(len(TEACHING_SURFACES)), count, trust=0.2),
            _classifier(images[encoded], kinds[encoded], count, trust=5),
        )

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    @cached_property
    def _kinship(self) -> np.ndarray:
        """Ratios (kinds, kinds): a patch of one kind of painting asks for the other kinds of painting too."""
        directions = unit(self.centres)
        related = np.maximum(directions @ directions.T, np.eye(len(directions))) ** KINSHIP_POWER
        return related / (related @ self.shares)[:, None]

    def chances(self, spaces: Spaces, regions: Arrays, encoding: Arrays | None) -> np.ndarray:
        """P(kind | picture)."""
        scores = np.append(_widened(spaces.surface(regions["surfaces"][0]), self.hidden), 1) @ self.from_surface
        if spaces.knows(encoding):
            scores = SURFACE_BESIDE_ENCODER * scores + np.append(spaces.encoded(encoding), 1) @ self.from_encoder
        chances = np.exp(scores - scores.max()) * self.shares
        return chances / chances.sum()

    def kind_of(
        self, spaces: Spaces, text: Mapping[str, Sequence[str]], regions: Arrays, encoding: Arrays | None
    ) -> int:
        """What the record says, or where it is silent, what the picture suggests."""
        if (point := _point(text, self._columns)).any():
            return int(((self.centres - point) ** 2).sum(1).argmin())
        return int(self.chances(spaces, regions, encoding).argmax())

    def log_ratios(self, chances: np.ndarray) -> np.ndarray:
        """log P(picture | kind) / P(picture), for each kind."""
        return np.log(ANY_KIND + (1 - ANY_KIND) * chances @ self._kinship).astype(np.float32)


def _point(text: Mapping[str, Sequence[str]], columns: Mapping[str, int]) -> np.ndarray:
    point = np.zeros(len(columns), np.float32)
    for word, weight in _words(text).items():
        if word in columns:
            point[columns[word]] = weight
    return unit(point)
