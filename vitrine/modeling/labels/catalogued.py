"""The traits that a work's record gives it: its kind, material, origin, era and artists."""

import re
from collections.abc import Iterator
from functools import lru_cache

from vitrine.modeling.corpus import Document
from vitrine.modeling.labels import glossary
from vitrine.modeling.labels.glossary import PICTURE, Traits, key_of
from vitrine.modeling.labels.traits import Slot, Trait
from vitrine.modeling.labels.wording import ordinal, plural
from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.priors import usual_chances
from vitrine.modeling.language.spelling import words

# Words that catalogues need and that tell a visitor nothing.
EMPTY_WORDS = frozenset(
    key_of(
        """anonymous art artifact artefact artist artwork collection copy detail entity fragment group item maker
        miscellaneous no number object other page pair part piece recto sans series set sheet thing title titel titre
        unidentified unknown unrecorded untitled various verso version work zonder ohne senza titolo titulo
        anoniem anonyme anonym unbekannt inconnu onbekend"""
    )
)
LONGEST_NAME = 2  # In words, for a kind or a culture that is used as the catalogue has it.
ANCIENT_UNTIL = 500
OPENING = 300  # Characters of a description, in which it may say what an object is made of.

_AFTER_HEAD = re.compile(r"[,;:(|/\[]| [-–—] |\b(?:of|with|for|from|in|on|and|by|depicting|showing)\b", re.I)
_CLASS_PARTS = re.compile(r"[-|,;/]")
_NAMED_ERA = re.compile(r"\b([^\W\d]+) (dynasty|period)\b", re.I)
_REMEMBERED = lru_cache(maxsize=20_000)


def kinds_of(document: Document, english: bool) -> set[Trait]:
    """From the object name and class, and failing those from the medium."""
    text = document.text
    found = {trait for name in text.get("object_name", ()) for trait in _named_kind(name, english)}
    found.update(trait for name in text.get("classification", ()) for trait in _class_kinds(name))
    if not found or PICTURE in found:
        by_medium = [_medium_kind(medium) for medium in text.get("medium", ())]
        # A print's medium may say which sort of print it is, but chalk doesn't make a painting a drawing.
        found.update(trait for traits in by_medium if not found or set(traits[-2:]) <= found for trait in traits)
    return found


def titled_kinds(document: Document, english: bool) -> Traits:
    """An object's title often starts by naming it: "Marble head of a youth". A picture's title names its subject."""
    traits = _named_kind(_title(document), english)
    return traits if any(map(glossary.is_shipped, traits)) else ()


def _title(document: Document) -> str:
    """Where a title is given in two scripts, the English comes last."""
    return next(iter(document.text.get("title", ())), "").rpartition("|")[2].strip()


@_REMEMBERED
def _named_kind(name: str, english: bool) -> Traits:
    table = glossary.kinds()
    head = _AFTER_HEAD.split(name)[0].strip()
    key = key_of(head)
    while key[-1:] == ("fragment",):
        head, key = head.rpartition(" ")[0], key[:-1]
    known = table.ending(key) or (_kind_by_wordnet(key) if english else ())
    if english and len(key) > 1 and known == table.entries.get(key[-1:]) and key[-1:] not in table.synonyms:
        known = _named_kind(words(head)[-1], english)  # A closed burgonet is a burgonet.
    if not 0 < len(key) <= LONGEST_NAME or key in table.synonyms or not EMPTY_WORDS.isdisjoint(key):
        return known
    if any(next(other.scan(key[:-1]), None) for other in (*glossary.modifiers().values(), glossary.themes())):
        return known  # "Marble head" is made of two traits.
    return Trait(Slot.KIND, plural(head.lower()) if english else head, cost=0.04), *known


def _kind_by_wordnet(key: glossary.Key) -> Traits:
    """The nearest shipped kind above a word that the glossary lacks: a harquebus is a firearm."""
    wordnet = installed()
    chances = usual_chances(key[-1], wordnet) if wordnet and key else {}
    if wordnet is None or not chances:
        return ()
    above = (wordnet.synset(offset) for offset in wordnet.ancestors(max(chances, key=chances.__getitem__)))
    names = (key_of(synset.words[0]) for synset in above if synset.category == "artifact")
    return next((glossary.kinds().entries[name] for name in names if name in glossary.kinds().synonyms), ())


