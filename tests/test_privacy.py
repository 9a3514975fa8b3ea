"""Walks every URL pattern as an outsider, so that a new view is checked without anyone remembering to."""

import itertools
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from tests.factories import make_collection, make_work, themed
from tests.training import train
from vitrine.collection import editing, exporting
from vitrine.collection.images import URL_DIGITS
from vitrine.collection.models import Work
from vitrine.modeling.models import Group

pytestmark = pytest.mark.django_db

# Only the helmets' records have these words, and no request below does.
SECRET = r"helmet|\bvisor|armor|steel|\barms\b"
PRIVATE_COLUMN = {"Valuation": "priceless"}


def patterns(resolver=None, prefix=""):
    """Each pattern as a %-template and the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        regex = prefix + entry.pattern.regex.pattern.removeprefix("^")
        if isinstance(entry, URLResolver):
            yield from patterns(entry, regex)
        else:
            yield from normalize(regex)


def requests(secret, public, token):
    """(pattern, method, path, data). A parameter that isn't listed here is given the keys of the works."""
    groups = list(Group.objects.values_list("pk", flat=True))
    identifiers = [secret.identifier, public.identifier]
    values = {
        "identifier": identifiers,
        "id": identifiers + groups,
        "group_id": groups,
        "name": [secret.cover_id[:URL_DIGITS]],
        "slug": [secret.makers.get().slug],
        "section": ["works", "groups", "artists", "pages"],
        "token": [token],
        "number": [0],
        "part": [1],
        "region": ["full", "pct:10,10,50,50"],
        "size": [200, "max"],
        "rotation": [0],
        "file": ["default.jpg"],
    }
    queries = [
        *({"q": text} for text in ("hel", "helmt", "master", "old", "headdress", "-ship")),
        {"q": "old", "view": "groups"},
        {"q": "old", "method": "tree"},
        {"year_from": 1900},
        {"colour": "19191e"},
        {"region": f"0@work:{secret.identifier}"},
        {"box": f"0.2,0.2,0.8,0.8@work:{secret.identifier}"},
        {"picture": f"work:{secret.identifier}"},
        {"picture": f"upload:{token}"},
    ]
    for template, names in patterns():
        for arguments in itertools.product(*(values.get(name, [secret.pk]) for name in names)):
            path = "/" + template % dict(zip(names, arguments, strict=True))
            yield template, "get", path, {}
            if not names and not path.startswith("/desk/"):
                yield from ((template, "get", path, query) for query in queries)
                yield template, "post", path, {"passage": "An old headdress.", "image": upload(), "picture": upload()}
                yield template, "json", path, {"passage": "An old headdress."}


def upload():
    return SimpleUploadedFile("picture.png", themed(3)[1])


def leaks(client, helmets, walk):
    """For each pattern that shows something of the helmets, an example."""
    telling = [SECRET, *PRIVATE_COLUMN.values(), *(work.cover_id[:URL_DIGITS] for work in helmets)]
    telling += [rf"{work.identifier}\b" for work in helmets[1:]]
    found = {}
    for template, method, path, data in walk:
        if method == "json":
            response = client.post(path, data, content_type="application/json")
        else:
            response = getattr(client, method)(path, data)
        assert response.status_code < 500, (path, data)
        body = response.getvalue().decode(errors="replace").replace(path, "")
        is_picture = response["Content-Type"].startswith("image/") and helmets[0].cover_id[:URL_DIGITS] in path
        if match := is_picture or re.search("|".join(telling), body, re.IGNORECASE):
            found[template] = (path, data, match)
            # What is public now may not be in a minute.
            assert re.search("private|no-store", response.get("Cache-Control", "")), path
    return found


def test_unpublished_works_are_nowhere_from_that_moment_on(client):
    works = make_collection(24)
    helmets = works[3::4]
    for number, work in enumerate(helmets):
        editing.edit(work, identifier=f"lot-{number}", highlight=True)
    editing.edit(works[0], extra=PRIVATE_COLUMN)
    make_work(title="Old helmet", published=False)
    train()
    token = client.post("/api/uploads", {"image": upload()}).json()["token"]

    shown = leaks(client, helmets, requests(helmets[0], works[0], token))
    assert {"", "search", "api/search", "api/suggest", "api/tree", "api/annotate"} < shown.keys()
    assert sum("%(name)s" in template for template in shown) >= 3
    assert not [template for template in shown if template.startswith(("desk/", "api/staff/"))]

    for work in helmets:
        editing.edit(work, published=False)
    assert leaks(client, helmets, requests(helmets[0], works[0], token)) == {}

    assert client.get("/api/tree").json()["nodes"][0]["count"] == 18
    found = client.get("/api/search", {"year_from": 0}).json()
    assert found["total"] == sum(value["total"] for value in found["facets"]["medium"]) == 18
    exported = "".join(exporting.jsonl_lines(Work.objects.all(), staff=False))
    assert len(exported.splitlines()) == 18
    assert not re.search(f"{SECRET}|priceless", exported, re.IGNORECASE)


def test_a_column_that_is_made_private_again_is_nowhere_without_retraining(client):
    helmets = make_collection(24)[3::4]
    for work in helmets:
        editing.edit(work, extra=PRIVATE_COLUMN)
    editing.set_column_public("Valuation", True)
    train()

    def shown():
        paths = [f"/{start}/{helmets[0].identifier}" for start in ("works", "api/works", "api/regions", "api/similar")]
        paths += ["/api/tree", "/api/suggest?q=pricel", "/api/search?q=pricless", "/api/search?q=helmet"]
        replies = {path: client.get(path) for path in paths}
        replies["annotate"] = client.post("/api/annotate", {"image": upload()})
        assert {reply.status_code for reply in replies.values()} == {200}
        return {path for path, reply in replies.items() if b"priceless" in reply.content.lower()}

    assert shown()
    editing.set_column_public("Valuation", False)
    assert shown() == set()
    found = client.get("/api/search?q=priceless").json()
    assert found["total"] == 0
