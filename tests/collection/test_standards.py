"""LIDO, Linked Art and IIIF."""

import json

import pytest

from tests.factories import picture_bytes
from vitrine.collection import exporting
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.models import Work


def nested(path, content):
    names = [path] if "xmlns" in path else path.split("/")
    closing = (f"</{name.split()[0]}>" for name in reversed(names))
    return "".join(f"<{name}>" for name in names) + content + "".join(closing)


def actor(name, role):
    name = nested("actor/nameActorSet/appellationValue", name)
    return nested("eventActor/actorInRole", name + nested("roleActor/term", role))


def event(kind, content):
    return nested("eventSet/event", nested("eventType/term", kind) + content)


def lido(number):
    titles = nested("appellationValue xml:lang='de'", "Krug") + nested("appellationValue xml:lang='en'", "Jug")
    years = nested("date", nested("earliestDate", "-0600") + nested("latestDate", "-0550"))
    making = actor("Red Kiln", "potter") + actor("A Neighbour", "sitter") + nested("eventDate", years)
    events = event("Acquisition", actor("A Dealer", "") + nested("eventDate/displayDate", "1920"))
    links = "".join(
        nested(f"resourceRepresentation type='{size}'/linkResource", f"https://museum.example/{size}.jpg")
        for size in ("thumb", "master", "large")
    )
    return nested(
        "lido xmlns='http://www.lido-schema.org'",
        nested("lidoRecID", f"pots/{number}")
        + nested(
            "descriptiveMetadata",
            nested("objectIdentificationWrap/titleWrap/titleSet", titles)
            + nested("eventWrap", events + event("Herstellung", making))
            + nested("objectRelationWrap/subjectWrap/subjectSet/subject/subjectConcept/term", "Horses"),
        )
        + nested(
            "administrativeMetadata",
            nested("rightsWorkWrap/rightsWorkSet/rightsType/term", "In copyright")
            + nested("resourceWrap/resourceSet", links),
        ),
    )


def oai(content):
    return nested("OAI-PMH xmlns='http://www.openarchives.org/OAI/2.0/'", content).encode()


def test_lido_gives_the_making_and_not_the_later_events(load, stored):
    load(nested("lidoWrap", lido(1) + lido(2)).encode(), "works.xml", images=False)
    assert stored("identifier") == ["pots-1", "pots-2"]
    assert stored("title", "artists", "year_from", "year_to", "tags", "image_sources", "in_copyright")[0] == (
        *("Jug", ["Red Kiln"], -600, -550, ["Horses"], ["https://museum.example/large.jpg"], True),
    )


def test_an_oai_pmh_harvest_is_followed_to_its_end_and_its_errors_are_shown(load, stored, server):
    first = nested("record/metadata", lido(1)) + nested("resumptionToken", "a b")
    server.routes["/oai?verb=ListRecords&metadataPrefix=lido"] = oai(nested("ListRecords", first))
    server.routes["/oai?verb=ListRecords&resumptionToken=a+b"] = oai(nested("ListRecords/record/metadata", lido(2)))
    server.routes["/oai"] = oai("<error code='badVerb'>Which verb?</error>")
    load(f"{server.url}/oai?verb=ListRecords&metadataPrefix=lido", images=False)
    assert stored("identifier") == ["pots-1", "pots-2"]
    with pytest.raises(SourceError, match="badVerb Which verb"):
        load(f"{server.url}/oai")


def part(kind, content, concept):
    return {"type": kind, "content": content, "classified_as": [{"id": f"http://vocab.getty.edu/aat/{concept}"}]}


JUG = {
    "@context": "https://linked.art/ns/v1/linked-art.json",
    "id": "https://museum.example/object/1",
    "type": "HumanMadeObject",
    "identified_by": [part("Name", "Pot", 1), part("Name", "Jug", 300404670), part("Identifier", "A.1", 300312355)],
    "referred_to_by": [part("LinguisticObject", "Clay", 300435429), part("LinguisticObject", "From a Neighbour", 2)],
    "current_owner": [{"type": "Person", "_label": "A Neighbour"}],
    "produced_by": {
        "part": [{"carried_out_by": [{"type": "Group", "_label": "Red Kiln"}]}],
        "timespan": {"begin_of_the_begin": "1830-01-01T00:00:00Z", "end_of_the_end": "1840-01-01T00:00:00Z"},
    },
    "representation": [{"digitally_shown_by": [{"access_point": [{"id": "https://museum.example/jug.jpg"}]}]}],
}