@_REMEMBERED
def _class_kinds(name: str) -> Traits:
    """A class is a path, such as "Aerophone-Lip Vibrated-horn". One that the glossary lacks is used as it stands."""
    table = glossary.kinds()
    parts = (table.ending(key_of(part.partition("(")[0])) for part in _CLASS_PARTS.split(name))
    found = table.ending(key_of(name)) if "-" not in name and "|" not in name else ()
    found += tuple(trait for traits in parts for trait in traits)
    key = key_of(name)
    if found or not 0 < len(key) <= LONGEST_NAME or not EMPTY_WORDS.isdisjoint(key):
        return found
    return (Trait(Slot.KIND, name.lower(), cost=0.08),)


@_REMEMBERED
def _medium_kind(medium: str) -> Traits:
    pictures = [traits for traits in glossary.kinds().scan(key_of(medium)) if PICTURE in traits]
    return pictures[0] if pictures else ()


def materials_of(document: Document, picture: bool) -> Traits:
    """What an object is mainly made of, which is named first; or all that a picture is made with."""
    text = document.text
    if picture:
        return tuple(trait for medium in text.get("medium", ()) for trait in _techniques(medium))
    names = (*text.get("medium", ()), *text.get("classification", ()), *_title(document).split()[:1])
    names += tuple(description[:OPENING] for description in text.get("description", ()))
    return next(filter(None, map(_material, names)), ())


@_REMEMBERED
def _techniques(medium: str) -> Traits:
    return tuple(trait for traits in glossary.modifiers()["technique"].scan(key_of(medium)) for trait in traits)


@_REMEMBERED
def _material(name: str) -> Traits:
    return next(glossary.modifiers()["material"].scan(key_of(name)), ())


def origins_of(document: Document, picture: bool) -> Traits:
    """From the culture; else from a tag such as "Chinese art", a title such as "Attic krater", or the department."""
    text = document.text
    if cultures := text.get("culture"):
        return _origin(cultures[0]) or _culture_as_it_stands(cultures[0])
    names = [tag for tag in document.tags if key_of(tag)[1:] in (("art",), ("culture",))]
    names += [] if picture else _title(document).split()[:1]
    names += (
        name
        for name in text.get("department", ())
        if len(list(glossary.origins().scan(key_of(name)))) == 1 and "," not in name
    )
    return next(filter(None, map(_origin, names)), ())


@_REMEMBERED
def _origin(name: str) -> Traits:
    key = key_of(name)
    # Native American and African American works are neither "Indian" nor "African" in the glossary's sense.
    is_a_people = "american" in key and not {"african", "asian", "indian", "indigenous", "native"}.isdisjoint(key)
    return () if is_a_people else next(glossary.origins().scan(key), ())


def _culture_as_it_stands(culture: str) -> Traits:
    name = re.sub(r" (peoples?|culture)$", "", _AFTER_HEAD.split(culture)[0].strip())
    fits = 0 < len(key_of(name)) <= LONGEST_NAME and name[0].isupper() and EMPTY_WORDS.isdisjoint(key_of(name))
    return (Trait(Slot.ORIGIN, "", name, 0.04),) if fits else ()


def eras_of(document: Document) -> Iterator[Trait]:
    for name in (*document.text.get("period", ()), *document.tags):
        if match := _NAMED_ERA.search(name):
            yield Trait(Slot.ERA, "", f"{match[1].capitalize()} {match[2].lower()}", 0.02)
            break
    if year := year_of(document):
        yield Trait(Slot.ERA, "", f"{ordinal(year // 100 + 1)}-century", 0.01)
    elif document.years and document.years[1] < ANCIENT_UNTIL:
        yield Trait(Slot.ERA, "", "ancient")


def year_of(document: Document) -> int:
    """The middle of its dates; 0 for a work that is ancient or only vaguely dated."""
    start, end = document.years or (0, 0)
    return (start + end) // 2 if end >= ANCIENT_UNTIL and end - start <= 100 else 0


def artists_of(document: Document) -> Iterator[Trait]:
    for artist in document.text.get("artists", ())[:1]:
        name = artist.partition("(")[0].strip(" ,")
        if name and "," not in name and EMPTY_WORDS.isdisjoint(key_of(name)):
            yield Trait(Slot.ARTIST, "", name)
