"""The collection's words as the encoder sees them, embedded at training so that most queries need no text model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle
from vitrine.modeling.corpus import Corpus, Progress, Term, TextEncoder
from vitrine.modeling.ranking.dictionary import in_dictionary
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.tree.observations import unit
from vitrine.modeling.vectors import leading

# A text costs a third of a picture to encode, so one word for each work adds at most a third to the encoding.
MIN_WORDS, MAX_WORDS = 400, 20_000
BATCH = 64
EVERYDAY = Path(__file__).with_name("everyday_words.txt").read_text(encoding="utf-8").split()
NONSENSE = "qzvkjw xbrtpfn mgdhwyq jjjkkl wqpxzlvnr tkfdsb blorvek zibbowug ufyqhzdm kerzoddle nvxq vantriplo".split()  # noqa: SIM905
SUBJECT_FIELDS = ("tags", "title", "description")
NONSENSE_COSINE = 0.3
MIN_MENTIONS = 3


@dataclass(frozen=True)
class Lexicon:
    """Learned tags come first, then everyday words, then the collection's other words from the commonest down."""

    words: list[str]
    vectors: np.ndarray
    everyday: np.ndarray  # their numbers
    plain: np.ndarray  # the numbers of those that pictures are described with
    nonsense: np.ndarray  # the vectors of some strings that mean nothing

    @classmethod
    def fit(
        cls,
        corpus: Corpus,
        tags: Sequence[str],
        encode: TextEncoder | None,
        progress: Progress,
        previous: "Lexicon | None",
    ) -> Self | None:
        """None when the encoder doesn't answer and there are no earlier vectors of the words that it can't lack."""
        terms = Counter(term for document in corpus for term in document.terms if not term.depth)
        needed = _distinct([*tags, *EVERYDAY])
        words = _distinct([*needed, *_by_frequency(corpus, terms)])[
            : max(len(needed), MIN_WORDS, min(len(corpus), MAX_WORDS))
        ]
        known: dict[str, np.ndarray] = {}
        if previous:
            known |= zip([*previous.words, *NONSENSE], [*previous.vectors, *previous.nonsense], strict=True)
        missing = [text for text in (*NONSENSE, *words) if text not in known]
        for start in range(0, len(missing), BATCH):
            progress("Embedding the vocabulary", start, len(missing))
            if encode is None or (vectors := encode(missing[start : start + BATCH])) is None:
                break
            known |= zip(missing[start : start + BATCH], vectors, strict=True)
        if not known.keys() >= {*needed, *NONSENSE}:
            return None
        words = [word for word in words if word in known]
        numbers = {tag_key(word): number for number, word in enumerate(needed)}
        everyday = [numbers[tag_key(word)] for word in EVERYDAY]
        return cls(
            words=words,
            vectors=np.array([known[word] for word in words], np.float32),
            everyday=np.array(everyday),
            plain=np.array(sorted({*everyday, *_common_nouns(terms, words)})),
            nonsense=np.array([known[text] for text in NONSENSE], np.float32),
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {tag_key(word): number for number, word in enumerate(self.words)}

    @cached_property
    def _centre(self) -> np.ndarray:
        """All texts lie in one narrow cone, so they are compared from its middle."""
        return self.vectors[self.everyday].mean(0)

    @cached_property
    def _distances(self) -> np.ndarray:
        squares = np.einsum("we,we->w", self.vectors, self.vectors) - 2 * self.vectors @ self._centre
        return np.sqrt(np.maximum(squares + self._centre @ self._centre, 1e-9))

    def nearest(self, vector: np.ndarray, count: int) -> list[tuple[str, float]]:
        direction = unit(vector - self._centre)
        cosines = (self.vectors @ direction - self._centre @ direction) / self._distances
        return [(self.words[number], float(cosines[number])) for number in leading(cosines, count)]

    def is_nonsense(self, vector: np.ndarray) -> bool:
        """Strings that the encoder can't read all land near one another."""
        return bool(unit(unit(self.nonsense - self._centre).mean(0)) @ unit(vector - self._centre) > NONSENSE_COSINE)

    def to_bundle(self) -> Bundle:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def _distinct(words: Iterable[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for word in words:
        firsts.setdefault(tag_key(word), word.lower())
    return list(firsts.values())


def _by_frequency(corpus: Corpus, terms: Counter[Term]) -> list[str]:
    """Words that a picture might show: those that describe subjects, and common words from any field."""
    counts: Counter[str] = Counter()
    for term, count in terms.items():
        if in_dictionary(term.label) or (term.field in SUBJECT_FIELDS and count > 1):
            counts[term.label] += count
    counts.update(tag for document in corpus for tag in document.tags)
    return [word for word, _ in counts.most_common() if tag_key(word)]


def _common_nouns(terms: Counter[Term], words: list[str]) -> list[int]:
    """The encoder will readily put a name to a stranger's face, so pictures aren't described with names."""
    counts: Counter[str] = Counter()
    for term, count in terms.items():
        if ".n." in term.key and term.label.islower():
            counts[tag_key(term.label)] += count
    return [number for number, word in enumerate(words) if counts[tag_key(word)] >= MIN_MENTIONS]