def test_linked_art_is_read_by_its_concepts_and_an_owner_stays_private(load, stored):
    person = {"@context": JUG["@context"], "id": "https://museum.example/person/1", "type": "Person"}
    load(json.dumps([JUG, person]).encode(), "works.json", images=False)
    assert stored("accession_number", "title", "artists", "year_from", "year_to", "medium", "image_sources") == [
        ("A.1", "Jug", ["Red Kiln"], 1830, 1839, "Clay", ["https://museum.example/jug.jpg"])
    ]
    assert "Neighbour" not in str(exporting.public_record(Work.objects.get()))


def test_a_linked_art_search_is_followed_to_its_objects(load, stored, server):
    found = [{"id": f"{server.url}/{name}", "type": "HumanMadeObject"} for name in ("jug", "gone")]
    server.routes |= {"/search": {"type": "OrderedCollectionPage", "orderedItems": found}, "/jug": JUG}
    assert "404" in load(f"{server.url}/search", images=False)["rejected"][0]["reason"]
    assert stored("title") == ["Jug"]


def manifest_3(url):
    service = [{"id": f"{url}/service", "profile": "level1"}]
    bodies = [
        {"type": "Image", "id": f"{url}/huge.jpg", "width": 8000, "height": 4000, "service": service},
        {"type": "Sound", "id": f"{url}/talk"},
    ]
    return {
        "id": f"{url}/3",
        "type": "Manifest",
        "label": {"fr": ["Cruche"], "en": ["Jug"]},
        "summary": {"none": ["<p>A <b>fine</b> one</p>"]},
        "metadata": [{"label": {"en": ["Date"]}, "value": {"none": ["1830s"]}}],
        "rights": "http://rightsstatements.org/vocab/InC/1.0/",
        "items": [*({"items": [{"items": [{"body": body}]}]} for body in bodies), {"type": "Canvas"}],
    }


def manifest_2(url):
    canvas = {"images": [{"resource": {"@id": f"{url}/bowl.png", "@type": "dctypes:Image"}}]}
    return {
        "@id": f"{url}/2",
        "@type": "sc:Manifest",
        "label": [{"@value": "Schale", "@language": "de"}, {"@value": "Bowl", "@language": "en"}],
        "metadata": [{"label": "Creator", "value": "<a href='/kiln'>Red Kiln</a>"}],
        "sequences": [{"canvases": [canvas]}],
    }


def test_a_iiif_collection_brings_the_manifests_of_both_versions_and_their_images(load, stored, server):
    url = server.url
    members = [{"id": f"{url}/{name}", "type": "Manifest"} for name in ("3", "inner", "gone")]
    inner = {"@type": "sc:Collection", "manifests": [{"@id": f"{url}/2"}], "collections": [{"@id": f"{url}/top"}]}
    server.routes |= {
        "/top": {"@context": "http://iiif.io/api", "id": f"{url}/top", "type": "Collection", "items": members},
        "/inner": inner,
        "/3": manifest_3(url),
        "/2": manifest_2(url),
        "/service/full/2048,/0/default.jpg": picture_bytes(seed=1),
        "/bowl.png": picture_bytes(seed=2),
    }
    report = load(f"{url}/top")
    assert ([each["place"] for each in report["rejected"]], report["warning_count"]) == ([f"{url}/gone"], 0)
    assert stored("title", "artists", "year_to", "description", "in_copyright") == [
        ("Jug", [], 1839, "A fine one", True),
        ("Bowl", ["Red Kiln"], None, "", False),
    ]
    assert [work.images.count() for work in Work.objects.all()] == [1, 1]
