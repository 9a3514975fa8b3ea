import json
import re

import pytest

from tests.factories import make_work
from tests.site.pages import link_to, text_of, works_on
from vitrine.collection.images import image_url
from vitrine.collection.models import Work
from vitrine.search import browsing
from vitrine.site import cards

pytestmark = pytest.mark.usefixtures("trained")

VASE = "/works/1975/1%20a"


def pictures_of(identifier):
    return image_url(Work.objects.get(identifier=identifier)).rpartition("/")[0]


def test_the_label_has_rights_and_credit_but_no_private_column(client):
    Work.objects.filter(identifier="1975/1 a").update(extra={"Valuation": "90,000"})
    response = client.get(VASE)
    for line in ("Thrown on a wheel.", "Dimensions 30 × 20 cm", "Credit line Gift of the potter", "Rights CC0"):
        assert line in text_of(response)
    assert "90,000" not in response.text


def test_a_work_links_to_its_artist_its_group_and_works_in_its_medium(client):
    response = client.get("/works/ship-1")
    branch = browsing.current().place_of(Work.objects.get(identifier="ship-1").pk)
    assert link_to(response, "Harbour Workshop") == "/artists/harbour-workshop"
    assert f'href="/groups/{branch.id}"' in response.text
    assert len(works_on(client.get(link_to(response, "Woodblock print")))) == 16


def test_each_image_can_be_shown_but_details_come_only_from_the_first(client):
    work = Work.objects.get(identifier="1975/1 a")
    back = image_url(work, work.images.all()[1].image, 420)
    first, second = client.get(VASE), client.get(VASE + "?image=2")
    assert (back in first.text, back in second.text) == (False, True)
    assert ("Search by a detail" in first.text, "Search by a detail" in second.text) == (True, False)


@pytest.mark.parametrize("by", ["both", "look", "subject"])
def test_similar_works_come_as_a_fragment_or_in_the_whole_page(client, by):
    fragment = client.get(f"/similar/ship-1?by={by}", headers={"HX-Request": "true"})
    whole = client.get(f"/similar/ship-1?by={by}")
    assert "<html" not in fragment.text
    assert works_on(fragment) == works_on(whole)
    assert [name.split("-")[0] for name in works_on(whole)[:6]] == ["ship"] * 6
    assert "ship-1" not in works_on(whole)


def test_an_advisory_stands_before_the_image_everywhere(client):
    picture = pictures_of("cautioned")
    veiled = client.get("/works/cautioned")
    assert "Shows an injured animal." in text_of(veiled)
    assert picture in client.get(link_to(veiled, "Show the image")).text
    assert "cautioned" in works_on(client.get("/search?q=wounded"))
    for url in ("/works/cautioned", "/search?q=wounded", "/search?region=0@work:cautioned", "/details/cautioned"):
        assert picture not in client.get(url).text, url


def test_an_unpublished_work_is_gone_at_once_even_from_a_query_that_names_it(client):
    picture = pictures_of("1975/1 a")
    Work.objects.filter(identifier="1975/1 a").update(published=False)
    for prefix in ("works", "details", "similar", "outlines/0"):
        assert client.get(f"/{prefix}/1975/1%20a").status_code == 404
    for url in ("/", "/search?picture=work:1975/1+a", "/works/vase-2?region=0@work:1975/1+a", "/similar/vase-2"):
        page = client.get(url).text
        assert "two sides" not in page and picture not in page, url


def test_a_withheld_image_leaves_the_label(client):
    picture = pictures_of("ship-1")
    Work.objects.filter(identifier="ship-1").update(image_withheld=True)
    assert "No image of this work" in text_of(client.get("/works/ship-1"))
    assert client.get("/outlines/0/ship-1").status_code == 404
    for url in ("/works/ship-1", "/artists/harbour-workshop", "/details/ship-1", "/search?picture=work:ship-1"):
        assert picture not in client.get(url).text, url


def test_other_sites_get_open_graph_and_schema_org_data(client):
    page = client.get("/works/ship-1?q=ship").text
    facts = json.loads(re.search(r'<script type="application/ld\+json">(.*?)</script>', page)[1])
    graph = dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page))
    assert (facts["@type"], facts["name"], facts["creator"][0]["name"]) == (
        "VisualArtwork",
        "Old ship",
        "Harbour Workshop",
    )
    assert graph["title"] == "Old ship"
    assert graph["url"] == facts["url"] == "http://testserver/works/ship-1"
    assert client.get(graph["image"])["Content-Type"].startswith("image/")


def test_alt_text_is_the_curators_or_else_made_from_the_catalogue():
    work = Work.objects.get(identifier="ship-1")
    assert cards.alt_text(work) == "Old ship. Woodblock print. Shows: Ships, Sea"
    work.alt_text = "A white sail on blue."
    assert cards.alt_text(work) == "A white sail on blue."


@pytest.mark.parametrize("identifier", ["a?b#c", "50%", "line\nbreak", "東京/1", "a//b", "http://example.org/id/1"])
def test_any_identifier_has_a_working_address(client, identifier):
    work = make_work(identifier=identifier, title="Oddly named")
    assert "Oddly named" in text_of(client.get(cards.work_url(work)))
