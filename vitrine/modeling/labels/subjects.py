"""The traits that a work's title and tags give it: its themes, the things that it shows, and other keywords."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from vitrine.modeling.corpus import Document, Term
from vitrine.modeling.labels import glossary
from vitrine.modeling.labels.catalogued import EMPTY_WORDS
from vitrine.modeling.labels.glossary import Traits, key_of
from vitrine.modeling.labels.traits import Slot, Trait
from vitrine.modeling.labels.wording import plural
from vitrine.modeling.language.function_words import ENGLISH, FOREIGN, HONORIFICS, NAME_PARTICLES, word_set
from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.spelling import fold, words
from vitrine.modeling.language.tagging import is_given_name

MADONNAS = Trait(Slot.THEME, "Madonnas")
FIELDS = ("title", "tags")
_VISIBLE = frozenset({"animal", "artifact", "food", "location", "object", "person", "plant"})
# The only hypernyms that a person would use. The rest are the likes of "ungulate" and "instrumentality".
_EVERYDAY = {
    "animal.n.01": "animals",
    "bird.n.01": "birds",
    "boat.n.01": "boats",
    "building.n.01": "buildings",
    "child.n.01": "children",
    "greco-roman_deity.n.01": "gods and goddesses",
    "hindu_deity.n.01": "Hindu deities",
    "dog.n.01": "dogs",
    "fish.n.01": "fish",
    "flower.n.01": "flowers",
    "flower.n.02": "flowers",
    "fruit.n.01": "fruit",
    "horse-drawn_vehicle.n.01": "carriages",
    "carriage.n.02": "carriages",
    "horse.n.01": "horses",
    "insect.n.01": "insects",
    "man.n.01": "men",
    "mountain.n.01": "mountains",
    "saint.n.01": "saints",
    "ship.n.01": "ships",
    "tree.n.01": "trees",
    "woman.n.01": "women",
}
_ONLY_AS_WRITTEN = {"male.n.02": "men", "female.n.02": "women"}
_NO_SUBJECT = EMPTY_WORDS | word_set(
    "christ figure jesus madame madonna mary miss mr people side sir station style view"
)
_NO_KEYWORD = _NO_SUBJECT | ENGLISH | FOREIGN
_SAINTLY = word_set("saint st st.")
_WRITTEN_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")


def themes_of(document: Document) -> set[Trait]:
    texts = (text for field in (*FIELDS, "object_name") for text in document.text.get(field, ()))
    return {trait for text in texts for traits in glossary.themes().scan(key_of(text)) for trait in traits}


def sitter_of(document: Document) -> Traits:
    """A picture whose title is just a person's name is a portrait."""
    wordnet = installed()
    title = regex.split(r"[,(]", next(iter(document.text.get("title", ())), ""))[0].split()
    if (
        wordnet is None
        or not 1 < len(title) <= 5
        or not all(word[0].isupper() or word in NAME_PARTICLES for word in title)
    ):
        return ()
    first = fold(title[0])
    named = first in HONORIFICS - _SAINTLY or is_given_name(first, wordnet)
    return glossary.themes().entries["portrait",] if named and not title[-1].endswith("ing") else ()


def subjects_of(document: Document) -> set[Trait]:
    return {trait for term in document.terms if term.field in FIELDS and (trait := _subject(term))}


@lru_cache(maxsize=50_000)
def _subject(term: Term) -> Trait | None:
    if name := _EVERYDAY.get(term.key) or (not term.depth and _ONLY_AS_WRITTEN.get(term.key)):
        return Trait(Slot.SUBJECT, name, name)
    wordnet = installed()
    offset = wordnet.find(term.key) if wordnet and not term.depth else None
    key = key_of(term.label)
    if wordnet is None or offset is None or key[-1] in _NO_SUBJECT:
        return None
    synset = wordnet.synset(offset)
    is_theme = any(trait.alone for trait in glossary.themes().entries.get(key, ()))
    if synset.category not in _VISIBLE or is_theme or glossary.PICTURE in glossary.kinds().ending(key):
        return None
    if not term.label.islower() and not synset.is_instance:
        return None  # A people, or a genus.
    text = term.label if synset.is_instance else plural(term.label)
    # A drawing of a clock is not one of the "Clocks".
    return Trait(Slot.SUBJECT, "" if glossary.kinds().ending(key) else text, text, 0.02, synset.category == "artifact")


def keywords_of(document: Document, english: bool) -> Iterator[Trait]:
    """Where words have no senses, for want of English or of WordNet, each word as it is written."""
    if english and installed():
        return
    for text in (text for field in FIELDS for text in document.text.get(field, ())):
        for written in _WRITTEN_WORD.findall(text):
            pieces = words(written)
            if len(pieces) > 1:  # A script without spaces, where most words are two characters long.
                yield from (Trait(Slot.KEYWORD, pair) for pair in pieces[1::2] if not english)
            elif len(written) > 2 and not _NO_KEYWORD.intersection((*pieces, *key_of(written))):
                yield Trait(Slot.KEYWORD, written if written.istitle() and not english else written.lower())
