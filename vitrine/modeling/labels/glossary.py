"""The shipped words for kinds, themes, materials and origins, and the catalogue words that imply them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from vitrine.modeling.labels.traits import WORKS, Slot, Trait
from vitrine.modeling.language.spelling import base_form, words

Key = tuple[str, ...]
Traits = tuple[Trait, ...]  # The narrowest first, then those that it implies.

PICTURE = Trait(Slot.KIND, "")
LONGEST_ENTRY = 6
_SLOTS = {"[material]": Slot.MATERIAL, "[technique]": Slot.MATERIAL, "[origin]": Slot.ORIGIN}


@dataclass
class Table:
    entries: dict[Key, Traits] = field(default_factory=dict)
    synonyms: set[Key] = field(default_factory=set)  # Entries that are their trait's own name, not one of its sorts.
    prompts: dict[str, Traits] = field(default_factory=dict)

    def add(self, traits: Traits, name: str, cues: str = "", prompts: str = "") -> None:
        for cue in filter(None, (f"={name}" if name else "", *cues.split(", "))):
            key = key_of(cue)
            self.entries[key] = tuple(dict.fromkeys((*traits, *self.entries.get(key, ()))))
            if cue.startswith("="):
                self.synonyms.add(key)
        self.prompts.update(dict.fromkeys(filter(None, prompts.split(", ")), traits))

    def scan(self, key: Key) -> Iterator[Traits]:
        """The entries in a run of words, from the left, taking the longest at each place."""
        start = 0
        while start < len(key):
            ends = range(min(len(key), start + LONGEST_ENTRY), start, -1)
            end = next((end for end in ends if key[start:end] in self.entries), None)
            if end:
                yield self.entries[key[start:end]]
            start = end or start + 1

    def ending(self, key: Key) -> Traits:
        """The longest entry that a noun phrase ends in: a "tall clock" is a clock."""
        return next((self.entries[key[start:]] for start in range(len(key)) if key[start:] in self.entries), ())


@lru_cache(maxsize=50_000)
def key_of(text: str) -> Key:
    return tuple(map(base_form, words(text)))


def rows(name: str) -> Iterator[tuple[int, list[str]]]:
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield (len(line) - len(line.lstrip())) // 2, [cell.strip() for cell in line.split("|")]


@cache
def kinds() -> Table:
    table = Table()
    path: list[Trait] = []
    for depth, (name, *rest) in rows("kinds.txt"):
        path[depth:] = [PICTURE if name == "[pictures]" else Trait(Slot.KIND, name)]
        table.add(tuple(path[::-1]), path[-1].alone, *rest)
    return table


@lru_cache(maxsize=50_000)
def broader(trait: Trait) -> Traits:
    """A kind and those above it; nothing for another trait."""
    return tuple(dict.fromkeys((trait, *kinds().ending(key_of(trait.alone))))) if trait.slot == Slot.KIND else ()


def wider(trait: Trait) -> Traits:
    """What a kind or an origin implies: for "Chinese", "Asian"."""
    if trait.slot == Slot.KIND and trait != WORKS:
        return *broader(trait)[1:], WORKS
    return origins().entries.get(key_of(trait.attached), ())[1:] if trait.slot == Slot.ORIGIN else ()


def is_shipped(trait: Trait) -> bool:
    """Whether a kind is one of the glossary's, rather than a catalogue's own word."""
    return trait.slot == Slot.KIND and not trait.cost


def is_broad(trait: Trait) -> bool:
    return trait in _broad_traits()


@cache
def _broad_traits() -> frozenset[Trait]:
    return frozenset(
        trait for table in (kinds(), origins()) for traits in table.entries.values() for trait in traits[1:]
    )


@cache
def themes() -> Table:
    table = Table()
    path: list[Trait] = []
    for depth, (alone, attached, *rest) in rows("themes.txt"):
        path[depth:] = [Trait(Slot.THEME, alone, attached)]
        table.add(tuple(path[::-1]), "", *rest)
    return table


def origins() -> Table:
    return modifiers()["origin"]


@cache
def modifiers() -> dict[str, Table]:
    """The tables "material", "technique" (what pictures are made with) and "origin"."""
    tables: dict[str, Table] = defaultdict(Table)
    heading = ""
    path: list[Trait] = []
    for depth, (name, *rest) in rows("modifiers.txt"):
        if depth == 0:
            heading = name
        else:
            path[depth - 1 :] = [Trait(_SLOTS[heading], "", name)]
            tables[heading.strip("[]")].add(tuple(path[::-1]), name, *rest)
    return tables
