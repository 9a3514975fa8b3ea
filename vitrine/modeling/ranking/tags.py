"""The museum's own tags, learned from the works that have some."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.ranking.sightings import MAX_CELLS
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.ridge import Ridge

MAX_TAGS = 1500
MAX_TEACHERS = 12_000
# A rarer tag is still searched for, like any other word.
MIN_HOLDERS = 3
PENALTY = 1.5
STEPS = 24


@dataclass(frozen=True)
class Tags:
    """Commonest first, each in its commonest spelling. The first `taught` are applied to every work."""

    names: list[str]
    holders: np.ndarray  # among the teachers
    teachers: np.ndarray  # the rows that they are learned from
    taught: int

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        tagged = np.flatnonzero([bool(document.tags) for document in corpus])
        teachers = tagged[:: len(tagged) // MAX_TEACHERS + 1]
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for row in teachers.tolist():
            for key, tag in {tag_key(tag): tag for tag in corpus[row].tags}.items():
                spellings[key][tag] += 1
        spellings.pop("", None)
        ranked = sorted(spellings.values(), key=lambda counts: -counts.total())[:MAX_TAGS]
        holders = np.array([counts.total() for counts in ranked], np.float32)
        taught = min(int((holders >= MIN_HOLDERS).sum()), MAX_CELLS // max(len(corpus), 1))
        return cls([counts.most_common(1)[0][0] for counts in ranked], holders, teachers, taught)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {tag_key(name): column for column, name in enumerate(self.names)}

    def held_by(self, documents: Corpus) -> np.ndarray:
        """(documents, tags), true where the catalogue has the tag."""
        held = np.zeros((len(documents), len(self.names)), bool)
        for row, document in zip(held, documents, strict=True):
            row[[self.columns[key] for key in map(tag_key, document.tags) if key in self.columns]] = True
        return held

    def evidence(self, learned: np.ndarray, columns: int | slice) -> dict[str, np.ndarray]:
        """A learner's scores for these tags as evidence: those from many examples can be weighed differently."""
        holders = self.holders[columns]
        prior = np.log((holders + 0.5) / (len(self.teachers) - holders + 0.5)) + 4
        return {"learned": learned, "well_learned": learned * (holders / (holders + 10)), "prior": prior}

    def to_bundle(self) -> Bundle:
        return {"names": self.names, "holders": self.holders, "teachers": self.teachers, "taught": self.taught}


@dataclass(frozen=True)
class Learner:
    """Ridge regression onto tags. Its scores are standard deviations above the usual, with the far tail drawn in."""

    ridge: Ridge

    @classmethod
    def fit(cls, features: np.ndarray, held: np.ndarray) -> tuple[Self, np.ndarray]:
        """Also each row's scores from a learner that never saw it."""
        # With few rows, regress within their span: it gives the same weights at far less cost.
        span = np.linalg.qr(features.T)[0] if 3 * len(features) < features.shape[1] else None
        ridge, left_out = Ridge.fit(features if span is None else features @ span, held, PENALTY)
        mean = left_out.sum(0) / max(len(held), 1)
        spread = np.sqrt(((left_out - mean) ** 2).sum(0) / max(len(held), 1)) + 1e-3
        weights = ridge.weights if span is None else span @ ridge.weights
        return cls(Ridge(weights / spread, (ridge.intercept - mean) / spread)), np.arcsinh((left_out - mean) / spread)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return np.arcsinh(self.ridge.predict(features))

    def to_bundle(self, name: str) -> Bundle:
        return nest(name, self.ridge.to_bundle())

    @classmethod
    def from_bundle(cls, bundle: Bundle, name: str) -> Self:
        return cls(Ridge.from_bundle(unnest(name, bundle)))


def stored(scores: np.ndarray) -> np.ndarray:
    """Scores (works, tags) as the bytes that an index keeps: (tags, works)."""
    return (scores.T * STEPS).round().clip(-127, 127).astype(np.int8)
