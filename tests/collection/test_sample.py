"""The collection that an empty installation starts with."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.factories import make_work, picture_bytes
from vitrine.collection.models import Image, Work
from vitrine.collection.sample import drawn, importing


def import_sample():
    return importing.import_sample(lambda *_: None)


@pytest.fixture
def cleveland(db, server, settings, monkeypatch):
    """Answers as the museum's API does. Every third work is not free, and so must be passed over."""

    def reply(path):
        query = dict(parse_qsl(urlsplit(path).query))
        works = [
            {
                "id": number,
                "title": f"Work {number}",
                "share_license_status": "CC0" if number % 3 else "Copyrighted",
                "creators": [{"description": "Red Kiln (Dutch, 1800–1870)", "role": "artist"}],
                "images": {"web": {"url": f"{server.url}/web.png?{number}"}, "full": {"url": f"{server.url}/full"}},
            }
            for number in range(int(query["skip"]), int(query["skip"]) + 4)
        ]
        return {"info": {"total": 30_000, "parameters": query}, "data": works}

    server.routes |= {"/api/": reply, "/web.png": picture_bytes()}
    settings.VITRINE_SAMPLE_URL = f"{server.url}/api/"
    monkeypatch.setattr(importing, "SIZE", 6)
    return server


@pytest.fixture
def offline(db, server, monkeypatch):
    monkeypatch.setattr(drawn, "EACH", 1)


def test_the_sample_is_the_first_free_works_with_images(cleveland, stored):
    assert import_sample()["sample"] == "cleveland"
    assert stored("identifier") == list("124578")
    assert stored("artists", "source", "is_sample")[0] == (["Red Kiln"], importing.CLEVELAND, True)
    assert Work.objects.with_public_image().count() == 6
    assert cleveland.requests[0] == "/api/?cc0=1&has_image=1&limit=100&skip=0"


def test_the_works_so_far_are_the_sample_if_the_server_stops_answering(cleveland):
    cleveland.routes["/api/?cc0=1&has_image=1&limit=100&skip=4"] = (503, {}, b"")
    assert import_sample()["created"] == 2


def test_with_no_network_a_drawn_sample_says_what_it_is(offline, stored):
    report = import_sample()
    assert (report["sample"], report["warning_count"]) == ("drawn", 0)
    assert report["warnings"][0].startswith("No sample could be downloaded")
    assert set(stored("credit")) == {drawn.LABEL}
    assert Image.objects.count() == Work.objects.with_public_image().count() == len(drawn.SUBJECTS)


def test_a_list_whose_pictures_cannot_be_had_gives_way_to_the_drawn_sample(cleveland, offline):
    del cleveland.routes["/web.png"]
    assert import_sample()["sample"] == "drawn"


def test_the_sample_goes_when_a_museums_own_works_come_and_not_before(cleveland, load, stored):
    import_sample()
    own = [{"id": "1", "title": "Our jug"}]
    assert "6 sample works would be removed" in load(own, dry_run=True)["warnings"][0]
    assert load("id,title\n,Rejected\n")["created"] == 0
    assert Work.objects.count() == 6
    assert load(own)["created"] == 1
    assert (stored("title", "artists", "is_sample"), Image.objects.count()) == ([("Our jug", [], False)], 0)


def test_a_collection_with_works_gets_no_sample(cleveland):
    make_work(None)
    assert (import_sample()["created"], cleveland.requests) == (0, [])
