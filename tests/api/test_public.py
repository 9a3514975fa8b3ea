import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.factories import make_work, themed

pytestmark = pytest.mark.django_db


def themes(hits):
    return {hit["id"].split("-")[0] for hit in hits}


def printed(*arguments):
    stream = io.StringIO()
    call_command(*arguments, stdout=stream)
    return json.loads(stream.getvalue().splitlines()[-1])


def every_page(client, url):
    while url:
        page = client.get(url).json()
        assert "results" in page, (url, page)
        yield from page["results"]
        url = page["next"]


def ship_picture():
    return {"image": SimpleUploadedFile("ship.png", themed(101)[1])}


def test_a_work_has_the_public_exports_keys_and_a_thumbnail(client):
    make_work(identifier="a/b 1", extra={"valuation": "9000"})
    response = client.get("/api/works/a/b%201", headers={"Origin": "https://elsewhere.example"})
    assert printed("export_works", "--format", "jsonl").items() <= response.json().items()
    assert "9000" not in response.text
    assert client.get(response.json()["thumbnail"])["Content-Type"].startswith("image/")
    assert response["Access-Control-Allow-Origin"] == "*"


def test_search_gives_the_commands_results_with_reasons(client, works):
    found = client.get("/api/search?q=ship&limit=5").json()
    assert [{key: hit[key] for key in ("id", "title", "score")} for hit in found["results"]] == [
        {key: hit[key] for key in ("id", "title", "score")}
        for hit in printed("search", "ship", "--limit", "5", "--json")["results"]
    ]
    assert themes(found["results"]) == {"ship"}
    assert any(not reason["inferred"] for reason in found["results"][0]["reasons"])
    assert {"value": "Prints", "total": 6, "selected": False} in found["facets"]["classification"]


@pytest.mark.parametrize(
    ("query", "theme"),
    [
        ("region=0@work:ship-1", "ship"),
        ("box=0.2,0.2,0.8,0.8@work:vase-2", "vase"),
        ("picture=work:helmet-3", "helmet"),
        ("colour=468c3c", "horse"),
        ("q=old&classification=Arms", "helmet"),
    ],
)
def test_each_kind_of_query(client, works, query, theme):
    assert themes(client.get(f"/api/search?{query}&limit=2").json()["results"]) == {theme}


def test_an_upload_can_be_searched_with_and_annotated(client, works):
    token = client.post("/api/uploads", ship_picture()).json()["token"]
    assert themes(client.get(f"/api/search?picture=upload:{token}&limit=3").json()["results"]) == {"ship"}
    annotation = client.post("/api/annotate", ship_picture()).json()
    assert {tag["tag"] for tag in annotation["tags"][:2]} == {"Ships", "Sea"}
    assert themes(client.get(f"/api/groups/{annotation['group']}/works").json()["results"]) == {"ship"}
    assert len(annotation["regions"]) >= 2


def test_similar_works_suggestions_and_illustrations(client, works):
    assert themes(client.get("/api/similar/vase-2?by=look&limit=3").json()["results"]) == {"vase"}
    assert client.get("/api/suggest?q=helm").json()["results"][0]["text"].lower().startswith("helmet")
    body = {"passage": "The horses ran.\n\nA ship sailed.", "per_paragraph": 2}
    paragraphs = client.post("/api/illustrate", body, "application/json").json()["paragraphs"]
    assert [themes(paragraph["results"]) for paragraph in paragraphs] == [{"horse"}, {"ship"}]


def test_paging_reaches_everything_once(client, works):
    everything = sorted(work.identifier for work in works)
    root = client.get("/api/tree").json()["nodes"][0]
    assert (root["parent"], root["count"]) == (None, 24)
    assert client.get(f"/api/groups/{root['id']}").json()["children"] == root["children"]
    assert sorted(work["id"] for work in every_page(client, "/api/works?limit=8")) == everything
    assert sorted(work["id"] for work in every_page(client, f"/api/groups/{root['id']}/works?limit=7")) == everything
    ships = [hit["id"] for hit in every_page(client, "/api/search?classification=Prints&limit=4")]
    assert sorted(ships) == [identifier for identifier in everything if identifier.startswith("ship")]


@pytest.mark.parametrize(
    ("url", "status", "words"),
    [
        ("/api/works/nobody", 404, "no such work"),
        ("/api/works/a%00b", 404, "no such work"),
        ("/api/groups/999999", 404, "group"),
        ("/api/search?limit=9999", 400, "limit"),
        ("/api/search?colour=blue", 400, "not a valid colour"),
        ("/api/search?q=" + "a" * 5000, 400, "at most"),
    ],
)
def test_an_error_names_its_cause(client, url, status, words):
    response = client.get(url)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_a_file_that_is_no_picture_is_refused(client):
    assert client.post("/api/annotate", {"image": SimpleUploadedFile("a.png", b"text")}).status_code == 400


def test_the_documentation_loads_nothing_from_elsewhere(client):
    page = client.get("/api/docs").text
    assert "/static/ninja/swagger-ui-bundle.js" in page
    assert "//" not in page
