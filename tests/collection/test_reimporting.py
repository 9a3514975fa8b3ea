"""Importing again: updates, curators' edits, sync, dry runs and undo."""

import csv

import pytest

from tests.factories import make_work, picture_bytes, write_catalogue
from vitrine.collection import changes, editing
from vitrine.collection.importing import reports, running, undoing
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.models import Image, ImportRun, Work
from vitrine.modeling.models import Group, Move


def counts(report):
    return report["created"], report["updated"], report["unchanged"]


def numbered(count):
    return [{"id": number, "title": f"Work {number}"} for number in range(count)]


def test_importing_twice_writes_nothing(load, tmp_path):
    catalogue = write_catalogue(tmp_path, 4)
    assert counts(load(catalogue)) == (4, 0, 0)
    revision = changes.current()
    assert counts(load(catalogue)) == (0, 0, 4)
    assert changes.current() == revision


def test_a_file_with_no_id_keeps_identical_rows_and_survives_reordering(load):
    rows = [{"title": title, "artist": "Red Kiln"} for title in ("Untitled", "Jug", "Untitled")]
    assert counts(load(rows)) == (3, 0, 0)
    assert counts(load([{"title": "New", "artist": ""}, *reversed(rows)])) == (1, 0, 3)


def test_with_no_id_an_accession_number_follows_its_work_even_once_it_is_shared(load, stored):
    load("accession number,title\nA.1,Cup\n")
    assert counts(load("accession number,title\nA.1,Teacup\n")) == (0, 1, 0)
    both = "accession number,title\nA.1,Saucer\nA.1,Teacup\n"
    assert (counts(load(both)), counts(load(both))) == ((1, 0, 1), (0, 0, 2))
    assert stored("identifier", "title")[0] == ("A.1", "Teacup")


def test_a_chosen_key_matches_works_that_came_in_without_it(load, stored):
    load("Shelf ref,title\nS1,Cup\nS2,Jug\nS2,Lid\n")
    report = load("Shelf ref,title\nS1,Teacup\nS2,Which\nS3,Bowl\n", key="shelf ref")
    assert stored("title") == ["Teacup", "Jug", "Lid", "Bowl"]
    assert "belongs to several works" in report["rejected"][0]["reason"]


def test_a_changed_file_updates_what_it_has_and_leaves_the_rest(load, stored):
    load("id,title,medium,date,artist,Shelf,Value\n1,Cup,Clay,1830s,Red Kiln,A,5\n")
    assert counts(load("id,title,medium,Shelf\n1,Teacup,,B\n")) == (0, 1, 0)
    assert stored("title", "medium", "year_to", "artists", "extra") == [
        ("Teacup", "", 1839, ["Red Kiln"], {"Shelf": "B", "Value": "5"})
    ]


def test_a_curators_edit_is_kept_with_a_warning_unless_overwriting_is_asked_for(load, stored):
    load("id,title,medium\n1,Cup,Clay\n")
    editing.edit(Work.objects.get(), title="Libation cup")
    changed = "id,title,medium\n1,Mug,Stoneware\n"
    assert load(changed)["warnings"] == ["row 2 (1): the source differs from a curator's edit, which was kept: title"]
    assert stored("title", "medium") == [("Libation cup", "Stoneware")]
    assert "overwritten: title" in load(changed, overwrite_edits=True)["warnings"][0]
    assert stored("title", "edited_fields") == [("Mug", [])]


def test_a_copyright_cap_follows_the_source_until_a_curator_decides(load, stored):
    closed = "id,title,rights\n1,A,© X\n2,B,© X\n"
    load(closed)
    editing.edit(Work.objects.get(identifier="1"), image_max_size=None)
    assert (load(closed)["capped"], stored("image_max_size")) == (1, [None, 400])
    load("id,rights\n2,CC0\n")
    assert stored("image_max_size") == [None, None]


def test_a_dry_run_reports_what_the_import_then_does_and_changes_nothing(load, tmp_path):
    load([{"id": "horse-0", "title": "Old title"}, {"id": "gone", "title": "Gone"}])
    catalogue = write_catalogue(tmp_path, 3)
    (tmp_path / "images/vase-2.png").write_bytes(b"broken")
    revision = changes.current()
    dry = load(catalogue, dry_run=True, sync=True)
    assert (changes.current(), Image.objects.count()) == (revision, 0)
    assert dry["changes"][0]["fields"]["title"] == ["Old title", "Small horse"]
    assert (*counts(dry), dry["unpublished"], dry["warning_count"]) == (2, 1, 0, 1, 1)
    real = load(catalogue, sync=True)
    assert real == dry | {"dry_run": False, "run": real["run"]}


def test_a_sync_unpublishes_what_has_left_and_publishes_what_returns(load, stored):
    make_work(None)
    load(numbered(10))
    assert load(numbered(8), sync=True)["unpublished"] == 2
    assert stored("published") == [True] * 9 + [False] * 2
    assert counts(load(numbered(10))) == (0, 2, 8)
    assert all(stored("published"))


