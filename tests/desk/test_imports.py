import io
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.desk.helpers import filled_in, last_change, press, rows_of, url, work
from tests.factories import picture_bytes, write_catalogue
from vitrine.collection.models import AllowedHost, Work
from vitrine.desk.models import ImportDraft
from vitrine.jobs.models import Job
from vitrine.jobs.work import run_here


def upload(client, content, name="works.csv"):
    content = content.encode() if isinstance(content, str) else content
    return client.post(url("imports"), {"file": SimpleUploadedFile(name, content)}, follow=True).context


def draft_url(name):
    return url(name, ImportDraft.objects.first().pk)


def finished(client):
    run_here(Job.objects.latest("pk"))
    return client.get(draft_url("import_draft"), follow=True).context


def dry_run(client, preview, **changes):
    press(client, draft_url("plan_import"), check="", **filled_in(preview["form"], **changes))
    return finished(client)


def confirm(client, checked, **data):
    press(client, draft_url("confirm_import"), dry_run=checked["draft"].dry_run_id, **data)
    return finished(client)


def imported(client, content, **changes):
    return confirm(client, dry_run(client, upload(client, content), **changes))


def test_a_corrected_mapping_is_previewed_tried_imported_and_remembered(curator):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("works.csv", "id,Heading X,image,Shelf\n1,A bowl,bowl.png,12\n")
        files.writestr("bowl.png", picture_bytes())
    preview = upload(curator, archive.getvalue(), "works.zip")
    assert [column.field for column, _ in preview["columns"]] == ["id", "extra", "images", "extra"]
    assert preview["preview"].rows[0].thumbnail.startswith("data:image/jpeg")

    checked = dry_run(curator, preview, **{"column:Heading X": "title"})
    assert (checked["report"]["created"], Work.objects.count()) == (1, 0)
    assert confirm(curator, checked)["report"]["created"] == 1
    assert (work("1").title, work("1").extra, work("1").cover.width) == ("A bowl", {"Shelf": "12"}, 96)
    assert last_change()[:2] == ("curator", "Started importing “works.zip”.")

    again = upload(curator, "id,Heading X,image,Shelf\n2,A jug,,13\n")
    assert again["preview"].rows[0].values["title"] == "A jug"


def test_a_key_column_updates_in_place_and_the_import_can_be_undone(curator):
    imported(curator, "Code X,title\nA,A bowl\n", key="Code X")
    report = imported(curator, "Code X,title\nA,A dish\nB,A jug\n", key="Code X")
    assert (report["report"]["created"], report["report"]["updated"]) == (1, 1)
    assert report["report"]["changes"][0]["fields"] == {"title": ["A bowl", "A dish"]}
    undo = url("undo_import", report["run"].pk)
    assert press(curator, undo) == ["Undid an import. Removed: 1. Restored: 1. Kept for curators’ edits: 0."]
    assert [each.title for each in Work.objects.all()] == ["A bowl"]
    assert press(curator, undo) == ["Only the latest import that changed something can be undone."]


def test_a_sync_that_would_unpublish_most_works_needs_a_second_yes(curator):
    imported(curator, "id,title\n1,A\n2,B\n3,C\n4,D\n")
    checked = dry_run(curator, upload(curator, "id,title\n1,A\n"), sync=True)
    assert "3 of 4" in checked["report"]["guard"]
    assert confirm(curator, checked)["watch"]["job"].state == "failed"
    assert Work.objects.public().count() == 4
    assert confirm(curator, checked, force="on")["report"]["unpublished"] == 3
    assert list(Work.objects.public()) == [work("1")]


def test_rejected_rows_are_downloaded_with_their_reasons(curator):
    report = imported(curator, "id,title\n1,A bowl\n1,A jug\n")["report"]
    (row,) = rows_of(curator.get(url("rejected_rows", report["run"])))
    assert (row["title"], row["Rejected because"]) == ("A jug", report["rejected"][0]["reason"])


def test_only_the_plan_that_was_checked_is_confirmed_and_only_once(curator):
    preview = upload(curator, "id,title\n1,A bowl\n")
    earlier = dry_run(curator, preview)["draft"].dry_run_id
    later = dry_run(curator, preview, sync=True)["draft"].dry_run_id
    refusal = press(curator, draft_url("confirm_import"), dry_run=earlier)
    assert refusal == ["The plan has changed since. Please look at what would change again."]
    for _ in range(2):
        press(curator, draft_url("confirm_import"), dry_run=later)
        finished(curator)
    assert Job.objects.filter(params__options__dry_run=False).count() == 1


def test_a_file_is_read_again_in_another_encoding(curator):
    upload(curator, "id,title\n1,Łódź\n".encode("cp1250"))
    press(curator, draft_url("read_again"), encoding="nonsense")
    assert "nonsense" in str(curator.get(draft_url("import_preview")).context["error"])
    press(curator, draft_url("read_again"), encoding="windows-1250")
    assert curator.get(draft_url("import_preview")).context["preview"].rows[0].values["title"] == "Łódź"


def test_a_path_on_the_server_is_not_an_address(curator, tmp_path):
    path = write_catalogue(tmp_path, 1)
    for source in (str(path), path.as_uri(), "upload:1/works.csv"):
        assert list(curator.post(url("imports"), {"url": source}).context["form"].errors) == ["url"]


@pytest.fixture
def catalogue_url(tmp_path):
    write_catalogue(tmp_path, 2)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/catalogue.csv"
        server.shutdown()


def test_a_private_address_is_fetched_only_while_an_admin_allows_it(curator, admin, catalogue_url):
    assert "error" in curator.post(url("imports"), {"url": catalogue_url}, follow=True).context
    assert list(admin.post(url("hosts"), {"host": catalogue_url}).context["form"].errors) == ["host"]
    press(admin, url("hosts"), host="127.0.0.1")
    checked = dry_run(curator, curator.get(draft_url("import_preview")).context)
    assert checked["report"]["created"] == 2

    press(admin, url("remove_host", AllowedHost.objects.get().pk))
    assert confirm(curator, checked)["watch"]["job"].state == "failed"
    assert not Work.objects.exists()
