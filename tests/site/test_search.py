import re
from html import unescape
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests.factories import picture_bytes, themed
from tests.site.pages import link_to, text_of, works_on
from tests.training import train
from vitrine.collection.models import Work

pytestmark = pytest.mark.usefixtures("trained")


def themes(response, count=8):
    return {name.split("-")[0] for name in works_on(response)[:count]}


def test_a_chips_links_remove_negate_and_weight_only_that_chip(client):
    response = client.get("/search?q=ship&colour=2b4f96&medium=Steel")
    assert link_to(response, "Remove ship") == "/search?colour=2b4f96&medium=Steel"
    assert link_to(response, "Remove Blue") == "/search?q=ship&medium=Steel"
    assert link_to(response, "Find works without this") == "/search?q=-ship&colour=2b4f96&medium=Steel"
    assert link_to(response, "Matters more") == "/search?q=ship%5E2&colour=2b4f96&medium=Steel"


def test_a_filter_gives_as_many_works_as_it_says_and_can_be_removed(client):
    narrowed = client.get(link_to(client.get("/search"), "Red Kiln 16"))
    assert sorted(works_on(narrowed)) == sorted(f"vase-{number}" for number in range(2, 64, 4))
    assert "68 works" in text_of(client.get(link_to(narrowed, "Remove the filter Red Kiln")))


def test_paging_reaches_every_result_and_keeps_the_query(client):
    response = client.get("/search?year_from=1600")
    found = works_on(response)
    while 'rel="next"' in response.text:
        response = client.get(link_to(response, "Next page"))
        found += works_on(response)
    assert len(found) == len(set(found)) == 64
    assert works_on(client.get("/search?year_from=1600&page=300")) == works_on(response)


def test_a_work_leads_back_to_the_page_of_results_that_it_was_on(client):
    second = client.get("/search?year_from=1600&page=2")
    work = client.get(unescape(re.search(r'class="cover-link" href="([^"]*)"', second.text)[1]))
    assert works_on(client.get(link_to(work, "Back to the results"))) == works_on(second)


def test_outlines_wait_for_the_pointer_unless_a_part_of_a_picture_was_searched_for(client):
    assert "quietly" in client.get("/search?q=ship").text
    assert "quietly" not in client.get("/search?q=ship&region=1@work:ship-1").text


def test_reasons_keep_the_catalogue_apart_from_inference(client):
    assert "In the catalogue “ship” is in the" in text_of(client.get("/search?q=ship"))
    by_colour = text_of(client.get("/search?colour=285abe"))
    assert "Inferred Its picture has your colour" in by_colour
    assert "In the catalogue" not in by_colour


def test_no_results_offers_a_filter_to_drop(client):
    response = client.get('/search?q="old ship"&medium=Steel')
    assert "Nothing found" in text_of(response)
    assert len(works_on(client.get(link_to(response, "Without “Steel”: 6 works")))) == 6


def test_a_typo_is_offered_its_spelling(client):
    assert themes(client.get(link_to(client.get("/search?q=helmte"), "helmet"))) == {"helmet"}


def test_a_shared_query_finds_the_same_after_a_retraining(client):
    url = "/search?q=ship&region=1@work:ship-1"
    assert themes(client.get(url)) == {"ship"}
    train(seed=7)
    assert themes(client.get(url)) == {"ship"}


def test_an_upload_joins_the_query_but_never_the_collection(client):
    file = SimpleUploadedFile("mine.png", themed(401)[1])
    response = client.post("/describe?q=old", {"picture": file, "search": ""}, follow=True)
    assert response.redirect_chain[0][0].startswith("/search?q=old&picture=upload:")
    assert themes(response, 3) == {"ship"}
    assert Work.objects.count() == 68


def test_a_chip_shows_a_small_copy_of_an_upload(client):
    file = SimpleUploadedFile("mine.png", picture_bytes(size=(1000, 500)))
    response = client.post("/describe", {"picture": file, "search": ""}, follow=True)
    copy = client.get(re.search(r'<image href="([^"]*)"', response.text)[1])
    assert Image.open(BytesIO(copy.content)).size == (400, 200)


def test_an_expired_upload_is_explained(client):
    assert "Expired picture" in text_of(client.get("/search?q=ship&picture=upload:gone"))
    assert "has expired" in text_of(client.get("/describe/gone"))


@pytest.mark.parametrize("files", [{}, {"picture": b""}, {"picture": b"not a picture"}])
def test_a_bad_upload_gets_the_form_again_with_the_reason(client, files):
    response = client.post("/describe", {name: SimpleUploadedFile("a.png", data) for name, data in files.items()})
    assert response.status_code == 400
    assert 'class="message error"' in response.text


def test_a_passage_gets_an_address_if_it_fits_in_one(client):
    assert client.post("/illustrate", {"passage": "A ship."}).url == "/illustrate?passage=A+ship."
    long = client.post("/illustrate", {"passage": "A ship at sea, — " * 250})
    assert themes(long, 1) == {"ship"}


def test_a_passage_past_the_limit_is_refused_and_kept(client):
    response = client.post("/illustrate", {"passage": "horse " * 50_000})
    assert response.status_code == 400
    assert response.text.count("horse ") >= 49_999


def test_years_in_the_wrong_order_are_refused_and_the_rest_of_the_search_is_kept(client):
    response = client.get("/search?q=ship&year_from=1900&year_to=1800")
    assert "The first year is later" in text_of(response)
    assert link_to(response, "Search any date") == "/search?q=ship"


def test_a_query_past_a_limit_is_refused_with_the_limit(client):
    response = client.get("/search", {"q": "a" * 1500})
    assert response.status_code == 400
    assert "at most 1000 characters" in text_of(response)
