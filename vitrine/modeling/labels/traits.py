"""What a label is made of: traits of works, each filling one slot of a phrase."""

from enum import IntEnum
from typing import NamedTuple


class Slot(IntEnum):
    """In the order in which they are read: "dark 17th-century Dutch oil portrait paintings of men by Hals"."""

    LOOK = 0
    ERA = 1
    ORIGIN = 2
    MATERIAL = 3
    THEME = 4
    KIND = 5
    SUBJECT = 6
    ARTIST = 7
    DATES = 8  # The group's own span of years: "portraits, 1820–1860".
    KEYWORD = 9  # A word of unknown grammar, such as a tag or a foreign word. It stands alone.


class Trait(NamedTuple):
    """`alone` is its wording at the head of a phrase and `attached` its wording beside a head; either may be empty.

    `cost` is how much worse it reads than the best of its slot, in shares of the group.
    """

    slot: Slot
    alone: str
    attached: str = ""
    cost: float = 0.0
    is_object: bool = False  # A subject that is a made thing: heads are "of" youths, but "with" wreaths.


class Profile(NamedTuple):
    """A work's traits, and the slots about which its record is silent, so that it neither has nor lacks them."""

    id: int
    traits: tuple[Trait, ...]
    silent: tuple[Slot, ...]
    year: int  # 0 unless it is known to within a century.


Phrase = tuple[Trait, ...]  # In slot order.

WORKS = Trait(Slot.KIND, "works", cost=0.15)
