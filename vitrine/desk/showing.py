"""What pages show: a page of rows, works in a given order, and the names of their fields."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.utils.text import capfirst

from vitrine.collection.models import Work

PER_PAGE = 60


def page_of(request: HttpRequest, rows: Any, size: int = PER_PAGE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def works_by_key(keys: Iterable[int]) -> dict[int, Work]:
    return Work.objects.select_related("cover").in_bulk([int(key) for key in keys])


def works_in_order(keys: Sequence[int]) -> list[Work]:
    found = works_by_key(keys)
    return [found[key] for key in keys if key in found]


def field_label(name: str) -> str:
    """What people call a field of a work."""
    labels = {field.name: field.verbose_name for field in Work._meta.fields}
    return str(capfirst(labels.get(name, name.replace("_", " "))))
