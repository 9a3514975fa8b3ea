import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.live_server_helper import LiveServer

from tests.browser import WIDTHS, assert_accessible
from tests.factories import make_collection, make_work, picture_bytes
from tests.site.pages import text_of, works_on

pytestmark = pytest.mark.django_db


def test_an_empty_site_says_so_and_every_page_in_its_menu_opens(client):
    assert "No works have been published" in text_of(client.get("/"))
    for path in ("/overview", "/artists", "/search?q=ship", "/illustrate?passage=ship", "/describe", "/sitemap.xml"):
        assert client.get(path, follow=True).status_code == 200, path


def test_works_can_be_seen_and_searched_before_there_is_a_model(client):
    make_collection(4)
    home = client.get("/")
    assert "still being arranged" in text_of(home)
    assert works_on(home) == ["horse-0", "ship-1", "vase-2", "helmet-3"]
    assert works_on(client.get("/search?q=ship")) == ["ship-1"]
    assert "Old ship" in text_of(client.get("/similar/ship-1"))
    assert client.get("/details/ship-1").status_code == 200
    described = client.post("/describe", {"picture": SimpleUploadedFile("a.png", picture_bytes())}, follow=True)
    assert "still being studied" in text_of(described)


def test_sample_works_are_called_a_sample(client):
    make_work(is_sample=True, source="Vitrine's drawn sample")
    assert "are a sample, shown until a collection is imported. Source: Vitrine's drawn" in text_of(client.get("/"))


@pytest.mark.django_db(transaction=True)
def test_the_empty_and_the_ungrouped_home_pages_are_accessible(visit):
    server = LiveServer("localhost")
    try:
        pages = [visit(server.url, width) for width in WIDTHS]
        for words in ("on its way", "still being arranged"):
            for page in pages:
                page.reload()
                assert words in page.inner_text("main")
                assert_accessible(page)
            make_work()
    finally:
        server.stop()


def test_a_failure_gets_a_designed_page_that_needs_no_database(client, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr("vitrine.search.browsing.current", lambda: 1 / 0)
    client.raise_request_exception = False
    with django_assert_num_queries(0):
        response = client.get("/")
    assert response.status_code == 500
    assert "Something went wrong" in text_of(response)
