import csv
import io
import json

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import make_work
from vitrine.collection import cells, editing, exporting
from vitrine.collection.models import Image, TagDecision, Work

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "'=1", "＝1"]


def exported(*arguments):
    call_command("export_works", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def awkward(db):
    """Works whose values an importer might tidy, split or mistake."""
    first = make_work(
        identifier="007",
        title='=HYPERLINK("x") | a; b',
        artists=["Blake, William", "A|B; C"],
        tags=["[sea]", "-5"],
        date="n.d.",
        year_from=-600,
        year_to=-550,
        description="Marked <b>AB</b> &amp;\n\nmore",
        rights="© The artist",
        extra={"Valuation": "90,000", "Shelf": "@top", "title": "Second title"},
        highlight=True,
    )
    editing.edit(first, image_max_size=800, advisory="Remains")
    TagDecision.objects.create(work=first, tag="Ships", accepted=True, source="model 3", confidence=0.8)
    TagDecision.objects.create(work=first, tag="Cats", accepted=False)
    make_work(title="Hidden", published=False, image_withheld=True)
    make_work(None, title="", no_machine_description=True)


def test_the_public_export_has_published_works_and_public_fields_only(awkward):
    editing.set_column_public("Shelf", True)
    lines = exported("--format", "jsonl")
    first = json.loads(lines.splitlines()[0])
    assert [first[key] for key in ("id", "year_from", "artists", "tags", "extra")] == [
        *("007", -600, ["Blake, William", "A|B; C"], ["[sea]", "-5", "Ships"], {"Shelf": "@top"})
    ]
    for text in lines, exported("--format", "csv"):
        assert "007" in text
        assert not any(secret in text for secret in ("Hidden", "90,000", "Valuation", "Cats"))


@pytest.mark.parametrize("format", ["csv", "jsonl", "zip"])
def test_a_staff_export_imports_back_with_nothing_lost(awkward, load, tmp_path, format):
    def everything():
        return list(exporting.records(Work.objects.all(), staff=True))

    before, path = everything(), tmp_path / f"export.{format}"
    exported("--staff", "--format", format, "--out", path)
    assert load(path)["unchanged"] == 3
    Work.objects.all().delete()
    if format == "zip":
        Image.objects.all().delete()
    assert load(path)["warning_count"] == 0
    after = everything()
    assert [len(record["image_ids"]) for record in after] == [1, 1, 0]
    # An archive's images are the access copies, which are files of their own.
    for record in (*before, *after) if format == "zip" else ():
        del record["images"], record["image_ids"]
    assert after == before


def test_no_exported_cell_can_run_as_a_formula(db):
    for formula in FORMULAS:
        make_work(None, title=formula, artists=[formula], extra={formula: formula})
    rows = csv.reader(io.StringIO(exported("--staff")))
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]


@given(st.text() | st.lists(st.sampled_from("'=+-@ \ta")).map("".join))
def test_a_cell_reads_back_as_it_was(text):
    assert cells.from_cell(cells.to_cell(text)) == text


@pytest.mark.parametrize("identifier", ["two\nlines", "a" + " " * 300 + "b"])
def test_a_staff_export_with_an_id_that_no_address_can_hold_is_rejected(load, identifier):
    report = load([{"id": name, "title": "Cup", "vitrine_format": 1} for name in ("1", identifier)])
    assert (report["created"], len(report["rejected"])) == (1, 1)
