"""Reads enough of a catalogue in another language to know its kinds, materials and themes."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, lru_cache

import regex

from vitrine.modeling.corpus import Corpus, Document
from vitrine.modeling.labels import glossary
from vitrine.modeling.language.function_words import ENGLISH, FOREIGN, word_set
from vitrine.modeling.language.spelling import fold, singular
from vitrine.modeling.language.tagging import lexicon

FIELDS = ("title", "tags", "object_name", "classification", "medium", "culture")
SAMPLE = 300
# A word as long as this means the same at the end of a compound, and in English if English has it.
TRUSTED_LENGTH = 6

_WORD = regex.compile(r"(\p{L}[\p{L}\p{M}]*)['’]?")
_STILL_LIFE = regex.compile(r"\bnatur\w+ m(?:o|ue)rt[ae]s?\b")
_PLAINLY_ENGLISH = word_set("and from the with")
_JOINERS = FOREIGN | word_set("d dell e l of")
# Fields that hold a name, which stays as it is written unless its table knows the translation.
_NAMES: dict[str, Callable[[], glossary.Table]] = {
    "object_name": glossary.kinds,
    "classification": glossary.kinds,
    "culture": glossary.origins,
}


def foreign_fields(corpus: Corpus) -> frozenset[str]:
    """The fields that are mostly not in English. A museum may have French titles and English tags."""
    sample = corpus[:: len(corpus) // SAMPLE + 1]

    def leaning(field: str) -> int:
        votes = (sum(map(_foreignness, _WORD.findall(text))) for work in sample for text in work.text.get(field, ()))
        return sum((vote > 0) - (vote < 0) for vote in votes)

    return frozenset(field for field in FIELDS if leaning(field) > 0)


def _foreignness(written: str) -> float:
    word = fold(written)
    if word in FOREIGN or word in ENGLISH:
        return (word in FOREIGN) - (word in ENGLISH)
    if word in _glosses():
        return 0 if word in lexicon() else 1
    if word in lexicon():
        return -1
    return 0.3 if written.istitle() and word.isascii() else 1  # It may be a name.


def in_english(document: Document, fields: Collection[str]) -> Document:
    """The record with these fields cut down to the words that can be translated, and without their English senses."""
    text = {
        **document.text,
        **{field: [_value(field, each) for each in document.text.get(field, ())] for field in fields},
    }
    return replace(document, text=text, terms=[term for term in document.terms if term.field not in fields])


@lru_cache(maxsize=50_000)
def _value(field: str, text: str) -> str:
    folded = fold(text)
    if not _PLAINLY_ENGLISH.isdisjoint(folded.split()):
        return text
    english = _WORD.sub(lambda word: f" {_gloss(word[1])} ", _STILL_LIFE.sub("stilleven", folded))
    known = field not in _NAMES or any(_NAMES[field]().scan(glossary.key_of(english)))
    return " ".join(english.split()) if known else text


def _gloss(word: str) -> str:
    """Nothing for an unknown word, since a Dutch "boot" is no shoe."""
    if word in _JOINERS:
        return "of"
    glosses = _glosses()
    forms = (word, singular(word), *(word[start:] for start in range(1, len(word) - TRUSTED_LENGTH + 1)))
    fallback = word if len(word) >= TRUSTED_LENGTH and word in lexicon() else ""
    return next((glosses[form] for form in forms if form in glosses), fallback)


@cache
def _glosses() -> dict[str, str]:
    return {word: english for _, (english, theirs) in glossary.rows("foreign.txt") for word in theirs.split()}
