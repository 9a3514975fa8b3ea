"""Ordered lists of public works, kept until the collection changes.

Sorting and counting in the database take longer the larger the collection, and a page of a kept list does not.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache

from django.db.models import F, OrderBy

from vitrine.collection import changes
from vitrine.collection.models import Work

BY_DATE = F("year_from").asc(nulls_last=True)


def everything() -> Sequence[int]:
    return _keys()


def highlights() -> Sequence[int]:
    return _keys(highlight=True)


def works_by(artist: int) -> Sequence[int]:
    return _keys(BY_DATE, makers=artist)


def _keys(*order: OrderBy, **conditions: int) -> Sequence[int]:
    kept, name = _kept(changes.current()), str(conditions)
    if name not in kept:
        works = Work.objects.public().filter(**conditions).order_by(*order, "pk")
        kept[name] = array("q", works.values_list("pk", flat=True))
    return kept[name]


@lru_cache(maxsize=1)
def _kept(revision: int) -> dict[str, Sequence[int]]:
    return {}
