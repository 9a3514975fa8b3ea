"""The museum's own tags, and the works that teach them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.ranking.blocks import MAX_CELLS
from vitrine.modeling.ranking.values import tag_key

MAX_TAGS = 1500
MAX_TEACHERS = 12_000
# A rarer tag is still searched for, like any other word.
MIN_HOLDERS = 3
STEPS = 24  # in a unit of a learned score, as stored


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

    @property
    def shares(self) -> np.ndarray:
        return self.holders / max(len(self.teachers), 1)

    def held_by(self, documents: Corpus) -> np.ndarray:
        """(documents, tags), true where the catalogue has the tag."""
        held = np.zeros((len(documents), len(self.names)), bool)
        for row, document in zip(held, documents, strict=True):
            row[[self.columns[key] for key in map(tag_key, document.tags) if key in self.columns]] = True
        return held

    def to_bundle(self) -> Bundle:
        return {"names": self.names, "holders": self.holders, "teachers": self.teachers, "taught": self.taught}
