"""The traits that a work's title and tags give it: its themes, the things that it shows, and other keywords."""

from collections.abc import Collection, Iterator
from functools import lru_cache

import regex

from vitrine.modeling.corpus import Document, Term
from vitrine.modeling.labels import glossary
from vitrine.modeling.labels.catalogued import EMPTY_WORDS
from vitrine.modeling.labels.glossary import Traits, key_of
from vitrine.modeling.labels.traits import Slot, Trait
from vitrine.modeling.labels.wording import SITTERS, plural
from vitrine.modeling.language.function_words import ENGLISH, FOREIGN, HONORIFICS, NAME_PARTICLES, word_set
from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.spelling import fold, words
from vitrine.modeling.language.tagging import is_given_name, lexicon
from vitrine.modeling.language.wordnet import NOUN

PEOPLED = Trait(Slot.THEME, "scenes with people", cost=0.08)
_POSED = frozenset({"portraits", "self-portraits", "profiles", "figure studies", "nudes"})
_SACRED = frozenset({"religious", "Buddhist"})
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
BY_SPELLING = {key_of(name): Trait(Slot.SUBJECT, name, name) for name in _EVERYDAY.values()}
_ONLY_AS_WRITTEN = {"male.n.02": "men", "female.n.02": "women"}
_NO_SUBJECT = EMPTY_WORDS | word_set(
    "christ figure jesus madame madonna mary miss mr people side sir station style view working"
)
_NO_KEYWORD = _NO_SUBJECT | ENGLISH | FOREIGN
_DISTRICT = "district.n.01"
_SAINTLY = word_set("saint st st.")
_PLAIN_TAG = regex.compile(r"\p{L}[\p{L}\p{M} '’-]{1,23}")
_LATIN = regex.compile(r"\p{Latin}{3}")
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


def subjects_of(document: Document, senseless: Collection[str]) -> set[Trait]:
    """From senses; and in the fields that have none, for want of English or of WordNet, from everyday words."""
    # Tags say what is shown. Beside them, a title's rarer nouns are asides: "Coach on C Springs".
    said = (term for term in document.terms if term.field in FIELDS)
    shown = (term for term in said if term.field == "tags" or not document.tags or term.key in _EVERYDAY)
    found = set(filter(None, map(_subject, shown)))
    plain = (word for field in senseless for text in document.text.get(field, ()) for word in key_of(text))
    return found | {BY_SPELLING[word,] for word in plain if (word,) in BY_SPELLING}


def with_people_settled(traits: set[Trait]) -> set[Trait]:
    """A work is "of men" only if they are its point: not if they are saints, in mixed company, or part of a scene."""
    sitters = {trait for trait in traits if trait.alone in SITTERS}
    names = {trait.alone for trait in sitters}
    themes = {trait.alone or trait.attached for trait in traits if trait.slot == Slot.THEME}
    is_scene = bool(sitters) and glossary.PICTURE in traits and themes.isdisjoint(_POSED)
    if {"men", "women"} <= names or not themes.isdisjoint(_SACRED):
        traits = traits - sitters
    elif is_scene:
        traits = traits - {BY_SPELLING["man",]}
    return traits | {PEOPLED} if is_scene else traits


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
    if not synset.is_instance and (not term.label.islower() or wordnet.find(_DISTRICT) in wordnet.ancestors(offset)):
        return None  # A people, a genus, or the "Province" in a place's name.
    text = term.label if synset.is_instance else plural(term.label)
    # A drawing of a clock is not one of the "Clocks".
    return Trait(Slot.SUBJECT, "" if glossary.kinds().ending(key) else text, text, 0.02, synset.category == "artifact")


def keywords_of(
    document: Document, senseless: Collection[str], foreign: Collection[str], uninformative: Collection[str]
) -> Iterator[Trait]:
    """Short tags as they stand, such as "Horse Riding"; and a title's words that have no sense, such as "Genji"."""
    yield from filter(None, map(_tag_as_it_stands, document.tags))
    sensed = "title" not in senseless
    for title in document.text.get("title", ()):
        for written in _WRITTEN_WORD.findall(title):
            pieces, key = words(written), key_of(written)
            if len(pieces) > 1:  # A script without spaces, where most words are two characters long.
                translated = _LATIN.search(title)
                yield from (Trait(Slot.KEYWORD, pair, cost=0.03) for pair in pieces[1::2] if not translated)
            elif len(written) > 2 and key and _NO_KEYWORD.isdisjoint((*pieces, *key)) and key[0] not in uninformative:
                if not sensed:
                    text = written if written.istitle() and "title" in foreign else written.lower()
                    yield Trait(Slot.KEYWORD, text, cost=0.03)
                elif written.istitle() and _is_unknown(pieces[0]):
                    yield Trait(Slot.KEYWORD, written, cost=0.15)


@lru_cache(maxsize=50_000)
def _is_unknown(word: str) -> bool:
    wordnet = installed()
    return word not in lexicon() and not (wordnet and (wordnet.lemmas(word, NOUN) or wordnet.continues(f"{word}_")))


@lru_cache(maxsize=50_000)
def _tag_as_it_stands(tag: str) -> Trait | None:
    """Not one that the glossary words better."""
    key = key_of(tag)
    known = key in BY_SPELLING or key in glossary.themes().entries or key in glossary.kinds().entries
    fits = _PLAIN_TAG.fullmatch(tag) and key and _NO_SUBJECT.isdisjoint(key)
    return Trait(Slot.KEYWORD, tag, cost=0.06) if fits and not known else None
