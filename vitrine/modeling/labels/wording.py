"""Puts traits into English."""

from collections.abc import Sequence
from functools import lru_cache

from vitrine.modeling.labels import glossary
from vitrine.modeling.labels.traits import WORKS, Phrase, Slot, Trait
from vitrine.modeling.language.spelling import IRREGULAR_PLURALS, singular

_PLURALS = {one: many for many, one in IRREGULAR_PLURALS.items()} | {"still life": "still lifes", "person": "people"}
_UNCOUNTED = frozenset(
    """architecture armor bamboo calligraphy cattle clothing deer drapery embroidery equipment fish foliage food fruit
    furniture grass hair ice jewelry lace land lotus pottery sculpture sheep sky snow ware water wine""".split()
)
SITTERS = ("men", "women", "children", "boys", "girls", "youths")
_TAKE_A_MATERIAL = ("designs", "figure studies", "landscapes", "portraits", "seascapes", "still lifes")
_THEME_PREPOSITIONS = {"designs": "for", "landscapes": "with", "portraits": "of", "still lifes": "with"}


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
    if head.slot > Slot.KIND:  # "Italian women" and "oil horses" would say something else than is meant.
        return head if len(phrase) == 1 else None
    if Slot.MATERIAL in by_slot and head.slot == Slot.THEME and head.alone not in _TAKE_A_MATERIAL:
        return None
    if Slot.MATERIAL in by_slot and by_slot[Slot.MATERIAL].attached in head.alone:
        return None
    if subject := by_slot.get(Slot.SUBJECT):
        sitters = subject.attached in SITTERS
        preposition = _before_subject(head)
        is_portrait = Slot.THEME in by_slot and by_slot[Slot.THEME].alone == "portraits"
        if not preposition or (is_portrait and not sitters) or (sitters and preposition != "of"):
            return None
    return head


def _before_subject(head: Trait) -> str:
    if head.slot == Slot.THEME:
        return _THEME_PREPOSITIONS.get(head.alone, "")
    depicts = {"", "sculpture"} & {kind.alone for kind in glossary.broader(head)}
    return "of" if depicts else "with"


def shared_frame(phrases: Sequence[Phrase]) -> int | None:
    """The one place at which phrases differ, as "marble heads" and "marble busts" do; None if there is no such."""
    first = phrases[0]
    if any([trait.slot for trait in phrase] != [trait.slot for trait in first] for phrase in phrases):
        return None
    places = [place for place in range(len(first)) if len({phrase[place] for phrase in phrases}) > 1]
    return places[0] if len(places) == 1 else None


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
    return text[0].upper() + text[1:] if capital else text


def _parts(phrase: Phrase) -> list[tuple[str, str]]:
    """Each trait's preposition and wording."""
    head = head_of(phrase) or WORKS
    prepositions = {Slot.SUBJECT: _before_subject(head), Slot.ARTIST: "by"}
    return [("", each.alone) if each == head else (prepositions.get(each.slot, ""), each.attached) for each in phrase]


def _joined(parts: list[tuple[str, str]]) -> str:
    return " ".join(filter(None, (word for part in parts for word in part)))


def _listed(names: list[str]) -> str:
    items = [item for name in names for item in name.split(" and ")]
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def can_list(phrases: Sequence[Phrase]) -> bool:
    """Whether phrases read well as one list: they share a frame, or else no head, and one at most has a tail."""
    heads = {head_of(phrase) or WORKS for phrase in phrases}
    if len({head.alone for head in heads}) < len(heads):
        return False
    if shared_frame(phrases) is not None:
        return True
    tails = sum(len(phrase) > 1 and phrase[-1].slot > Slot.KIND for phrase in phrases)
    # Subjects go with themes, as in "landscapes and boats", but not with kinds, as in "drawings and boats".
    mixed = {Slot.KIND, Slot.SUBJECT} <= {head.slot for head in heads}
    return len(heads) == len(phrases) and tails <= 1 and WORKS not in heads and not mixed
