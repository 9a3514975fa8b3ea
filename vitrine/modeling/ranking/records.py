"""Each work's own node: where every word of its record stands, by field and in order."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from vitrine.modeling import language
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.language.spelling import base_form
from vitrine.modeling.ranking.postings import Postings

FIELDS = (
    *("tags", "title", "artists", "object_name", "classification", "medium", "culture"),
    *("period", "date", "description", "extra", "department", "credit"),
)
BIT = {field: 1 << number for number, field in enumerate(FIELDS)}
# Stands between two values, so that no phrase runs from one into the next.
GAP = ""
COMMON_WORDS = 100_000

Forms = tuple[str, ...]


def forms_of(text: str) -> Forms:
    """A text's words as they are looked up: folded, in the singular."""
    return tuple(map(base_form, language.words(text)))


def is_content(form: str) -> bool:
    return language.stem(form) not in language.STOP_WORDS


def fields_in(bits: int) -> list[str]:
    return [field for field in FIELDS if bits & BIT[field]]


class Found(NamedTuple):
    """Ascending rows, each once, and the bits of the fields where something was found."""

    rows: np.ndarray
    bits: np.ndarray


@dataclass(frozen=True)
class Records:
    spellings: Postings  # a word as written -> its form's code
    forms: Postings  # a form -> its positions in the stream
    stems: Postings  # a stem -> its forms' codes
    stream: np.ndarray  # the spelling at each position
    rows: np.ndarray
    bits: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        spellings = {GAP: 0}

        @lru_cache(maxsize=50_000)
        def numbered(value: str) -> "array[int]":
            return array("i", [spellings.setdefault(word, len(spellings)) for word in (*language.words(value), GAP)])

        stream, values = array("i"), array("i")
        for row, document in enumerate(corpus):
            for number, field in enumerate(FIELDS):
                for value in document.text.get(field, ()):
                    stream += (words := numbered(value))
                    values.extend((row, number, len(words)))
        rows, fields, lengths = np.asarray(values).reshape(-1, 3).T

        forms: dict[str, int] = {}
        form_of = np.array([forms.setdefault(base_form(word), len(forms)) for word in spellings])
        written = np.asarray(stream)
        positions = np.flatnonzero(written).astype(np.int32)
        by_form, form_codes = Postings.grouped(list(forms), form_of[written[positions]], positions)
        by_spelling, codes = Postings.grouped(list(spellings), np.arange(len(spellings)), form_codes[form_of])
        return cls(
            spellings=by_spelling,
            forms=by_form,
            stems=Postings.of(zip(map(language.stem, forms), form_codes.tolist(), strict=True)),
            stream=codes[written],
            rows=np.repeat(rows, lengths),
            bits=np.repeat(1 << fields, lengths).astype(np.uint16),
        )

    def find(self, phrase: Sequence[str]) -> Found:
        """The works that have these forms in a row."""
        codes = [code for form in phrase if (code := self.forms.code(form)) is not None]
        if not phrase or len(codes) < len(phrase):
            return self._found(self.forms.entries[:0])
        rarest = int(self.forms.sizes(np.array(codes)).argmin())
        positions = self.forms.at(codes[rarest])
        for place, code in enumerate(codes):
            if place != rarest:
                # Off either end, the index wraps round to the gap that closes the stream before it meets a word.
                neighbours = self.stream.take(positions + (place - rarest), mode="wrap")
                positions = positions[self.spellings.entries[neighbours] == code]
        return self._found(positions)

    def rows_spelling(self, word: str) -> np.ndarray:
        """The works that have this very spelling."""
        code = self.spellings.code(word)
        if code is None:
            return self.rows[:0]
        positions = self.forms.at(self.spellings.entries[code])
        return self._found(positions[self.stream[positions] == code]).rows

    @cached_property
    def common_words(self) -> list[str]:
        """The spellings that a typo may be corrected to, commonest first."""
        codes = np.argsort(-self.forms.sizes(self.spellings.entries), kind="stable")[:COMMON_WORDS]
        return [word for word in map(self.spellings.key, codes.tolist()) if word.isalpha()]

    def relatives(self, form: str) -> list[str]:
        """Other words of the same stem: "painted" for "painting"."""
        codes = self.stems.get(language.stem(form))
        firsts = (self.forms.at(code)[0] for code in codes if self.forms.key(code) not in (form, GAP))
        return [self.spellings.key(self.stream[position]) for position in firsts]

    def _found(self, positions: np.ndarray) -> Found:
        rows = self.rows[positions]
        firsts = np.flatnonzero(rows != np.concatenate([[-1], rows[:-1]]))
        return Found(rows[firsts], np.bitwise_or.reduceat(self.bits[positions], firsts))
