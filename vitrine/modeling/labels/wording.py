"""Puts traits into English."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from vitrine.modeling.labels import glossary
from vitrine.modeling.labels.traits import WORKS, Phrase, Slot, Trait
from vitrine.modeling.language.function_words import word_set
from vitrine.modeling.language.spelling import IRREGULAR_PLURALS, singular

_PLURALS = {one: many for many, one in IRREGULAR_PLURALS.items()} | {"still life": "still lifes", "person": "people"}
_UNCOUNTED = word_set(
    """architecture armor bamboo calligraphy cattle clothing deer drapery embroidery equipment fish foliage food fruit
    furniture grass hair ice jewelry lace land lotus pottery sculpture sheep sky snow ware water wine"""
)
SITTERS = ("men", "women", "children", "boys", "girls", "youths")
_PEOPLE = (*SITTERS, "Madonnas", "figure studies", "nudes", "profiles")
_ARTS = (Slot.ERA, Slot.ORIGIN, Slot.THEME, Slot.KIND)  # "Ancient Chinese art", but "works by Hokusai".
_TAKE_A_MATERIAL = ("designs", "figure studies", "landscapes", "portraits", "seascapes", "still lifes")
_THEME_PREPOSITIONS = {
    "Madonnas": "with",
    "profiles": "of",
    "designs": "for",
    "landscapes": "with",
    "portraits": "of",
    "still lifes": "with",
}


def plural(noun: str) -> str:
    start, _, last = noun.rpartition(" ")
    if noun in _PLURALS:
        return _PLURALS[noun]
    if " of " in noun:
        head, _, rest = noun.partition(" of ")
        return f"{plural(head)} of {rest}"
    if last in _UNCOUNTED or last.endswith(("ware", "work")) or singular(last) != last or not last.isascii():
        return noun
    if last in _PLURALS:
        last = _PLURALS[last]
    elif last.endswith("man") and last not in ("human", "shaman", "talisman", "ottoman"):
        last = last[:-3] + "men"
    elif last.endswith("y") and last[-2:-1] not in "aeou":
        last = last[:-1] + "ies"
    else:
        last += "es" if last.endswith(("s", "x", "z", "ch", "sh")) else "s"
    return f"{start} {last}".lstrip()


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


@lru_cache(maxsize=50_000)
def head_of(phrase: Phrase) -> Trait | None:
    """The trait that the others describe, or None if they make no phrase that a person would say."""
    by_slot = {trait.slot: trait for trait in phrase}
    head = by_slot.get(Slot.KIND) or next((trait for trait in phrase if trait.alone), None)
    if head is None or not all(trait.attached for trait in phrase if trait is not head):
        return None
    if Slot.DATES in by_slot and Slot.ERA in by_slot:
        return None
    if head == WORKS and Slot.THEME in by_slot and by_slot[Slot.THEME].alone:
        return None
    if head.slot > Slot.KIND:  # "Italian women" and "oil horses" would say something else than is meant.
        return head if len(phrase) == 1 else None
    if Slot.MATERIAL in by_slot and head.slot == Slot.THEME and head.alone not in _TAKE_A_MATERIAL:
        return None
    if material := by_slot.get(Slot.MATERIAL):
        is_technique = glossary.key_of(material.attached) in glossary.modifiers()["technique"].entries
        has_theme = head.slot == Slot.KIND and Slot.THEME in by_slot
        if material.attached in head.alone or (is_technique and (head == WORKS or has_theme)):
            return None
    if Slot.LOOK in by_slot and any(trait.alone in _PEOPLE or trait.alone.endswith("portraits") for trait in phrase):
        return None  # "Brown portraits" would seem to speak of skin.
    if subject := by_slot.get(Slot.SUBJECT):
        sitters = subject.attached in SITTERS
        preposition = _preposition(head, subject)
        is_portrait = Slot.THEME in by_slot and by_slot[Slot.THEME].alone == "portraits"
        if head.slot == Slot.KIND and preposition == "with" and not subject.alone:
            return None  # "Watches with clocks": the tag only repeats what the thing is.
        if not preposition or (is_portrait and not sitters) or (sitters and preposition != "of"):
            return None
    return head


def _preposition(head: Trait, trait: Trait) -> str:
    """What joins a trait to the head before it; nothing if the trait comes first, or can't be joined."""
    if trait.slot != Slot.SUBJECT:
        return {Slot.ARTIST: "by", Slot.DATES: ","}.get(trait.slot, "")
    if head.slot == Slot.THEME:
        return _THEME_PREPOSITIONS.get(head.alone, "")
    kinds = glossary.broader(head)
    is_sculpture = any(kind.alone == "sculpture" for kind in kinds)
    return "of" if glossary.PICTURE in kinds or (is_sculpture and not trait.is_object) else "with"


