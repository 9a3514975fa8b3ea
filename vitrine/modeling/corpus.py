"""Works as training, ranking and labelling see them: text, analysed words and arrays, with no database."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from vitrine.modeling.bundle import Arrays


class Term(NamedTuple):
    """One word of a work.

    `key` names it in a vocabulary: a synset such as "horse.n.01" for a noun with a sense, else the folded lemma.
    `depth` is 0 for a word that the cataloguer wrote and counts the steps up to a hypernym.
    """

    key: str
    label: str
    field: str
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Document:
    """One work. `regions` and `encoding` describe its first public image and are None where there is none yet."""

    id: int
    text: Mapping[str, Sequence[str]] = field(default_factory=dict)
    terms: Sequence[Term] = ()
    years: tuple[int, int] | None = None
    regions: Arrays | None = None
    encoding: Arrays | None = None
    rejected_tags: Sequence[str] = ()
    describable: bool = True

    @property
    def tags(self) -> Sequence[str]:
        return self.text.get("tags", ())


Corpus = Sequence[Document]


class Progress(Protocol):
    """Called often by long work, which it may stop by raising."""

    def __call__(self, stage: str, done: int, total: int, **figures: float) -> None: ...


def no_progress(stage: str, done: int, total: int, **figures: float) -> None:
    """The default for callers that watch nothing."""


# Texts in, unit vectors of shape (texts, dimensions) out; None when the encoder can't answer in time.
TextEncoder = Callable[[Sequence[str]], np.ndarray | None]
