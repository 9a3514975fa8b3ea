"""Exports as museums publish them, where the shared data is at hand."""

import csv
import json
import re
from pathlib import Path

import pytest

from tests.factories import picture_bytes
from vitrine.collection.models import Work
from vitrine.collection.sample.importing import import_sample

EXPORTS = Path(__file__).parents[3] / "shared/data/exports"
pytestmark = pytest.mark.skipif(not EXPORTS.is_dir(), reason="The shared data is absent.")

COUNTS = {
    "aic_json": 10,
    "collectionbuilder_compound.csv": 14,
    "linkedart_moma.json": 21,
    "moma_okeeffe.xlsx": 21,
    "omeka_resources.csv": 3,
    **dict.fromkeys(("lido_rijksmuseum_oai.xml", "lido_ycba.xml", "met_api_object.json", "iiif2_manifest.json"), 1),
    **{f"iiif3_{name}.json": 1 for name in ("book", "choice", "manifest", "metadata", "missing_image", "rights")},
}
TABLES = {
    "met_excel_semicolon_cp1252.csv": ("cp1252", ";", "Object ID", "Title", "Artist Display Name", "Object Date"),
    "tate_artwork_data_2013.csv": ("utf-8-sig", ",", "id", "title", "artist", "dateText"),
    "moma_artworks_retyped.csv": ("utf-8-sig", ",", "ObjectID", "Title", "Artist", "Date"),
    "collectionbuilder_demo.csv": ("utf-8-sig", ",", "objectid", "title", "creator", "date"),
}


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_every_record_becomes_a_work_with_a_title(load, stored, name, count):
    report = load(EXPORTS / name, images=False)
    assert (report["created"], report["rejected"], report["warning_count"]) == (count, [], 0)
    assert all(stored("title"))


@pytest.mark.parametrize(("name", "layout"), TABLES.items())
def test_a_table_gives_what_its_cells_say(load, stored, name, layout):
    encoding, separator, key, title, artist, date = layout
    with (EXPORTS / name).open(encoding=encoding, newline="") as file:
        rows = list(csv.DictReader(file, delimiter=separator))
    load(EXPORTS / name, images=False)
    assert stored("identifier", "title", "date") == [(row[key], row[title].strip(), row[date].strip()) for row in rows]
    for row, artists in zip(rows, stored("artists"), strict=True):
        assert artists == list(dict.fromkeys(filter(None, map(str.strip, row[artist].replace(";", "|").split("|")))))
    assert not Work.objects.filter(date__regex=r"\d{4}", year_from=None).exists()


def test_clevelands_reply_gives_what_its_fields_say(load, stored):
    records = json.loads((EXPORTS / "cleveland_api.json").read_text())["data"]
    load(EXPORTS / "cleveland_api.json", images=False)
    for record, (title, date, artists, images) in zip(
        records, stored("title", "date", "artists", "image_sources"), strict=True
    ):
        assert (title, date) == (record["title"].strip(), (record["creation_date"] or "").strip())
        assert images == [record["images"]["web"]["url"]]
        assert artists == list(dict.fromkeys(each["description"].split(" (")[0] for each in record["creators"]))


def test_clevelands_reply_makes_a_sample(db, server, settings):
    reply = (EXPORTS / "cleveland_api.json").read_text()
    server.routes["/api"] = re.sub(r"https://openaccess-cdn\.clevelandart\.org/", f"{server.url}/web?", reply).encode()
    server.routes["/web"] = picture_bytes()
    settings.VITRINE_SAMPLE_URL = f"{server.url}/api"
    assert import_sample(lambda *_: None)["sample"] == "cleveland"
    assert Work.objects.with_public_image().filter(is_sample=True).count() == 100
