"""A run of typed words: split into concepts, read also as one phrase, and turned into a chance for each work."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA

from vitrine.modeling import language
from vitrine.modeling.corpus import TextEncoder
from vitrine.modeling.language.function_words import FOREIGN
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import spelling
from vitrine.modeling.ranking.causes import Cause
from vitrine.modeling.ranking.concepts import Concept
from vitrine.modeling.ranking.dictionary import in_dictionary
from vitrine.modeling.ranking.records import forms_of, is_content
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.vectors import leading

MAX_CONCEPTS = 32
MAX_INFERRED = 6
MAX_ENCODED = 4
LONGEST_COMPOUND = 6
# In a word this long, one slip is likelier than another language's word.
SURELY_A_TYPO_FROM = 6
STAND_IN = 0.7
# Dozens of absent words would underflow.
LEAST_CHANCE = 1e-30
SHARPENED = 2000
# Nothing ranks above the work whose whole title or number was typed.
WORDS_AT_MOST, PART, SAME_WORDS, SAME_TEXT = 0.998, 0.999, 0.9995, 1.0


@dataclass
class Term:
    """A concept as typed. With a stand-in, the concept is its correction or its translation."""

    typed: str
    concept: Concept
    stand_in: bool = False

    def causes(self, rows: np.ndarray) -> list[list[Cause]]:
        found = self.concept.causes(rows)
        return [[self._as_typed(cause) for cause in causes] for causes in found] if self.stand_in else found

    def _as_typed(self, cause: Cause) -> Cause:
        return cause._replace(kind="related", asked=self.typed) if cause.field else cause


@dataclass
class Phrase:
    """P = whole + (1 - whole) * the product of its terms' chances."""

    stack: Stack
    text: str
    terms: list[Term]
    whole: Concept | None = None
    named: list[tuple[np.ndarray, float, str]] = field(default_factory=list)  # rows, their chance, the field
    corrections: dict[str, str] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return max(len(self.terms), 1)

    @property
    def is_description(self) -> bool:
        """Three or more words that the text model has read as a whole, so that its order holds for partial matches."""
        return self.size > 2 and self.whole is not None and self.whole.infer

    @cached_property
    def presence(self) -> np.ndarray:
        chances = self._combined(slice(None))
        if self.stack.is_pruned and self.terms:
            best = np.sort(leading(chances * self.stack.alive, SHARPENED))
            for concept in filter(None, (self.whole, *(term.concept for term in self.terms))):
                concept.sharpen(best)
            chances[best] = self._combined(best)
        for rows, chance, _ in self.named:
            chances[rows] = np.maximum(chances[rows], chance)
        return chances

    def _combined(self, rows: np.ndarray | slice) -> np.ndarray:
        chances = np.full(self.stack.alive[rows].shape, WORDS_AT_MOST if self.terms else 1e-6, np.float32)
        for number, term in enumerate(self.terms):
            chances *= term.concept.presence[rows]
            if term.stand_in:
                chances *= STAND_IN
            if number > 2:
                np.maximum(chances, LEAST_CHANCE, out=chances)
        if self.whole and (self.whole.infer or len(self.whole.written.rows)):
            whole = self.whole.presence if self.whole.infer else self.whole.literal.chances
            chances += whole[rows] * (WORDS_AT_MOST - chances)
        return chances

    @cached_property
    def matched(self) -> np.ndarray:
        """How many of its `size` terms each work is likely to have."""
        counts = np.zeros_like(self.presence, np.uint8)
        for term in self.terms:
            counts += term.concept.listed
        if self.whole:
            counts[self.whole.listed] = self.size
        for rows, _, _ in self.named:
            counts[rows] = self.size
        return counts

    def causes(self, rows: np.ndarray) -> list[list[Cause]]:
        wholly = self.whole.causes(rows) if self.whole else [[] for _ in rows]
        for named, _, where in self.named:
            for place in np.flatnonzero(np.isin(rows, named)).tolist():
                wholly[place] = [Cause("catalogued", 1.0, self.text, self.text, where)]
        partly = [term.causes(rows) for term in self.terms]
        return [
            own if own and own[0].kind == "catalogued" else [cause for term in partly for cause in term[place]] + own
            for place, own in enumerate(wholly)
        ]

    def region(self, row: int) -> tuple[int, np.ndarray] | None:
        return next(filter(None, (term.concept.region(row) for term in self.terms)), None)