def shared_frame(phrases: Sequence[Phrase]) -> int | None:
    """The one place at which phrases differ, as "marble heads" and "marble busts" do; None if there is no such."""
    first = phrases[0]
    if any([trait.slot for trait in phrase] != [trait.slot for trait in first] for phrase in phrases):
        return None
    places = [place for place in range(len(first)) if len({phrase[place] for phrase in phrases}) > 1]
    return places[0] if len(places) == 1 else None


def is_even(phrases: Sequence[Phrase]) -> bool:
    """Whether a list is of plain nouns, or of phrases that are built alike. Keywords and origins list poorly."""
    place = 0 if all(len(phrase) == 1 for phrase in phrases) else shared_frame(phrases)
    return place is not None and phrases[0][place].slot not in (Slot.KEYWORD, Slot.ORIGIN)


def worded(phrases: Sequence[Phrase], capital: bool = True) -> str:
    """One label for several phrases, saying once what they share: "Marble heads and busts"."""
    if all(len(phrase) == 1 and phrase[0].alone in SITTERS for phrase in phrases):
        text = "images of " + _listed([phrase[0].alone for phrase in phrases])
    elif phrases[0][0].slot == Slot.KEYWORD:
        text = ", ".join(phrase[0].alone for phrase in phrases)
    elif (place := shared_frame(phrases)) is not None:
        parts = [_parts(phrase) for phrase in phrases]
        preposition = parts[0][place][0]
        parts[0][place] = preposition, _listed([each[place][1] for each in parts])
        text = _joined(parts[0])
    else:
        # Bare names go first, or "marble heads and clocks" would promise marble clocks.
        ordered = sorted(phrases, key=lambda phrase: (phrase[-1].slot > Slot.KIND and len(phrase) > 1, len(phrase) > 1))
        text = _listed([_joined(_parts(phrase)) for phrase in ordered])
    return text[:1].upper() + text[1:] if capital else text


def hedged(phrases: Sequence[Phrase]) -> str:
    """For a label that is true of less than half of its group."""
    text = worded(phrases)
    return f"{text.replace(' and ', ', ') if len(phrases) > 1 else text} and more"


def _parts(phrase: Phrase) -> list[tuple[str, str]]:
    """Each trait's preposition and wording."""
    head = head_of(phrase) or WORKS
    is_art = head == WORKS and len(phrase) > 1 and all(each.slot in _ARTS for each in phrase)
    name = "art" if is_art else head.alone
    return [("", name) if each == head else (_preposition(head, each), each.attached) for each in phrase]


def _joined(parts: list[tuple[str, str]]) -> str:
    return " ".join(filter(None, (word for part in parts for word in part))).replace(" , ", ", ")


def _listed(names: list[str]) -> str:
    items = [item for name in names for item in name.split(" and ")]
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


@lru_cache(maxsize=50_000)
def can_list(phrases: tuple[Phrase, ...]) -> bool:
    """Whether phrases read well as one list."""
    heads = {head_of(phrase) or WORKS for phrase in phrases}
    sitters = [head.alone in SITTERS for head in heads]
    nested = any(other in glossary.broader(head)[1:] for head in heads for other in heads)
    if nested or len({head.alone for head in heads}) < len(heads) or any(sitters) != all(sitters):
        return False
    if (place := shared_frame(phrases)) is not None:
        prepositions = {tuple(preposition for preposition, _ in _parts(phrase)) for phrase in phrases}
        named = [phrase[place].alone or phrase[place].attached for phrase in phrases]
        return len(prepositions) == 1 and phrases[0][place].slot not in (Slot.ERA, Slot.LOOK) and _all_differ(named)
    # Subjects go with themes, as in "landscapes and boats", but not with kinds, as in "drawings and boats".
    # Nor does a theme go with the kinds that show it: "landscapes and paintings".
    slots = {head.slot for head in heads}
    has_pictures = any(glossary.PICTURE in glossary.broader(head) for head in heads)
    mixed = {Slot.KIND, Slot.SUBJECT} <= slots or (Slot.THEME in slots and has_pictures)
    has_tail = any(len(phrase) > 1 and phrase[-1].slot > Slot.KIND for phrase in phrases)
    return WORKS not in heads and not mixed and not has_tail and _all_differ(_joined(_parts(each)) for each in phrases)


def _all_differ(names: Iterable[str]) -> bool:
    """Whether no word comes twice, as one does in "burgonets and closed burgonets"."""
    said = [word for name in names for word in set(glossary.key_of(name)) - {"and"}]
    return len(set(said)) == len(said)
