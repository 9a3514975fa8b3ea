"""What visitors leave behind: their pictures, and searches that found nothing."""

import io
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from PIL import Image

from tests.factories import encoded, make_work, picture, picture_bytes
from tests.search.asking import results
from vitrine.jobs import registry
from vitrine.search import misses, uploads
from vitrine.search.models import EmptySearch, Upload

pytestmark = pytest.mark.django_db


def test_an_upload_is_reduced_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x013B] = "The photographer's name"
    upload = uploads.find(uploads.store(encoded(picture(size=(2048, 512)), "JPEG", exif=exif)).token)
    assert Image.open(io.BytesIO(upload.jpeg)).size == (upload.width, upload.height) == (1024, 256)
    assert b"photographer" not in bytes(upload.jpeg)
    assert uploads.find("a\x00") is None


def test_uploads_are_deleted_when_old_or_too_many(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_KEPT", 2)
    first, second, third = (uploads.store(picture_bytes()) for _ in range(3))
    assert (uploads.find(first.token), uploads.find(second.token)) == (None, second)
    Upload.objects.filter(pk=second.pk).update(created_at=timezone.now() - uploads.LIFETIME)
    assert uploads.delete_expired in registry.ticks()
    uploads.delete_expired()
    assert list(Upload.objects.all()) == [third]


def test_only_words_that_found_nothing_are_counted_and_none_that_could_name_a_person():
    make_work(None, title="Bowl")
    texts = ("Zebra", "zebra", "okapi", "bowl", "bowl&medium=Oil", "a@example.org", "020 7946 0000", "z" * 201)
    for text in texts:
        misses.record(results(f"q={text}"))
    assert list(EmptySearch.objects.order_by("-times").values_list("text", "times")) == [("zebra", 2), ("okapi", 1)]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="On other databases a writer doesn't lock out the rest.")
@pytest.mark.django_db(transaction=True)
def test_a_search_is_not_counted_while_another_process_writes():
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        misses.record(results("q=zebra"))
    misses.record(results("q=okapi"))
    assert list(map(str, EmptySearch.objects.all())) == ["okapi"]
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone()[0] > misses.PATIENCE_MILLISECONDS


def test_old_and_rare_searches_are_dropped(monkeypatch):
    monkeypatch.setattr(misses, "MAX_KEPT", 1)
    EmptySearch.objects.create(text="old", times=9, last_seen=timezone.localdate() - timedelta(days=366))
    EmptySearch.objects.create(text="common", times=2)
    EmptySearch.objects.create(text="rare")
    misses.prune()
    assert [str(search) for search in EmptySearch.objects.all()] == ["common"]
