"""What the records themselves say about a word: where it stands, and which related words stand in for it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking.dictionary import in_dictionary, widened
from vitrine.modeling.ranking.evidence import Sparse
from vitrine.modeling.ranking.records import BIT, Forms, Found, fields_in, forms_of, is_content
from vitrine.modeling.ranking.stack import Stack


class Field(NamedTuple):
    """`trust` is the chance that a word found here is the one meant; `pull`, how much it says of the word's kind."""

    trust: float
    pull: float


FIELD_ROLES = {
    "tags": Field(0.985, 10),
    "title": Field(0.97, 2),
    "description": Field(0.9, 0.3),
    "extra": Field(0.9, 0.3),
    "department": Field(0.5, 0.2),
    "credit": Field(0.9, 0.2),
}
OTHER_FIELD = Field(0.96, 1)
SUBJECT_FIELDS = ("tags", "title", "description")
NAMING = BIT["tags"] | BIT["title"]
SUBJECT = NAMING | BIT["description"]
EVIDENCE_FIELDS = {
    "title": NAMING,
    "description": BIT["description"] | BIT["extra"],
    "named": BIT["object_name"] | BIT["classification"],
    "other": BIT["artists"] | BIT["medium"] | BIT["culture"] | BIT["period"] | BIT["department"],
}
STANDS_IN = SUBJECT | EVIDENCE_FIELDS["named"] | BIT["medium"]
UNUSUAL_FIELD = 0.25
SCATTERED = 0.85
SAME_STEM = 0.6


class Literal:
    """A word or phrase where the cataloguer wrote it. `visible` holds the bits of the fields that may be read.

    A word is mostly meant as the catalogue mostly uses it: "rose" as a subject, and seldom as an artist's name.
    """

    def __init__(self, stack: Stack, forms: Forms, visible: int = 0xFFFF) -> None:
        self.stack, self.forms, self.visible = stack, forms, visible
        self.found = masked(stack.find(forms), visible)
        self._inside = {field: self.found.bits & BIT[field] > 0 for field in fields_in(any_of(self.found.bits))}
        self._pulls = {field: role(field).pull * np.count_nonzero(inside) for field, inside in self._inside.items()}

    @cached_property
    def trusts(self) -> dict[str, float]:
        return {
            field: role(field).trust * (1 if BIT[field] & NAMING else self._usual(pull, UNUSUAL_FIELD))
            for field, pull in self._pulls.items()
        }

    @cached_property
    def matches(self) -> Sparse:
        """For the works that have it, the chance that it is what was meant."""
        matched = np.zeros(len(self.found.rows), np.float32)
        for field in sorted(self.trusts, key=self.trusts.__getitem__):
            matched[self._inside[field]] = self.trusts[field]
        return Sparse(self.found.rows, matched)

    @cached_property
    def chances(self) -> np.ndarray:
        chances = np.zeros(self.stack.size, np.float32)
        chances[self.matches.rows] = self.matches.values
        return chances

    @cached_property
    def as_subject(self) -> float:
        """Near 1 for a word that tells what works show, and near 0 for a name, a material or a date."""
        pull = sum(self._pulls.get(field, 0) for field in SUBJECT_FIELDS) + 3 * in_dictionary(" ".join(self.forms))
        return self._usual(pull, 0.02) if self._pulls else 1.0

    def evidence(self) -> dict[str, Sparse]:
        found = {name: masked(self.found, bits).rows for name, bits in EVIDENCE_FIELDS.items()}
        return {name: Sparse(rows, np.ones(len(rows), np.float32)) for name, rows in found.items() if len(rows)}

    def fields(self, rows: np.ndarray) -> list[list[str]]:
        """Where each of these works has it, the most trusted field first."""
        found = Sparse(*self.found).at(rows).astype(int).tolist()
        return [sorted(fields_in(bits), key=lambda field: -self.trusts[field]) for bits in found]

    def _usual(self, pull: float, least: float) -> float:
        return min(max(3 * pull / max(self._pulls.values()), least), 1.0)


class Relative(NamedTuple):
    evidence: str
    word: str
    weight: float
    found: Found


