"""JSON and XML records in the shapes that museums' systems give them, from files, folders and paged APIs."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.readers import json_records
from vitrine.collection.models import Work

JUG, BOWL = {"id": 1, "title": "Jug"}, {"id": 2, "title": "Bowl"}
LISTINGS = {
    "a list": [JUG, BOWL],
    "an envelope": {"info": {"total": 2}, "data": [JUG, BOWL]},
    "an envelope with a title": {"title": "Our works", "items": [JUG, BOWL]},
    "an envelope of any name": {"count": 2, "pots": [JUG, BOWL]},
    "search hits": {
        "hits": {"hits": [{"_id": each["id"], "_source": {"title": each["title"]}} for each in (JUG, BOWL)]}
    },
    "records by id": {"1": {"title": "Jug"}, "2": {"title": "Bowl"}},
    "wrapped records": [{"artwork": JUG}, {"artwork": BOWL}],
    "rows under a header": [["id", "title"], [1, "Jug"], [2, "Bowl"]],
    "columns and rows": {"columns": ["id", "title"], "data": [[1, "Jug"], [2, "Bowl"]]},
    "column by column": {"id": {"0": 1, "1": 2}, "title": {"0": "Jug", "1": "Bowl"}},
}


def as_json(value):
    return json.dumps(value, indent=1).encode()


@pytest.mark.parametrize("listing", LISTINGS.values(), ids=LISTINGS)
def test_the_records_are_found_however_they_are_listed(load, stored, listing):
    load(as_json(listing), "works.json")
    assert stored("identifier", "title") == [("1", "Jug"), ("2", "Bowl")]


def test_a_large_file_is_streamed_to_the_same_result(load, stored, monkeypatch):
    content = b'{"info": {},\n"data": [{"id": 1, "title": "Caf\xc3\xa9", "accession_number": 1990.10, "tags": ["a"]}]}'
    monkeypatch.setattr(json_records, "WHOLE_BYTES", 30)
    load(content, "works.json")
    assert stored("title", "accession_number", "tags") == [("Café", "1990.10", ["a"])]
    monkeypatch.undo()
    assert load(content, "works.json")["unchanged"] == 1


def test_a_broken_line_or_file_costs_only_itself(load, stored, tmp_path):
    report = load('{"id": 1, "title": "Jug"}\n{"id": 2, "title"\n\n7\n', "works.jsonl")
    assert [each["place"] for each in report["rejected"]] == ["line 2", "line 4"]
    (tmp_path / "more").mkdir()
    (tmp_path / "more/2.json").write_bytes(as_json(BOWL))
    (tmp_path / "more/3.json").write_text("{cut")
    assert [each["place"] for each in load(tmp_path / "more")["rejected"]] == ["3.json"]
    assert stored("title") == ["Jug", "Bowl"]


PICTURE = "https://museum.example/jug.jpg"
FREE_TEXT = {
    "name": [{"label": "Maker", "content": "Red Kiln"}, {"label": "Donor", "content": "A Neighbour"}],
    "date": [{"label": "Date", "content": "ca. 1830"}],
}
MEDIA = {"media": [{"type": "Images", "content": PICTURE, "usage": {"access": "CC0"}}]}
SHAPES = {
    "Rijksmuseum list": {
        "id": "1", "title": "Jug", "principalOrFirstMaker": "Red Kiln", "longTitle": "Jug, Red Kiln, ca. 1830",
        "webImage": {"guid": "g", "url": PICTURE},
    },
    "Rijksmuseum object": {
        "id": "1", "title": "Jug", "titles": ["Jug", "Kan"], "principalOrFirstMaker": "Red Kiln",
        "dating": {"presentingDate": "ca. 1830", "yearEarly": 1830, "period": 19}, "webImage": {"url": PICTURE},
    },
    "V&A": {
        "systemNumber": "1", "titles": [{"title": "Jug"}, {"title": "Pitcher"}], "image": PICTURE,
        "artistMakerPerson": [{"name": {"text": "Red Kiln"}, "association": {"text": "maker"}}],
        "productionDates": [{"date": {"text": "ca. 1830", "earliest": "1830-01-01"}}],
    },
    "Harvard": {
        "id": 1, "title": "Jug", "dated": "ca. 1830", "images": [{"baseimageurl": PICTURE}],
        "people": [{"name": "Red Kiln", "role": "Artist"}, {"name": "A Neighbour", "role": "Sitter"}],
    },
    "Cleveland": {
        "id": 1, "title": "Jug", "creation_date": "ca. 1830", "images": {"web": {"url": PICTURE, "width": "9"}},
        "creators": [{"description": "Red Kiln (Dutch, 1800–1870)"}, {"description": "Other", "use_in_caption": False}],
    },
    "Copenhagen": {
        "id": "1", "titles": [{"title": "Kande", "language": "dansk"}, {"title": "Jug", "language": "engelsk"}],
        "production": [{"creator": "Red Kiln"}], "production_date": [{"start": "1830-01-01", "period": "ca. 1830"}],
        "image_thumbnail": PICTURE,
    },
    "Smithsonian": {
        "id": "x", "type": "edanmdm", "title": "Jug",
        "content": {"descriptiveNonRepeating": {"record_ID": "1", "online_media": MEDIA}, "freetext": FREE_TEXT},
    },
    "Europeana": {
        "id": "1", "title": ["Jug", "Kan"], "dcCreator": ["Red Kiln"], "year": ["ca. 1830"], "edmIsShownBy": [PICTURE],
    },
    "eMuseum": {
        name: {"label": name.title(), "value": value}
        for name, value in
        {"id": "1", "title": "Jug", "people": "Red Kiln", "displayDate": "ca. 1830", "primaryMedia": PICTURE}.items()
    },
    "Omeka S": {
        "@id": "https://museum.example/api/items/1", "@type": "o:Item", "o:id": 1, "o:is_public": True,
        "dcterms:title": [{"@value": "Jug"}], "dcterms:date": [{"@value": "ca. 1830"}],
        "dcterms:creator": [{"@value": "Red Kiln", "is_public": True}, {"@value": "A Neighbour", "is_public": False}],
        "thumbnail_display_urls": {"large": PICTURE},
    },
    "Omeka Classic": {
        "id": 1, "image": PICTURE,
        "element_texts": [
            {"text": text, "element": {"id": 9, "name": name}}
            for name, text in {"Title": "Jug", "Creator": "Red Kiln", "Date": "ca. 1830"}.items()
        ],
    },
    "translated fields": {
        "id": 1, "title": {"nl": "Kan", "en": "Jug"}, "artist": {"de": ["Red Kiln"]}, "date": "ca. 1830",
        "img": PICTURE,
    },
    "Adlib XML": f"""<adlibXML><recordList><record priref="1" modification="2020"><Title><title>Jug</title></Title>
        <Production><creator>Red Kiln</creator><creator.role>maker</creator.role></Production>
        <object_number>A.1</object_number><dating>ca. 1830</dating>
        <Reproduction><reproduction.reference>{PICTURE}</reproduction.reference></Reproduction>
        </record></recordList></adlibXML>""",
    "plain XML": f"""<export><title>Our works</title><work id="1"><title>J<b>u</b>g</title><date>ca. 1830</date>
        <artists><artist role="maker"><name>Red Kiln</name></artist></artists><image src="{PICTURE}"/>
        <donor><name>A Neighbour</name></donor></work></export>""",
    "PastPerfect XML": f"""<VFPData><export><objectid>1</objectid><objname>Jug</objname><title>Jug</title>
        <creator>Red Kiln</creator><date>ca. 1830</date><imagefile>{PICTURE}</imagefile><source>A Neighbour</source>
        </export></VFPData>""",
    "MODS": f"""<mods><identifier>1</identifier><titleInfo><title>Jug</title></titleInfo><image>{PICTURE}</image>
        <name><namePart>Red Kiln</namePart><role><roleTerm>creator</roleTerm></role></name>
        <name><namePart>A Neighbour</namePart><role><roleTerm>Donor</roleTerm></role></name>
        <originInfo><dateCreated>ca. 1830</dateCreated></originInfo></mods>""",
    "Dublin Core XML": f"""<dc xmlns="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:d="urn:d">
        <d:identifier>{PICTURE}</d:identifier><d:identifier>1</d:identifier><d:title>Jug</d:title>
        <d:creator>Red Kiln</d:creator><d:date>ca. 1830</d:date></dc>""",
}  # fmt: skip


@pytest.mark.parametrize("record", SHAPES.values(), ids=SHAPES)
def test_one_work_reads_the_same_in_each_systems_shape(load, stored, record):
    load(record if isinstance(record, str) else as_json(record), "export", images=False)
    assert stored("identifier", "title", "artists", "date", "year_from", "image_sources", "published") == [
        ("1", "Jug", ["Red Kiln"], "ca. 1830", 1830, [PICTURE], True)
    ]
    assert "Neighbour" not in str(Work.objects.values("source", "description", "tags", "classification").get())
    assert stored("classification") == [""]


def test_a_tree_of_subjects_gives_its_leaves(load, stored):
    people = {"name": "people", "children": [{"name": "man, old"}, {"name": "woman"}]}
    load(as_json({**JUG, "subjects": {"name": "subject", "children": [people]}}), "work.json")
    assert stored("tags") == [["man, old", "woman"]]


def test_an_image_service_is_asked_for_no_more_than_the_access_copy(load, stored):
    record = {"systemNumber": "O1", "_images": {"_iiif_image_base_url": "https://museum.example/iiif/7/"}}
    load(as_json({"records": [record]}), "works.json", images=False)
    assert stored("image_sources") == [["https://museum.example/iiif/7/full/!2048,2048/0/default.jpg"]]


WORKS = [{"id": number, "title": f"Work {number}"} for number in range(5)]


def page_of(query, name, first=0, step=2):
    start = (int(query.get(name, first)) - first) * step
    return WORKS[start : start + 2], start // step + first


def by_link(query):
    works, page = page_of(query, "n")
    return {"data": works, "pagination": {"next_url": f"/api?n={page + 1}" if page < 2 else None}}


def by_header(query):
    works, page = page_of(query, "n")
    return 200, {"Link": f'</api?n={page + 1}>; rel="next"'} if page < 2 else {}, works


def by_offset(query):
    return {"info": {"total": 5, "parameters": query}, "data": page_of(query, "skip", step=1)[0]}


def by_number(query):
    works, page = page_of(query, "page", first=1)
    return {"info": {"page": page, "pages": 3}, "records": works}


def by_cursor(query):
    works, page = page_of(query, "cursor")
    return {"items": works, "nextCursor": str(page + 1)}


@pytest.mark.parametrize("api", [by_link, by_header, by_offset, by_number, by_cursor])
def test_every_page_of_an_api_is_read(load, stored, server, api):
    server.routes["/api"] = lambda path: api(dict(parse_qsl(urlsplit(path).query)))
    assert load(f"{server.url}/api")["rejected"] == []
    assert stored("identifier") == list("01234")


def test_a_server_that_ignores_the_page_asked_for_is_read_once(load, server):
    server.routes["/api"] = by_offset({})
    report = load(f"{server.url}/api")
    assert (report["created"], report["rejected"], len(server.requests)) == (2, [], 2)


def test_a_page_that_fails_stops_the_import_before_a_sync_can_take_it_for_the_end(load, stored, server):
    load(WORKS)
    server.routes |= {"/api": by_link({}), "/api?n=1": (500, {}, b"")}
    with pytest.raises(SourceError, match="answered 500"):
        load(f"{server.url}/api", sync=True, force=True)
    assert all(stored("published"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        (b"<works><work><id>1</id><title>Jug</work>", "not well-formed XML: mismatched tag: line 1"),
        (b"<settings><colour>red</colour></settings>", "holds no LIDO record"),
        (b"<a>" * 500, "too deeply"),
        (b'{"a":' * 5000, "too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_holds_no_records_says_why(load, content, cause):
    with pytest.raises(SourceError, match=cause):
        load(content, "export")
