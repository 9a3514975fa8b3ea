"""Ordered lists of public works, kept until the collection changes.

Sorting and counting in the database take longer the larger the collection, and a page of a kept list does not.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import F

from vitrine.collection import changes
from vitrine.collection.models import Work

BY_DATE = F("year_from").asc(nulls_last=True)


def everything() -> Sequence[int]:
    return _keys(changes.current())


def highlights() -> Sequence[int]:
    return _keys(changes.current(), highlight=True)


def works_by(artist: int) -> Sequence[int]:
    return _keys(changes.current(), BY_DATE, makers=artist)


@lru_cache(maxsize=32)
def _keys(revision: int, *order: Any, **conditions: Any) -> Sequence[int]:
    works = Work.objects.public().filter(**conditions).order_by(*order, "pk")
    return array("q", works.values_list("pk", flat=True))
