"""Searches for the phrases that are true of most of a group and of little of its siblings.

A set of works is an integer with a bit for each, so that "and", "or" and counting are single operations.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import attrgetter, or_
from typing import NamedTuple

import numpy as np

from vitrine.modeling.labels import glossary, wording
from vitrine.modeling.labels.traits import WORKS, Phrase, Profile, Slot, Trait

# A label's merit is the share of its group that it is true of, adjusted by these, which are in the same unit.
NEARLY_ALL, NEARLY_ALL_DISCOUNT = 0.85, 0.7  # A few strays don't turn "Helmets" into "Armor".
SIBLING_SHARE = 0.5  # Of its siblings' works that it is also true of: midway between all of them and the likest.
CONFUSABLE, CONFUSABLE_FROM = 0.13, 0.8  # When it is nearly as true of a sibling.
TELLING = 0.07  # For each nat by which it is rarer in the whole collection.
UNDER_HALF = 1.0
# For leaving out a child: one that is this much of the group, and that it is true of less than this of.
STRANDING, NOTABLE_CHILD, STRANDED_UNDER = 0.15, 0.08, 0.15
FURTHER_PHRASE = 0.09
UNEVEN_LIST = 0.1  # "Jewelry and European sculpture".
ATTACHED = {
    Slot.LOOK: 0.3,
    Slot.ERA: 0.07,
    Slot.ORIGIN: 0.03,
    Slot.MATERIAL: 0.04,
    Slot.THEME: 0.03,
    Slot.SUBJECT: 0.035,
    Slot.ARTIST: 0.05,
    Slot.DATES: 0.16,
}
AS_HEAD = {Slot.THEME: -0.02, Slot.KIND: 0.0, Slot.SUBJECT: 0.07, Slot.KEYWORD: 0.08}
BROAD = 0.035  # For a kind, an origin or a subject that has narrower ones.
VAGUE = 0.1  # More, if a narrower one is nearly as true: "polearms" that are all halberds.
BROAD_SUBJECTS = ("animals", "buildings")
BARE_SITTERS = 0.12  # "Images of men" says little.
EACH_LETTER_OVER = 0.02
SHORT, LONGEST = 26, 32
LONGEST_SPAN = 200  # In years.
# How far a work whose record is silent is left out of the count, for the group itself and for its siblings.
BENEFIT_OF_DOUBT, SIBLINGS_DOUBT = 0.55, 0.8

LEAST_SHARE, PARTIAL_UNDER, AS_GOOD_AS_ALL = 0.12, 0.45, 0.93
MOST_TRAITS = MOST_PHRASES = 3
BEAM = 10


class Evidence(NamedTuple):
    """The works that a label is true of, and those that it is or may be true of."""

    certain: int
    possible: int


class Candidate(NamedTuple):
    merit: float
    phrases: tuple[Phrase, ...]
    evidence: Evidence


class Sample:
    """Some works, with the set that has each trait."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.holders: dict[Trait, int] = defaultdict(int)
        self.silent: dict[Slot, int] = defaultdict(int)
        self.ids = [profile.id for profile in profiles]
        self.years = np.array([profile.year for profile in profiles])
        self.size = len(profiles)
        for place, profile in enumerate(profiles):
            bit = 1 << place
            for trait in profile.traits:
                self.holders[trait] |= bit
            for slot in profile.silent:
                self.silent[slot] |= bit

    def dated(self, start: int, end: int) -> int:
        return bits_of((start <= self.years) & (self.years <= end))


class Group(NamedTuple):
    """Sets of works in a family's sample."""

    own: int
    children: Sequence[int]
    years: Sequence[int]


def bits_of(chosen: np.ndarray) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


