"""What holds for every page, whatever is asked of it."""

import re

import pytest
from django.utils import translation
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.site.pages import HOSTILE, first_group, text_of
from vitrine.collection.models import Work
from vitrine.modeling.models import Group
from vitrine.search import browsing
from vitrine.search.query import FACETS

pytestmark = pytest.mark.usefixtures("trained")

PATHS = [
    *("/", "/highlights", "/overview", "/artists", "/artists/red-kiln", "/illustrate", "/describe"),
    *("/works/ship-1", "/details/ship-1", "/similar/ship-1", "/outlines/0/ship-1", "/sitemap-works.xml"),
    *("/search", "/search/chips", "/search/suggestions"),
]
NAMES = [
    *("q", "region", "box", "picture", "colour", "year_from", "year_to", "group", "method", "page", "p"),
    *("view", "by", "image", "letter", "passage", *FACETS),
]
AWKWARD = [
    *("", "\x00", "-1", "0", "9" * 30, "999999999", "²", "ship", "groups", "999@work:ship-1", "0@work:unpictured"),
    *("work:nowhere", "upload:\x00", "0@upload:x", "0,0,0.0001,0.0001@work:ship-1", "-0.1*ffffff@1,1,1", "(-)^9"),
]


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    st.sampled_from([*PATHS, *["/search"] * 8]),
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(AWKWARD) | st.text(max_size=8), max_size=3),
)
@example("/search", {"region": "999@work:ship-1"})
@example("/search", {"group": "999999999", "view": "groups"})
@example("/search/suggestions", {"q": "\x00"})
@example("/illustrate", {"passage": "\x00ship"})
@example("/works/ship-1", {"region": "0@work:unpictured", "image": "\x00"})
def test_mangled_parameters_never_give_a_server_error(client, path, params):
    assert client.get(path, params).status_code in (200, 400, 404)


@pytest.mark.parametrize("prefix", ["works", "groups", "overview", "artists", "describe", "outlines/0", "similar"])
def test_mangled_paths_get_the_page_for_not_found(client, prefix):
    for rest in ("%00", "9" * 40, "%ff%fe", "a%0Ab"):
        assert client.get(f"/{prefix}/{rest}").status_code == 404


def test_no_page_may_be_kept_by_a_shared_cache_or_sets_a_cookie(client):
    for path in [*PATHS, "/sitemap.xml", f"/groups/{first_group().id}"]:
        response = client.get(path)
        assert (response.status_code, response["Cache-Control"]) == (200, "private, no-cache"), path
        assert not response.cookies


def sample_pages(client):
    """The text of a page of each kind, with what its attributes say to a screen reader."""
    paths = ["/", "/highlights", "/overview", "/artists", "/artists/red-kiln", "/describe", "/no", "/works/cautioned"]
    paths += [f"/groups/{first_group().id}", "/similar/ship-1?q=-old", "/illustrate?passage=ship"]
    paths += ["/search?q=ship&colour=285abe&region=0@work:ship-1&year_from=1700", "/search?q=ship&medium=Steel"]
    for path in paths:
        response = client.get(path)
        spoken = re.findall(r'(?:aria-label|placeholder|title|alt)="([^"&]*)"', response.text)
        yield path, " ".join([text_of(response), *spoken])


def test_every_word_on_a_page_is_translated_or_comes_from_the_collection(client, monkeypatch):
    for name in ("gettext", "ngettext"):
        blank = lambda message, *_plural: " ".join(re.findall(r"%(?:\(\w+\))?[sd]", message)) or "§"  # noqa: E731
        monkeypatch.setattr(translation._trans, name, blank)
    labels = [branch.label for branch in browsing.current().branches()]
    own = set(re.findall(r"[a-z]{3,}", f"Vitrine {labels} {list(Work.objects.values_list())}".lower()))
    with translation.override("eo"):
        for path, text in sample_pages(client):
            assert set(re.findall(r"[a-z]{3,}", text.lower())) - own == set(), path


def test_no_page_speaks_of_the_model(client):
    jargon = r"(?i)\b(model|cluster|node|leaf|encoder|embedding|vector|posterior|probabilit|segment|train|query)"
    for path, text in sample_pages(client):
        assert re.findall(jargon, text) == [], path


def test_markup_in_a_record_a_group_or_a_query_stays_text(client):
    group = Group.objects.get(pk=first_group().id)
    group.name = group.description = HOSTILE
    group.save()
    requests = [
        *((path, {}) for path in ("/", "/highlights", "/overview", "/artists", f"/groups/{group.pk}")),
        *((f"/{prefix}/hostile", {}) for prefix in ("works", "details", "similar")),
        ("/search", {"q": "alert", "medium": HOSTILE, "picture": "work:hostile"}),
        ("/search", {"colour": HOSTILE}),
        ("/search/chips", {"picture": "work:hostile"}),
        ("/search/suggestions", {"q": "script"}),
        ("/illustrate", {"passage": HOSTILE}),
    ]
    for path, params in requests:
        response = client.get(path, params)
        assert HOSTILE in text_of(response), path
        assert "<script>" not in response.text and '"boo"' not in response.text.replace('\\"boo\\"', ""), path
