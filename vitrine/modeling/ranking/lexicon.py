"""The collection's words as the encoder sees them, embedded at training so that most queries need no text model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Self

import numpy as np

from vitrine.modeling.bundle import Bundle
from vitrine.modeling.corpus import Corpus, Progress, Term, TextEncoder
from vitrine.modeling.language.spelling import base_form
from vitrine.modeling.ranking.blocks import spaced
from vitrine.modeling.ranking.dictionary import in_dictionary
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.tree.observations import unit
from vitrine.modeling.vectors import leading

# A text costs a third of a picture to encode, so two words and a caption for three works add a third to the encoding.
MIN_WORDS, MAX_WORDS, WORDS_PER_WORK = 400, 12_000, 2 / 3
MAX_CAPTIONS = 2500
CAPTION = "a painting of {}."
# This much of what all texts share is taken off, or the pictures that suit any text would head every list.
CENTRING = 0.7
BATCH = 64
EVERYDAY = Path(__file__).with_name("everyday_words.txt").read_text(encoding="utf-8").split()
NONSENSE = "qzvkjw xbrtpfn mgdhwyq jjjkkl wqpxzlvnr tkfdsb blorvek zibbowug ufyqhzdm kerzoddle nvxq vantriplo".split()  # noqa: SIM905
# A word of a title is likelier to be asked for than one of a long description.
SUBJECT_FIELDS = {"tags": 3, "title": 3, "description": 1}
SAMPLE = 50_000
NONSENSE_COSINE = 0.3
TRANSLATION_COSINE, TRANSLATION_MARGIN = 0.55, 0.1
MIN_MENTIONS = 3


@dataclass(frozen=True)
class Lexicon:
    """Learned tags come first, then everyday words, then the collection's other words from the commonest down."""

    words: list[str]
    vectors: np.ndarray
    everyday: np.ndarray  # their numbers
    plain: np.ndarray  # the numbers of those that pictures are described with
    nonsense: np.ndarray  # the vectors of some strings that mean nothing
    captions: list[str]  # the first words, each in a sentence
    caption_vectors: np.ndarray

    @classmethod
    def fit(
        cls,
        corpus: Corpus,
        tags: Sequence[str],
        spellings: Sequence[str],
        encode: TextEncoder | None,
        progress: Progress,
    ) -> Self | None:
        """None when the encoder doesn't answer for the tags and the everyday words.

        `spellings` are the catalogue's, commonest first. A caption has its word in the plural if the catalogue does.
        """
        terms = Counter(term for document in spaced(corpus, SAMPLE) for term in document.terms if not term.depth)
        needed = _distinct([*tags, *EVERYDAY])
        most = max(len(needed), MIN_WORDS, min(int(WORDS_PER_WORK * len(corpus)), MAX_WORDS))
        words = _distinct([*needed, *_by_frequency(terms)])[:most]
        plurals = {key: word for word in reversed(spellings) if (key := base_form(word)) != word}
        captions = [CAPTION.format(plurals.get(word, word)) for word in words]
        captions = captions[: max(len(needed), min(most // 2, MAX_CAPTIONS))]

        known: dict[str, np.ndarray] = {}
        texts = list(dict.fromkeys((*NONSENSE, *words, *captions)))
        for start in range(0, len(texts), BATCH):
            progress("Embedding the vocabulary", start, len(texts))
            if encode is None or (vectors := encode(texts[start : start + BATCH])) is None:
                break
            known |= zip(texts[start : start + BATCH], vectors, strict=True)
        if not known.keys() >= {*needed, *NONSENSE}:
            return None

        def vectors_of(chosen: list[str]) -> np.ndarray:
            return np.array([known[text] for text in chosen], np.float32).reshape(-1, len(known[NONSENSE[0]]))

        whole = takewhile(lambda pair: pair[0] in known and pair[1] in known, zip(words, captions, strict=False))
        captions, words = [caption for _, caption in whole], [word for word in words if word in known]
        numbers = {tag_key(word): number for number, word in enumerate(needed)}
        everyday = [numbers[tag_key(word)] for word in EVERYDAY]
        plain = np.array(sorted({*everyday, *_common_nouns(terms, words)}))
        return cls(
            words, vectors_of(words), np.array(everyday), plain, vectors_of(NONSENSE), captions, vectors_of(captions)
        )

    def look(self, vector: np.ndarray) -> np.ndarray:
        """A text's vector as pictures are compared with it."""
        return vector - np.float32(CENTRING) * self._centre

    def looks(self, words: np.ndarray | slice) -> np.ndarray:
        """The same for words by number. Each is averaged with its caption, less what all captions have in common."""
        numbers = np.arange(len(self.words))[words]
        vectors, captioned = self.vectors[numbers], numbers < len(self.captions)
        vectors[captioned] = (vectors[captioned] + self.caption_vectors[numbers[captioned]] - self._wording) / 2
        return self.look(vectors)

    @cached_property
    def _wording(self) -> np.ndarray:
        count = len(self.captions)
        return (self.caption_vectors.sum(0) - self.vectors[:count].sum(0)) / max(count, 1)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {tag_key(word): number for number, word in enumerate(self.words)}

    @cached_property
    def _centre(self) -> np.ndarray:
        """All texts lie in one narrow cone, so they are compared from its middle."""
        return self.vectors[self.everyday].mean(0)

    @cached_property
    def _distances(self) -> np.ndarray:
        squares = np.einsum("we,we->w", self.vectors, self.vectors) - 2 * (self.vectors @ self._centre)
        return np.sqrt(np.maximum(squares + self._centre @ self._centre, 1e-9))

    def nearest(self, vector: np.ndarray, count: int) -> list[tuple[str, float]]:
        direction = unit(vector - self._centre)
        cosines = (self.vectors @ direction - self._centre @ direction) / self._distances
        return [(self.words[number], float(cosines[number])) for number in leading(cosines, count)]

    def translations(self, vector: np.ndarray) -> list[str]:
        """The words that a text in another language may stand for: those about as near as the nearest."""
        near = self.nearest(vector, 12)
        return [word for word, cosine in near if cosine >= max(TRANSLATION_COSINE, near[0][1] - TRANSLATION_MARGIN)]

    def is_subject(self, word: str) -> bool:
        """Whether it is a tag or an everyday word. Others may be near a text only for being as foreign."""
        return self.numbers.get(tag_key(word), len(self.words)) <= self.everyday.max()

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


def _by_frequency(terms: Counter[Term]) -> list[str]:
    """Words that a picture might show: those that describe subjects, and common words from any field."""
    counts: Counter[str] = Counter()
    for term, count in terms.items():
        if in_dictionary(term.label) or (term.field in SUBJECT_FIELDS and count > 1):
            counts[term.label] += count * SUBJECT_FIELDS.get(term.field, 1)
    return [word for word, _ in counts.most_common() if tag_key(word)]


def _common_nouns(terms: Counter[Term], words: list[str]) -> list[int]:
    """The encoder will readily put a name to a stranger's face, so pictures aren't described with names."""
    counts: Counter[str] = Counter()
    for term, count in terms.items():
        if ".n." in term.key and term.label.islower():
            counts[tag_key(term.label)] += count
    return [number for number, word in enumerate(words) if counts[tag_key(word)] >= MIN_MENTIONS]
