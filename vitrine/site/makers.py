"""The directory of artists who have a public work, kept until the collection changes."""

import re
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import groupby
from typing import NamedTuple

from anyascii import anyascii
from django.db.models import Count

from vitrine.collection import changes
from vitrine.collection.models import Work
from vitrine.site import listings, mosaics

FEATURED = 8
# Fewer make a poor mosaic.
MIN_WORKS_FEATURED = 3
NAMELESS = re.compile(r"\b(anonym|unknown|unidentified|unbekannt|inconnu|onbekend)")
# What follows the word that a name is filed under: "Blake, William", "Brewster & Co.", "Peale Jr.".
AFTER_SURNAME = re.compile(r"\s*[,&].*|\s(the (elder|younger)|[js]r\.?|[ivx]+|(and|et) .*)$", re.IGNORECASE)
# A name that ends so is not a person's, and is filed as it stands.
COLLECTIVE = re.compile(r"workshop|studios?|\w*factory|pottery|works|co\.?|company|painter|group|school|artist", re.I)
# Brackets, years, and the name again in its own script.
ASIDES = re.compile(r"\([^()]*\)|\d+|[^\x00-\u036f\u1e00-\u1eff]+")


class Maker(NamedTuple):
    filed_as: str
    slug: str
    name: str
    total: int
    pk: int


class Directory:
    def __init__(self) -> None:
        works = Work.objects.public().filter(makers__isnull=False)
        rows = works.values_list("makers__slug", "makers__name", "makers").annotate(Count("pk"))
        self.all = sorted(Maker(filed_as(name), slug, name, total, pk) for slug, name, pk, total in rows)
        self.by_letter = {letter: list(some) for letter, some in groupby(self.all, lambda maker: maker.filed_as[:1])}

    def under(self, letter: str) -> list[Maker]:
        return self.by_letter.get(letter, []) if letter else self.all

    def named(self, text: str) -> list[Maker]:
        """Those whose names hold each of these words, in any order and with or without accents."""
        found = self.all
        for word in _plain(text).split():
            found = [maker for maker in found if word in maker.filed_as]
        return found

    @cached_property
    def featured(self) -> list[tuple[Maker, str]]:
        """Those with the most works, each with a mosaic from across their career."""
        known = (each for each in self.all if each.total >= MIN_WORKS_FEATURED and not NAMELESS.search(each.filed_as))
        chosen = nlargest(FEATURED, known, key=lambda maker: maker.total)
        careers = [listings.works_by(maker.pk) for maker in chosen]
        samples = [keys[:: max(1, len(keys) // mosaics.TILE_PICTURES)] for keys in careers]
        return list(zip(chosen, mosaics.of_keys(samples), strict=True))


def directory() -> Directory:
    return _directory(changes.current())


def filed_as(name: str) -> str:
    """The name in plain letters, after the word that is most likely its surname."""
    words = AFTER_SURNAME.sub("", ASIDES.sub("", name).strip()).split()
    return _plain(f"{words[-1]} {name}" if words and not COLLECTIVE.fullmatch(words[-1]) else name)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "")))


@lru_cache(maxsize=1)
def _directory(revision: int) -> Directory:
    return Directory()
