"""Searches that found nothing, counted for curators."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from vitrine.search.models import EmptySearch
from vitrine.search.results import Results

MAX_LENGTH = 200
MAX_KEPT = 5000
KEPT_FOR = timedelta(days=365)
PATIENCE_MILLISECONDS = 100
# An e-mail address, or something like a telephone or card number.
PERSONAL = re.compile(r"@|(?:\d[ ()-]{0,2}){9}")


def record(results: Results) -> None:
    """Only where the words alone are to blame: not a filter, a picture, or a part of search that didn't answer."""
    query = results.query
    if results.total or results.page > 1 or results.notices or query.is_narrowed or query.items != tuple(query.words):
        return
    text = query.text.lower()
    if not text or len(text) > MAX_LENGTH or PERSONAL.search(text):
        return
    # A count is not worth a visitor's error page, on a full disk for one.
    with suppress(DatabaseError), _impatiently(), transaction.atomic():
        if not EmptySearch.objects.filter(text=text).update(times=F("times") + 1, last_seen=timezone.localdate()):
            EmptySearch.objects.bulk_create([EmptySearch(text=text)], ignore_conflicts=True)


@contextmanager
def _impatiently() -> Iterator[None]:
    """SQLite has one writer at a time, and a training that is being saved would keep the visitor waiting."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {PATIENCE_MILLISECONDS}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def prune() -> None:
    EmptySearch.objects.filter(last_seen__lt=timezone.localdate() - KEPT_FOR).delete()
    rarest = EmptySearch.objects.order_by("-times", "-last_seen", "-pk").values("pk")[MAX_KEPT:]
    EmptySearch.objects.filter(pk__in=rarest).delete()
