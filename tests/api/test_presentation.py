import pytest

from tests.factories import make_work, picture_bytes
from vitrine.api.presentation import collections
from vitrine.collection.models import Work

pytestmark = pytest.mark.django_db


def manifests_below(client, url):
    for item in client.get(url).json()["items"]:
        yield from [item["id"]] if item["type"] == "Manifest" else manifests_below(client, item["id"])


@pytest.mark.parametrize("works_per_part", [500, 2])
def test_the_top_collection_leads_to_every_work_once(client, works, monkeypatch, works_per_part):
    monkeypatch.setattr(collections, "WORKS_PER_PART", works_per_part)
    wanted = [f"http://testserver/iiif/manifests/{work.identifier}" for work in works]
    assert sorted(manifests_below(client, "/iiif/collections/")) == sorted(wanted)


def test_a_manifest_paints_its_image_and_annotates_its_regions(client, works):
    manifest = client.get("/iiif/manifests/vase-2").json()
    assert manifest["label"] == {"none": ["Large vase"]}
    assert {"label": {"en": ["Medium"]}, "value": {"none": ["Terracotta"]}} in manifest["metadata"]
    (canvas,) = manifest["items"]
    body = canvas["items"][0]["items"][0]["body"]
    assert (canvas["width"], canvas["height"]) == (body["width"], body["height"]) == (96, 72)
    assert client.get(body["id"])["Content-Type"] == "image/jpeg"
    assert client.get(body["service"][0]["id"] + "/info.json").json()["width"] == 96
    targets = [annotation["target"] for annotation in canvas["annotations"][0]["items"]]
    assert len(targets) >= 2
    assert f"{canvas['id']}#xywh=0,0,96,72" in targets


def test_each_image_is_a_canvas_and_an_odd_identifier_is_its_own_address(client):
    make_work([picture_bytes(seed=1), picture_bytes(seed=2)], identifier="1975/3 a?#")
    manifest = client.get("/iiif/manifests/1975/3%20a%3F%23").json()
    assert len({canvas["id"] for canvas in manifest["items"]}) == 2
    assert client.get(manifest["id"]).json() == manifest


def test_a_withheld_image_leaves_an_empty_canvas(client):
    work = make_work(image_withheld=True)
    response = client.get(f"/iiif/manifests/{work.identifier}")
    assert [canvas["items"] for canvas in response.json()["items"]] == [[]]
    assert work.cover_id[:16] not in response.text


def test_text_that_looks_like_html_stays_text(client):
    work = make_work(None, description="<img src=x>")
    assert client.get(f"/iiif/manifests/{work.identifier}").json()["summary"] == {
        "none": ["<span>&lt;img src=x&gt;</span>"]
    }


def test_ids_use_the_public_address(client, settings):
    settings.VITRINE_URL = "https://art.example.org"
    make_work(None)
    identifier = Work.objects.last().identifier
    assert client.get(f"/iiif/manifests/{identifier}").json()["id"].startswith("https://art.example.org/iiif/")
