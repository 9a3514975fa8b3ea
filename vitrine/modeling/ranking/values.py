"""Whole values of the records: for filters, completions, exact titles and accession numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from vitrine.modeling import language
from vitrine.modeling.corpus import Corpus
from vitrine.modeling.ranking.postings import Postings
from vitrine.modeling.ranking.records import forms_of, is_content

FACET_FIELDS = {
    "artist": "artists",
    "classification": "classification",
    "medium": "medium",
    "culture": "culture",
    "department": "department",
}
# The kinds of value that are completed from any of their words, and not only from the first.
COMPLETED = {"subject": "tags"} | {name: field for name, field in FACET_FIELDS.items() if name != "medium"}
WORDS_COMPLETED = 6
SEPARATOR = "\t"
NO_YEARS = (np.iinfo(np.int32).max, np.iinfo(np.int32).min)
DASHES = re.compile("[‐-―−]")
NUMBER_BREAK = re.compile(r"[^\w\s]")


@lru_cache(maxsize=50_000)
def tag_key(tag: str) -> str:
    """One key for "Birds" and "bird"."""
    return " ".join(forms_of(tag))


def plain(text: str) -> str:
    return " ".join(language.words(text))


def accession_key(text: str) -> str:
    return "".join(DASHES.sub("-", language.fold(text)).split())


@dataclass(frozen=True)
class Values:
    """Every table leads to rows."""

    artist: Postings
    classification: Postings
    medium: Postings
    culture: Postings
    department: Postings
    tags: Postings
    rejected: Postings
    accessions: Postings
    completions: Postings  # plain words, kind and value
    years: np.ndarray  # (2, works): first and last, or a span that overlaps nothing

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        def texts(field: str) -> Iterator[tuple[set[str], int]]:
            return ((set(document.text.get(field, ())), row) for row, document in enumerate(corpus))

        facets = {
            name: Postings.of((value, row) for values, row in texts(field) for value in values)
            for name, field in FACET_FIELDS.items()
        }
        return cls(
            **facets,
            tags=Postings.of((key, row) for tags, row in texts("tags") for key in set(map(tag_key, tags)) if key),
            rejected=Postings.of((tag_key(tag), row) for row, work in enumerate(corpus) for tag in work.rejected_tags),
            accessions=Postings.of(
                (accession_key(text), row) for found, row in texts("accession_number") for text in found
            ),
            completions=Postings.of(
                (key, row)
                for kind, field in (COMPLETED | {"title": "title"}).items()
                for values, row in texts(field)
                for value in values
                for key in _completion_keys(kind, value)
            ),
            years=np.array([document.years or NO_YEARS for document in corpus], np.int32).reshape(-1, 2).T.copy(),
        )

    def facet(self, name: str) -> Postings:
        return getattr(self, name)

    def completion(self, code: int) -> tuple[str, str]:
        """The kind and the value."""
        _, kind, value = self.completions.key(code).split(SEPARATOR, 2)
        return kind, value

    def titled(self, text: str) -> Iterator[tuple[np.ndarray, bool]]:
        """The works whose whole title has just these words, and whether accents and punctuation agree too."""
        for code in self.completions.starting(SEPARATOR.join((plain(text), "title", ""))):
            yield self.completions.at(code), self.completion(code)[1].casefold().split() == text.casefold().split()

    def numbered(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """The works with this accession number, and its parts: 17.136a–r and 17.136.2, but not 17.1360."""
        key = accession_key(text)
        whole = self.accessions.get(key)
        # A year or a word starts many numbers without being one.
        if not any(map(str.isdigit, key)) or not (len(whole) or NUMBER_BREAK.search(key)):
            return whole, whole[:0]
        longer = np.array(self.accessions.starting(key)[bool(len(whole)) :], np.intp)
        following = self.accessions.letters[self.accessions.bounds[longer] + len(key.encode())]
        carries_on = (following >= ord("0")) & (following <= ord("9")) & key[-1].isdigit()
        return whole, self.accessions.gather(longer[~carries_on])[0]

    def overlapping(self, first: int, last: int) -> np.ndarray:
        return (self.years[0] <= last) & (self.years[1] >= first)


@lru_cache(maxsize=50_000)
def _completion_keys(kind: str, value: str) -> set[str]:
    words = language.words(value)
    later = [] if kind == "title" else [start for start, word in enumerate(words[:WORDS_COMPLETED]) if is_content(word)]
    return {SEPARATOR.join((" ".join(words[start:]), kind, value)) for start in (0, *later)}