class Search:
    """The labels for one of a family of groups. `siblings` are sets of works in `family`."""

    def __init__(
        self, family: Sample, group: Group, siblings: Sequence[int], collection: Sample, fits: Callable[[Trait], bool]
    ) -> None:
        self.own = own = group.own
        self.size = own.bit_count()
        self._children = [child for child in group.children if child.bit_count() >= NOTABLE_CHILD * self.size]
        self._family = (1 << family.size) - 1
        self._merits: dict[Evidence, float] = {}
        self._siblings = [sum(siblings), *siblings]
        self._shift, self._collection_size = family.size, collection.size
        self._least = max(LEAST_SHARE * self.size, min(2, self.size))
        self.traits: dict[Trait, Evidence] = {}
        common = (trait for trait, held in family.holders.items() if (held & own).bit_count() >= self._least)
        for trait in sorted(filter(fits, common)):
            certain = family.holders[trait] | collection.holders.get(trait, 0) << family.size
            self.traits[trait] = Evidence(certain, certain | family.silent[trait.slot])
        if span := _span(group.years):
            certain = family.dated(*span) | collection.dated(*span) << family.size
            self.traits[Trait(Slot.DATES, "", "{}–{}".format(*span))] = Evidence(certain, certain | family.dated(0, 0))
        self._vague = {wider for trait in self.traits for wider in self._outdone_by(trait)}

    def _outdone_by(self, trait: Trait) -> Iterator[Trait]:
        """The broader traits that add hardly a work to this one."""
        # A catalogue's own word may be jargon, so it must be the parent's too: "Vases" stay vases beside pendants.
        works = self._family if trait.cost else self.own
        for wider in self.traits.keys() & glossary.wider(trait):
            if _fills(self.traits[trait].certain, self.traits[wider].certain & works):
                yield wider

    def candidates(self) -> list[Candidate]:
        """Best first."""
        phrases = self._phrases()
        # A list is built from the best phrases, and from the plainest, which may each cover only a part.
        plain = [candidate for candidate in phrases if len(candidate.phrases[0]) == 1]
        parts = list(dict.fromkeys(phrases[:BEAM] + plain[: 2 * BEAM]))
        found, lists = list(phrases), parts
        for _ in range(MOST_PHRASES - 1):
            lists = _best(longer for shorter in lists for longer in self._extended(shorter, parts))[:BEAM]
            found += lists
        return _ranked(filter(None, map(self._worded, _ranked(found)[: 6 * BEAM])))

    def _phrases(self) -> list[Candidate]:
        heads = [self._scored(((trait,),), evidence) for trait, evidence in self.traits.items() if trait.alone]
        found = _ranked(heads)
        growing = found[:BEAM] + [candidate for candidate in found[BEAM:] if candidate.phrases == ((WORKS,),)]
        for _ in range(MOST_TRAITS - 1):
            longer = _best(narrowed for candidate in growing for narrowed in self._narrowed(candidate))
            found, growing = found + longer, longer[:BEAM]
        return _ranked(found)

    def _narrowed(self, candidate: Candidate) -> Iterator[Candidate]:
        (phrase,), (certain, possible) = candidate.phrases, candidate.evidence
        filled = {trait.slot for trait in phrase}
        for trait, evidence in self.traits.items():
            both = certain & evidence.certain
            if not trait.attached or trait.slot in filled or (both & self.own).bit_count() < self._least:
                continue
            # Each word must rule something out: no "Steel halberds", nor "Landscape paintings" where all are paintings.
            wholes = (certain, evidence.certain) if trait.slot == Slot.THEME and trait.alone else (certain,)
            longer = tuple(sorted((*phrase, trait)))
            if not any(_fills(both, whole & self._family) for whole in wholes) and wording.head_of(longer):
                yield self._scored((longer,), Evidence(both, possible & evidence.possible))

    def _extended(self, candidate: Candidate, parts: Sequence[Candidate]) -> Iterator[Candidate]:
        certain, possible = candidate.evidence
        keywords = candidate.phrases[0][0].slot == Slot.KEYWORD
        for part in parts:
            other, (phrase,) = part.evidence.certain, part.phrases
            gained, kept = other & ~certain & self.own, certain & ~other & self.own
            adds = gained.bit_count() >= self._least and kept.bit_count() >= self._least
            if adds and keywords == (phrase[0].slot == Slot.KEYWORD):
                phrases = (*candidate.phrases, phrase)
                if wording.can_list(phrases):
                    yield self._scored(phrases, Evidence(certain | other, possible | part.evidence.possible))

    def _scored(self, phrases: tuple[Phrase, ...], evidence: Evidence) -> Candidate:
        if (merit := self._merits.get(evidence)) is None:
            merit = self._merits[evidence] = self._merit(evidence)
        costs = dict(cost for phrase in phrases for cost in _costs(phrase))
        merit -= sum(costs.values()) + VAGUE * len(self._vague.intersection(costs))
        return Candidate(merit - FURTHER_PHRASE * (len(phrases) - 1), phrases, evidence)

    def _merit(self, evidence: Evidence) -> float:
        share = _share(evidence, self.own, BENEFIT_OF_DOUBT)
        overall = (evidence.certain >> self._shift).bit_count() / self._collection_size + 0.005
        elsewhere = [_share(evidence, works, SIBLINGS_DOUBT) for works in self._siblings]
        return (
            (share - NEARLY_ALL_DISCOUNT * max(0.0, share - NEARLY_ALL)) * (1 - TELLING * math.log(overall))
            - SIBLING_SHARE * (elsewhere[0] + max(elsewhere)) / 2
            - UNDER_HALF * max(0.0, 0.55 - share)
            - CONFUSABLE * (max(elsewhere) > CONFUSABLE_FROM * share)
            - STRANDING * self._strands_a_child(evidence.possible)
        )

    def _strands_a_child(self, works: int) -> bool:
        return any((works & child).bit_count() < STRANDED_UNDER * child.bit_count() for child in self._children)

    def _worded(self, candidate: Candidate) -> Candidate | None:
        """With its largest part first, and marked down for length; None if it is too long."""

        def size(phrase: Phrase) -> int:
            return self.holders(phrase).bit_count()

        phrases = tuple(sorted(candidate.phrases, key=size, reverse=True))
        letters = len(wording.worded(phrases))
        excess = EACH_LETTER_OVER * max(0, letters - SHORT)
        if len(phrases) > 1 and not wording.is_even(phrases):
            excess += UNEVEN_LIST
        return Candidate(candidate.merit - excess, phrases, candidate.evidence) if letters <= LONGEST else None

    def is_idle(self, candidate: Candidate) -> bool:
        """Whether a label is as true of all the siblings, and so says nothing."""
        return bool(self._siblings[0]) and _fills(candidate.evidence.certain, self._family)

    def is_partial(self, candidate: Candidate) -> bool:
        """Whether a label is true of too little of the group, or leaves out a child of another kind altogether."""
        heads = [wording.head_of(phrase) or WORKS for phrase in candidate.phrases]
        of_its_kinds = reduce(or_, (self.traits[head].possible for head in heads))
        return _share(candidate.evidence, self.own, BENEFIT_OF_DOUBT) < PARTIAL_UNDER or (
            all(head.slot == Slot.KIND for head in heads) and self._strands_a_child(of_its_kinds)
        )

    def holders(self, phrase: Phrase) -> int:
        """The group's works that a phrase is true of."""
        works = self.own
        for trait in phrase:
            works &= self.traits[trait].certain
        return works


