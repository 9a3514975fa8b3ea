import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import make_work
from tests.site.pages import first_group, link_to, text_of, works_on
from vitrine.collection.models import Work
from vitrine.modeling.models import Group
from vitrine.search import browsing
from vitrine.site import pages

pytestmark = pytest.mark.usefixtures("trained")


def test_highlights_lead_the_home_page_and_groups_follow_with_their_counts(client):
    response = client.get("/")
    assert works_on(response) == ["1975/1 a", "hostile"]
    assert "68 works" in text_of(response)
    for branch in browsing.current().root.children:
        assert f"{branch.label} {branch.count} works" in text_of(response).partition("Highlights")[2]


@pytest.mark.parametrize("most_shelves", [0, 99])
def test_the_home_page_leads_to_two_levels_of_groups_in_either_layout(client, monkeypatch, most_shelves):
    monkeypatch.setattr("vitrine.site.views.browse.MAX_SHELVES", most_shelves)
    page = client.get("/").text
    tops = browsing.current().root.children
    assert any(top.children for top in tops)
    for branch in [*tops, *(child for top in tops for child in top.children[:4])]:
        assert f'href="/groups/{branch.id}">{branch.label}' in page
    assert ("What the collection holds" in page) == (most_shelves == 0)


def test_highlights_that_do_not_fit_on_the_home_page_have_their_own(client):
    Work.objects.filter(identifier__startswith="ship").update(highlight=True)
    home = client.get("/")
    assert len(works_on(home)) == 8
    assert len(works_on(client.get(link_to(home, "All highlights")))) == 18


def test_the_top_groups_pages_list_every_work_once(client):
    listed = [name for top in browsing.current().root.children for name in works_on(client.get(f"/groups/{top.id}"))]
    assert sorted(listed) == sorted(Work.objects.values_list("identifier", flat=True))


def test_a_long_list_is_paged_and_a_page_past_the_end_shows_the_last(client):
    Work.objects.update(highlight=True)
    first = client.get("/highlights")
    second = client.get(link_to(first, "Next page"))
    assert len(works_on(first)) == pages.WORKS_PER_PAGE
    assert len({*works_on(first), *works_on(second)}) == 68
    assert works_on(client.get("/highlights?page=99")) == works_on(second)


def test_a_group_shows_its_curators_name_and_description(client):
    group = Group.objects.get(pk=first_group().id)
    group.name, group.description = "Stable mates", "Chosen for their manes."
    group.save()
    assert "Stable mates" in text_of(client.get("/"))
    assert "Chosen for their manes." in text_of(client.get(f"/groups/{group.pk}"))


def test_a_dissolved_groups_address_leads_to_its_successor(client):
    old = Group.objects.create(successor_id=first_group().id)
    assert client.get(f"/groups/{old.pk}").url == f"/groups/{first_group().id}"
    assert client.get(f"/groups/{old.pk + 1}").status_code == 404


def test_an_artists_page_lists_their_works_by_date(client):
    index = client.get("/artists?letter=h")
    assert "Red Kiln" not in text_of(index)
    assert works_on(client.get(link_to(index, "Harbour Workshop 16"))) == [f"ship-{n}" for n in range(1, 64, 4)]


def test_an_artist_is_found_by_parts_of_the_name_in_any_order(client):
    make_work(artists=["Georgia O’Keeffe", "Karl Körner"])
    assert link_to(client.get("/artists?name=korner+karl"), "Karl Körner 1") == "/artists/karl-korner"
    found = text_of(client.get("/artists?name=o'keef"))
    assert "O’Keeffe" in found and "Körner" not in found


def test_an_artist_with_no_public_work_has_no_page_and_no_entry(client):
    Work.objects.filter(identifier__startswith="ship").update(published=False)
    assert client.get("/artists/harbour-workshop").status_code == 404
    assert "Harbour" not in client.get("/artists").text
    assert "harbour" not in client.get("/sitemap-artists.xml").text


def test_the_sitemap_names_every_public_work_across_its_pages(client, monkeypatch):
    monkeypatch.setattr("vitrine.site.views.crawling.Section.limit", 30)
    Work.objects.filter(identifier="horse-0").update(published=False)

    def addresses(url):
        return re.findall(r"<loc>(.*?)</loc>", client.get(url).text)

    index = client.get("/robots.txt").text.rpartition("Sitemap: ")[2].strip()
    found = {address for part in addresses(index) for address in addresses(part)}
    assert sum("/works/" in address for address in found) == 67
    assert "http://testserver/works/horse-0" not in found
    assert {f"http://testserver/groups/{first_group().id}", "http://testserver/artists/red-kiln"} <= found


def test_the_number_of_queries_does_not_grow_with_the_works_shown(client):
    def queries(url):
        client.get(url)
        with CaptureQueriesContext(connection) as made:
            assert client.get(url).status_code == 200
        return len(made)

    urls = ["/", "/highlights", "/artists", "/artists/red-kiln", "/works/vase-2", "/overview"]
    before = list(map(queries, urls))
    for number in range(12):
        make_work(artists=["Red Kiln", f"Apprentice {number}"], highlight=True)
    assert list(map(queries, urls)) == before
    assert max(*before, queries(f"/groups/{first_group().id}")) <= 7