class Related:
    """Other words that speak for a phrase: its parts, its synonyms and kinds, and its neighbours in the encoder."""

    def __init__(self, literal: Literal, text: str, kindred: list[tuple[str, float]], never: NeverInferred) -> None:
        self.stack, self.literal, self.never = literal.stack, literal, never
        senses, synonyms = widened(text, never)
        mentions = self.stack.mentions(senses)
        visible = mentions.bits & literal.visible > 0
        self.mentions = mentions if visible.all() else type(mentions)(*(column[visible] for column in mentions))
        self.relatives = [
            Relative(evidence, word, weight, found)
            for evidence, words in (("synonym", [*synonyms, *self._same_stem()]), ("kindred", kindred))
            for word, weight in words
            if (forms := forms_of(word)) != literal.forms and not never.matches(word)
            if len((found := masked(self.stack.find(forms), STANDS_IN & literal.visible)).rows)
        ]
        content = list(filter(is_content, literal.forms)) if len(literal.forms) > 1 else []
        self.parts = [Literal(self.stack, (form,), literal.visible) for form in dict.fromkeys(content)]

    @cached_property
    def evidence(self) -> dict[str, Sparse]:
        """None where the phrase itself describes the work, since that says it all."""
        sources: dict[str, list[tuple[np.ndarray, np.ndarray | float]]] = defaultdict(list)
        for relative in self.relatives:
            sources[relative.evidence].append((relative.found.rows, relative.weight))
        for name, chosen in (("synonym", self.mentions.depths == 0), ("kind", self.mentions.depths > 0)):
            if chosen.any():
                sources[name].append((self.mentions.rows[chosen], self.mentions.weights[chosen]))
        evidence = {name: Sparse.strongest(parts, self.stack.size) for name, parts in sources.items()}
        if len(self.parts) > 1:
            named = np.concatenate([masked(part.found, NAMING).rows for part in self.parts])
            rows, counts = np.unique(named, return_counts=True)
            evidence["partial"] = Sparse(rows, counts.astype(np.float32) / len(self.parts))
        described = np.zeros(self.stack.size, bool)
        described[masked(self.literal.found, SUBJECT).rows] = True
        evidence = {name: found.where(~described[found.rows]) for name, found in evidence.items()}
        return {name: found for name, found in evidence.items() if len(found.rows)}

    @cached_property
    def scattered(self) -> Sparse | None:
        """The chance for works that have all of a phrase's words, though not in a row."""
        if len(self.parts) < 2:
            return None
        rows = min((part.found.rows for part in self.parts), key=len)
        return Sparse(rows, np.float32(SCATTERED) * np.prod([part.chances[rows] for part in self.parts], axis=0))

    def best(self, rows: np.ndarray) -> dict[int, tuple[str, str]]:
        """For those of the rows that have a related word: the strongest, and its field."""
        return {row: (word, field) for _, row, word, field in sorted(self._in(rows)) if not self.never.matches(word)}

    def _in(self, rows: np.ndarray) -> Iterator[tuple[float, int, str, str]]:
        wanted = np.zeros(self.stack.size, bool)
        wanted[rows] = True
        for row, weight, _, _, code in zip(
            *(c[wanted[self.mentions.rows]].tolist() for c in self.mentions), strict=True
        ):
            yield weight, row, *self.stack.indexes[self.stack.locate(row)[0]].senses.word_and_field(code)
        parts = (Relative("partial", part.forms[0], 0.1, masked(part.found, NAMING)) for part in self.parts)
        for _, word, weight, found in (*self.relatives, *parts):
            for row, bits in zip(*(column[wanted[found.rows]].tolist() for column in found), strict=True):
                yield weight, row, word, fields_in(bits)[0]

    def _same_stem(self) -> list[tuple[str, float]]:
        if len(self.literal.forms) > 1:
            return []
        words = {word for index in self.stack.indexes for word in index.records.relatives(self.literal.forms[0])}
        return [(word, SAME_STEM) for word in sorted(words)]


def role(field: str) -> Field:
    return FIELD_ROLES.get(field, OTHER_FIELD)


def any_of(bits: np.ndarray) -> int:
    return int(np.bitwise_or.reduce(bits))


def masked(found: Found, fields: int) -> Found:
    bits = found.bits & fields
    return Found(found.rows[bits > 0], bits[bits > 0])
