"""Searches for the phrases that are true of most of a group and of little of its siblings.

A set of works is an integer with a bit for each, so that "and", "or" and counting are single operations.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from vitrine.modeling.labels import glossary, wording
from vitrine.modeling.labels.traits import WORKS, Phrase, Profile, Slot, Trait

# A label's merit is the share of its group that it is true of, adjusted by these, which are in the same unit.
NEARLY_ALL, NEARLY_ALL_DISCOUNT = 0.85, 0.7  # A few strays don't turn "Helmets" into "Armor".
SIBLING_SHARE = 0.5  # Of its siblings' works that it is also true of: midway between all of them and the likest.
CONFUSABLE, CONFUSABLE_FROM = 0.13, 0.8  # When it is nearly as true of a sibling.
TELLING = 0.07  # For each nat by which it is rarer in the whole collection.
UNDER_HALF = 1.0
FURTHER_PHRASE = 0.09
ATTACHED = {
    Slot.LOOK: 0.3,
    Slot.ERA: 0.07,
    Slot.ORIGIN: 0.03,
    Slot.MATERIAL: 0.04,
    Slot.THEME: 0.03,
    Slot.SUBJECT: 0.035,
    Slot.ARTIST: 0.05,
}
AS_HEAD = {Slot.THEME: -0.02, Slot.KIND: 0.0, Slot.SUBJECT: 0.07, Slot.KEYWORD: 0.08}
BROAD = 0.035  # For a kind, an origin or a subject that has narrower ones.
BROAD_SUBJECTS = ("animals", "buildings")
BARE_SITTERS = 0.12  # "Images of men" says little.
EACH_LETTER_OVER = 0.005
SHORT, LONGEST = 24, 48
# How far a work whose record is silent is left out of the count, for the group itself and for its siblings.
BENEFIT_OF_DOUBT, SIBLINGS_DOUBT = 0.55, 0.8

LEAST_SHARE = 0.12
MOST_TRAITS = MOST_PHRASES = 3
BEAM = 14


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
        self.size = len(profiles)
        for place, profile in enumerate(profiles):
            bit = 1 << place
            for trait in profile.traits:
                self.holders[trait] |= bit
            for slot in profile.silent:
                self.silent[slot] |= bit


class Search:
    """The labels for one of a family of groups. `own` and `siblings` are sets of works in `family`."""

    def __init__(
        self, family: Sample, own: int, siblings: Sequence[int], collection: Sample, fits: Callable[[Trait], bool]
    ) -> None:
        self.own, self.size = own, own.bit_count()
        self._siblings = [sum(siblings), *siblings]
        self._shift, self._collection_size = family.size, collection.size
        self._least = max(LEAST_SHARE * self.size, min(2, self.size))
        self.traits: dict[Trait, Evidence] = {}
        common = (trait for trait, held in family.holders.items() if (held & own).bit_count() >= self._least)
        for trait in sorted(filter(fits, common)):
            certain = family.holders[trait] | collection.holders.get(trait, 0) << family.size
            self.traits[trait] = Evidence(certain, certain | family.silent[trait.slot])

    def candidates(self) -> list[Candidate]:
        """Best first."""
        phrases = self._phrases()
        # A list is built from the best phrases, and from the plainest, which may each cover only a part.
        plain = [candidate for candidate in phrases if len(candidate.phrases[0]) == 1]
        parts = list(dict.fromkeys(phrases[: 2 * BEAM] + plain[:BEAM]))
        found, lists = list(phrases), parts
        for _ in range(MOST_PHRASES - 1):
            lists = _best(longer for shorter in lists[:BEAM] for longer in self._extended(shorter, parts))
            found += lists[: 2 * BEAM]
        return _best(filter(None, map(self._worded, _best(found)[: 6 * BEAM])))

    def _phrases(self) -> list[Candidate]:
        heads = [self._scored(((trait,),), evidence) for trait, evidence in self.traits.items() if trait.alone]
        found = _best(heads)
        growing = found[:BEAM] + [candidate for candidate in found[BEAM:] if candidate.phrases == ((WORKS,),)]
        for _ in range(MOST_TRAITS - 1):
            longer = _best(narrowed for candidate in growing for narrowed in self._narrowed(candidate))
            found, growing = found + longer, longer[:BEAM]
        return _best(found)

    def _narrowed(self, candidate: Candidate) -> Iterator[Candidate]:
        (phrase,), (certain, possible) = candidate.phrases, candidate.evidence
        filled = {trait.slot for trait in phrase}
        for trait, evidence in self.traits.items():
            both = certain & evidence.certain
            if trait.attached and trait.slot not in filled and (both & self.own).bit_count() >= self._least:
                longer = tuple(sorted((*phrase, trait)))
                if wording.head_of(longer):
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
        share = _share(evidence, self.own, BENEFIT_OF_DOUBT)
        overall = (evidence.certain >> self._shift).bit_count() / self._collection_size + 0.005
        elsewhere = [_share(evidence, works, SIBLINGS_DOUBT) for works in self._siblings]
        merit = (
            (share - NEARLY_ALL_DISCOUNT * max(0.0, share - NEARLY_ALL)) * (1 - TELLING * math.log(overall))
            - SIBLING_SHARE * (elsewhere[0] + max(elsewhere)) / 2
            - UNDER_HALF * max(0.0, 0.55 - share)
            - CONFUSABLE * (max(elsewhere) > CONFUSABLE_FROM * share)
            - FURTHER_PHRASE * (len(phrases) - 1)
        )
        costs = dict(cost for phrase in phrases for cost in _costs(phrase))
        return Candidate(merit - sum(costs.values()), phrases, evidence)

    def _worded(self, candidate: Candidate) -> Candidate | None:
        """With its largest part first, and marked down for length; None if it is too long."""

        def size(phrase: Phrase) -> int:
            return self.holders(phrase).bit_count()

        phrases = tuple(sorted(candidate.phrases, key=size, reverse=True))
        letters = len(wording.worded(phrases))
        excess = EACH_LETTER_OVER * max(0, letters - SHORT)
        return Candidate(candidate.merit - excess, phrases, candidate.evidence) if letters <= LONGEST else None

    def share(self, candidate: Candidate) -> float:
        """How much of the group a label is true of."""
        return _share(candidate.evidence, self.own, BENEFIT_OF_DOUBT)

    def holders(self, phrase: Phrase) -> int:
        """The group's works that a phrase is true of."""
        works = self.own
        for trait in phrase:
            works &= self.traits[trait].certain
        return works


@lru_cache(maxsize=50_000)
def _costs(phrase: Phrase) -> list[tuple[Trait, float]]:
    head = wording.head_of(phrase)

    def cost(trait: Trait) -> float:
        broad = BROAD * (glossary.is_broad(trait) or trait.attached in BROAD_SUBJECTS)
        if trait != head:
            return ATTACHED[trait.slot] + broad
        return AS_HEAD[trait.slot] + broad + BARE_SITTERS * (trait.alone in wording.SITTERS)

    return [(trait, trait.cost + cost(trait)) for trait in phrase]


def _share(evidence: Evidence, works: int, doubt: float) -> float:
    certain = (evidence.certain & works).bit_count()
    unknown = (evidence.possible & works).bit_count() - certain
    return certain and certain / (works.bit_count() - doubt * unknown)


def _best(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Best first, each set of phrases once."""
    distinct = {frozenset(candidate.phrases): candidate for candidate in candidates}
    return sorted(distinct.values(), key=lambda candidate: -candidate.merit)