class Reader:
    """Reads the phrases of one query, which share its allowance of inference and of the text model."""

    def __init__(self, stack: Stack, never: NeverInferred, encode: TextEncoder | None, *, infer: bool = True) -> None:
        self.stack, self.never = stack, never
        self.lexicon = stack.knowledge.lexicon if stack.knowledge else None
        self.encode = encode if self.lexicon else None
        self.inferences_left, self.concepts_left, self.encodings_left = MAX_INFERRED * infer, MAX_CONCEPTS, MAX_ENCODED

    def quotation(self, text: str) -> Phrase:
        """Only records that have these words in a row match."""
        return Phrase(self.stack, text, [], Concept(self.stack, text, self.never, infer=False), self._named(text))

    def phrase(self, text: str) -> Phrase:
        phrase = Phrase(self.stack, text, [], named=self._named(text))
        pieces = list(dict.fromkeys(self._pieces(text)))[: max(self.concepts_left, 1)]
        self.concepts_left -= len(pieces)
        by_number = any(where == "accession_number" for _, _, where in phrase.named)
        infer = len(pieces) <= self.inferences_left and not by_number and not self.never.matches(text)
        self.inferences_left -= len(pieces) * infer

        unknown = [piece for piece in pieces if not self._is_known(piece)]
        if not by_number:
            fixes = ((piece, spelling.correction(self.stack, piece)) for piece in map(language.fold, unknown))
            phrase.corrections = {piece: fix for piece, fix in fixes if fix}
        wanted = [piece for piece in pieces if infer and self._needs_encoding(piece, phrase.corrections)]
        describes = infer and len(pieces) > 1 and self._is_description(text, pieces, wanted)
        if describes and len(pieces) > 2:
            # Each text adds to the wait, and in a long description the whole says more than any word.
            wanted = wanted[:1]
        vectors = self._vectors([text] * describes + wanted)

        phrase.terms = [self._term(piece, vectors.get(piece), phrase.corrections, infer) for piece in pieces]
        if len(pieces) > 1 or (pieces and tag_key(pieces[0]) != tag_key(text)):
            readable = (
                text in vectors and self._is_readable(vectors[text]) and any(t.concept.infer for t in phrase.terms)
            )
            phrase.whole = Concept(self.stack, text, self.never, infer=readable, vector=vectors.get(text))
        return phrase

    def _named(self, text: str) -> list[tuple[np.ndarray, float, str]]:
        """The works whose accession number or whole title this is."""
        named = []
        for index, offset in self.stack.parts():
            whole, parts = index.values.numbered(text)
            titles = [(rows, SAME_TEXT if same else SAME_WORDS, "title") for rows, same in index.values.titled(text)]
            for rows, chance, where in (
                *titles,
                (parts, PART, "accession_number"),
                (whole, SAME_TEXT, "accession_number"),
            ):
                if len(living := (rows + offset)[self.stack.alive[rows + offset]]):
                    named.append((living, chance, where))
        return named

    def _pieces(self, text: str) -> Iterator[str]:
        """Its content words, with tags, compounds and numbers such as 17.136 kept whole."""
        words = []
        for chunk in text.split():
            found = language.words(chunk)
            if len(found) == 1 or (found and re.search(r"\d", chunk)):
                words.append(re.sub(r"^\W+|\W+$", "", chunk) or chunk)
            else:
                # Scripts without spaces give each character and each pair; the pairs say more.
                words += [word for word in found if len(word) > 1 or word.isascii()] or found
        content = [any(map(is_content, forms_of(word))) and language.fold(word) not in FOREIGN for word in words]
        start = 0
        while start < len(words):
            ends = range(min(start + LONGEST_COMPOUND, len(words)), start + 1, -1)
            whole = (
                end for end in ends if content[start] and content[end - 1] and self._is_one(" ".join(words[start:end]))
            )
            end = next(whole, start + 1)
            if content[start] or not any(content):
                yield " ".join(words[start:end])
            start = end

    def _is_one(self, text: str) -> bool:
        key, knowledge = tag_key(text), self.stack.knowledge
        taught = knowledge and knowledge.tags.columns.get(key, knowledge.tags.taught) < knowledge.tags.taught
        return bool(taught) or in_dictionary(text)

    def _is_known(self, piece: str) -> bool:
        return len(self.stack.find(forms_of(piece)).rows) > 0

    def _needs_encoding(self, piece: str, corrections: dict[str, str]) -> bool:
        if not self.lexicon or tag_key(piece) in self.lexicon.numbers or re.search(r"\d", piece):
            return False
        return in_dictionary(piece) or not (self._is_known(piece) or _is_typo(piece, corrections))

    def _is_description(self, text: str, pieces: list[str], unembedded: list[str]) -> bool:
        """Whether only the text model can read it as a whole: no record has it, and it is more than a list of words."""
        if self._is_known(text):
            return False
        scene = len(pieces) > 2 and self.lexicon is not None and all(map(self.lexicon.is_subject, pieces))
        sentence = scene or len(forms_of(text)) > sum(len(forms_of(piece)) for piece in pieces)
        return any(not self._is_known(piece) for piece in unembedded) or (sentence and all(map(in_dictionary, pieces)))

    def _vectors(self, texts: list[str]) -> dict[str, np.ndarray]:
        texts = texts[: self.encodings_left]
        self.encodings_left -= len(texts)
        vectors = self.encode(texts) if self.encode and texts else None
        return {} if vectors is None else dict(zip(texts, vectors, strict=True))

    def _is_readable(self, vector: np.ndarray) -> bool:
        """Not nonsense, and not another language's word for something that is never inferred."""
        if not self.lexicon or self.lexicon.is_nonsense(vector):
            return False
        return not any(map(self.never.matches, self.lexicon.translations(vector)))

    def _term(self, piece: str, vector: np.ndarray | None, corrections: dict[str, str], infer: bool) -> Term:
        stack, never = self.stack, self.never
        if in_dictionary(piece) or self._is_known(piece) or never.matches(piece):
            return Term(piece, Concept(stack, piece, never, infer=infer, vector=vector))
        readable = vector is not None and self._is_readable(vector)
        stand_in = corrections.get(language.fold(piece))
        if self.lexicon and vector is not None and readable:
            subjects = filter(self.lexicon.is_subject, self.lexicon.translations(vector))
            stand_in = next(filter(self._is_known, subjects), stand_in)
        if stand_in and not never.matches(stand_in):
            return Term(piece, Concept(stack, stand_in, never, infer=infer), stand_in=True)
        return Term(piece, Concept(stack, piece, never, infer=infer and (readable or vector is None), vector=vector))


def _is_typo(piece: str, corrections: dict[str, str]) -> bool:
    typed = language.fold(piece)
    return len(typed) >= SURELY_A_TYPO_FROM and typed in corrections and OSA.distance(typed, corrections[typed]) == 1