@lru_cache(maxsize=50_000)
def _costs(phrase: Phrase) -> list[tuple[Trait, float]]:
    head = wording.head_of(phrase)

    # "Paintings of men" might be portraits, saints or battles.
    unframed = head and glossary.PICTURE in glossary.broader(head) and all(each.slot != Slot.THEME for each in phrase)

    def cost(trait: Trait) -> float:
        broad = BROAD * (glossary.is_broad(trait) or trait.attached in BROAD_SUBJECTS)
        if trait != head:
            return ATTACHED[trait.slot] + broad + BARE_SITTERS * bool(unframed and trait.attached == "men")
        return AS_HEAD[trait.slot] + broad + BARE_SITTERS * (trait.alone in wording.SITTERS)

    return [(trait, trait.cost + cost(trait)) for trait in phrase]


def _span(years: Sequence[int]) -> tuple[int, int] | None:
    """The round years between which all but a group's outliers were made, if most are dated and they are close."""
    known = sorted(filter(None, years))
    if 2 * len(known) <= len(years):
        return None
    start, end = known[len(known) // 10], known[-1 - len(known) // 10]
    step = 10 if end - start < 100 else 50
    return (start // step * step, end // step * step + step) if end - start <= LONGEST_SPAN else None


def _fills(part: int, whole: int) -> bool:
    return (part & whole).bit_count() >= AS_GOOD_AS_ALL * whole.bit_count()


def _share(evidence: Evidence, works: int, doubt: float) -> float:
    certain = (evidence.certain & works).bit_count()
    unknown = (evidence.possible & works).bit_count() - certain
    return certain and certain / (works.bit_count() - doubt * unknown)


def _best(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Best first, each set of phrases once."""
    return _ranked({frozenset(candidate.phrases): candidate for candidate in candidates}.values())


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=attrgetter("merit"), reverse=True)