def test_a_sync_says_when_it_overrules_a_curator_and_respects_one_who_puts_the_work_back(load, stored):
    load(numbered(10))
    editing.edit(work := Work.objects.get(identifier="9"), published=True)
    assert "a curator had published it" in load(numbered(9), sync=True)["warnings"][0]
    editing.edit(work, published=True)
    assert (load(numbered(9), sync=True)["unpublished"], all(stored("published"))) == (0, True)


def test_an_id_that_seems_to_mean_another_work_is_pointed_out(load):
    load("id,accession number,title\n1,A.1,Cup\n")
    assert "its id was that of “Cup” (A.1)" in load("id,accession number,title\n1,77.3,Loom\n")["warnings"][0]


def test_a_sync_that_would_remove_a_large_share_needs_forcing(load, stored):
    load(numbered(40))
    short = [{"id": 0, "title": "Changed"}, *numbered(20)[1:]]
    assert "unpublish 20 of 40" in load(short, sync=True, dry_run=True)["guard"]
    with pytest.raises(SourceError, match="unpublish 20 of 40"):
        load(short, sync=True)
    assert stored("title", "published")[::39] == [("Work 0", True), ("Work 39", True)]
    assert load(short, sync=True, force=True)["unpublished"] == 20


def test_a_sync_does_not_take_an_unreadable_row_for_a_work_that_has_left(load):
    load("id,title\n1,A\n2,B\n3,C\n")
    with pytest.raises(SourceError, match="may be among 1 rejected"):
        load("id,title\n1,A\n2,B, again\n3,C\n", sync=True)


def test_undoing_puts_back_fields_images_and_visibility_and_removes_new_works(load, stored, tmp_path):
    for name, seed in ("a", 1), ("b", 2):
        (tmp_path / f"{name}.png").write_bytes(picture_bytes(seed=seed))
    load("id,title,artist,image\n1,Cup,Red Kiln,a.png\n2,Jug,,\n")
    fields = ("identifier", "title", "cover", "published", "text_hash", "makers__name")
    before = stored(*fields)
    load("id,title,artist,image\n1,Mug,Blue Kiln,b.png\n3,Bowl,,\n", sync=True)
    assert undoing.undo(undoing.undoable()) == {"removed": 1, "restored": 2, "kept": 0}
    assert stored(*fields) == before
    undoing.undo(undoing.undoable())
    assert (stored("pk"), undoing.undoable()) == ([], None)


def test_undoing_loses_no_curators_work_and_goes_in_order(load, stored):
    first = load("id,title,medium\n1,Cup,Clay\n")
    load("id,title,medium\n1,Mug,Tin\n2,Jug,Tin\n")
    for work in Work.objects.all():
        editing.edit(work, title="Edited")
    with pytest.raises(SourceError, match="latest"):
        undoing.undo(ImportRun.objects.get(pk=first["run"]))
    assert undoing.undo(undoing.undoable())["kept"] == 2
    assert stored("title", "medium", "published") == [("Edited", "Clay", True), ("Edited", "Tin", False)]


def test_an_interrupted_job_continues_its_run_and_doubles_nothing(load, stored, tmp_path):
    load([{"id": 0, "title": "Before"}])
    load(numbered(1000), dry_run=True)

    def crash(stage, done, total):
        if total and done >= 900:
            raise OSError

    with pytest.raises(OSError):
        running.import_source(str(tmp_path / "catalogue.csv"), Options(), crash, job_key=7)
    assert Work.objects.count() == 900
    run = running.import_source(str(tmp_path / "catalogue.csv"), Options(), job_key=7)
    assert (counts(run.report), Work.objects.count()) == ((999, 1, 0), 1000)
    undoing.undo(run)
    assert stored("title") == ["Before"]


def test_rejected_rows_come_back_with_their_reasons_and_no_formula(load):
    report = load("id,title,Value\n1,Cup,5\n,=1+1,6\n")
    lines = reports.rejected_csv(ImportRun.objects.get(pk=report["run"]))
    assert list(csv.reader("".join(lines).lstrip("\ufeff").splitlines())) == [
        ["id", "title", "Value", "Rejected at", "Rejected because"],
        ["", "'=1+1", "6", "row 3", "its “id” is empty"],
    ]


def test_undoing_keeps_works_that_a_curator_moved_or_made_a_cover(load, stored):
    load(numbered(3))
    moved, cover, _ = Work.objects.order_by("pk")
    Move.objects.create(work=moved, group=Group.objects.create(cover=cover))
    assert undoing.undo(undoing.undoable()) == {"removed": 1, "restored": 0, "kept": 2}
    assert stored("pk", "published") == [(moved.pk, False), (cover.pk, False)]
