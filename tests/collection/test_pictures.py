"""Finding, downloading and confining a catalogue's images."""

import io
import threading
import zipfile
from contextlib import nullcontext
from email.utils import formatdate

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import picture_bytes, write_catalogue
from vitrine.collection import decoding, editing, renditions
from vitrine.collection.importing import fetching, files, uploads
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.running import import_source, summary
from vitrine.collection.models import AllowedHost, Image, Work
from vitrine.jobs.work import SetAside

ONE, TWO = picture_bytes(seed=1), picture_bytes(seed=2)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def uploaded(content, name="catalogue.csv"):
    return uploads.store(SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode()))


def images_of(identifier):
    return editing.image_ids(Work.objects.get(identifier=identifier))


def test_a_work_has_several_images_or_none_and_identical_files_are_stored_once(load, tmp_path):
    for name, content in {"a.png": ONE, "copy.png": ONE, "b.png": TWO, "bad.png": b"nonsense"}.items():
        (tmp_path / name).write_bytes(content)
    report = load("id,title,image\n1,A,b.png|a.png\n2,B,copy.png\n3,C,\n4,D,missing.png; bad.png; a.png\n")
    one, two = map(renditions.digest, (ONE, TWO))
    assert [images_of(name) for name in "1234"] == [[two, one], [one], [], [one]]
    assert Image.objects.count() == 2
    assert report["warnings"][0] == "row 5 (4): missing.png: no such file"
    assert report["warnings"][1].startswith("row 5 (4): bad.png: not a readable")


def test_an_unchanged_file_is_not_read_again_and_a_changed_one_is(load, tmp_path, monkeypatch):
    catalogue = write_catalogue(tmp_path, 3)
    load(catalogue)
    (tmp_path / "images/ship-1.png").write_bytes(TWO)
    read = []
    digest = renditions.digest
    monkeypatch.setattr(renditions, "digest", lambda content: read.append(content) or digest(content))
    assert load(catalogue)["updated"] == 1
    assert (read, images_of("ship-1")) == ([TWO], [digest(TWO)])


def test_after_a_crash_a_picture_that_is_set_aside_costs_only_itself(db, tmp_path):
    def trying(name):
        if "ship" in name:
            raise SetAside("it was set aside")
        return nullcontext()

    report = summary(import_source(str(write_catalogue(tmp_path, 3)), Options(), trying=trying))
    assert report["warnings"] == ["row 3 (ship-1): images/ship-1.png: it was set aside"]
    assert Work.objects.with_public_image().count() == 2


def test_an_image_that_has_gone_missing_or_is_skipped_stays_with_its_work(load, tmp_path):
    catalogue = write_catalogue(tmp_path, 2)
    load(catalogue)
    (tmp_path / "images/ship-1.png").unlink()
    assert (load(catalogue)["unchanged"], load(catalogue, images=False)["unchanged"]) == (2, 2)
    assert Work.objects.with_public_image().count() == 2


@pytest.mark.parametrize("written", ["jug.png", "Images\\JUG.PNG", "/images/jug.png", "C:\\Export\\images\\jug.png"])
def test_a_path_written_on_another_machine_is_found(load, tmp_path, written):
    (tmp_path / "images").mkdir()
    (tmp_path / "images/jug.png").write_bytes(ONE)
    load([{"id": "1", "image": written}])
    assert images_of("1") == [renditions.digest(ONE)]


def test_a_file_of_the_same_name_in_another_folder_is_not_taken_for_it(load, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/jug.png").write_bytes(ONE)
    assert "no such file" in load([{"id": "1", "image": "public/jug.png"}])["warnings"][0]


def test_a_bare_folder_of_images_is_a_collection(load, stored, tmp_path):
    (tmp_path / "pots").mkdir()
    for name in "pots/blue_jug.PNG", "red-bowl.png", ".hidden.png", "notes.txt", "red-bowl.png.xml":
        (tmp_path / name).write_bytes(ONE)
    assert (load(tmp_path)["created"], load(tmp_path)["unchanged"]) == (2, 2)
    assert stored("identifier", "title") == [("red-bowl", "red bowl"), ("pots/blue_jug", "blue jug")]
    assert Work.objects.with_public_image().count() == 2


def test_pictures_are_found_without_their_endings_or_by_their_works_numbers(load, tmp_path):
    members = {"scans/1990.12.PNG": ONE, "scans/7.jpg": TWO}
    load(zipped(members | {"a.csv": "id,accession no,title\n6,1990.12,A\n7,,B\n8,1990.1,C\n"}), "a.zip")
    load(zipped(members | {"a.csv": "id,image\n9,1990.12\n10,other/7\n"}), "a.zip")
    one, two = map(renditions.digest, (ONE, TWO))
    assert [images_of(number) for number in range(6, 11)] == [[one], [two], [], [one], []]


def test_an_uploaded_archive_brings_its_images(load):
    members = {"export/list.csv": "id,image\n1,img/é.png\n", "export/img/é.png": ONE, "__MACOSX/export/._list.csv": "x"}
    source = uploaded(zipped(members), "export.zip")
    assert (load(source, confined=True)["created"], load(source, confined=True)["unchanged"]) == (1, 1)
    assert images_of("1") == [renditions.digest(ONE)]


@pytest.mark.parametrize("in_archive", [False, True])
def test_an_upload_reads_nothing_outside_itself(load, tmp_path, in_archive):
    secret = tmp_path / "secret.png"
    secret.write_bytes(ONE)
    ways = [str(secret), f"file://{secret}", f"../../../../..{secret}", f"x/../../../../..{secret}".replace("/", "\\")]
    catalogue = f"id,image\n1,{'|'.join(ways)}\n"
    source = uploaded(zipped({"a.csv": catalogue}), "a.zip") if in_archive else uploaded(catalogue)
    report = load(source, confined=True)
    assert [warning.endswith("it is outside the upload") for warning in report["warnings"]] == [True] * 4
    assert not Image.objects.exists()


def test_the_browser_cannot_name_a_path_on_the_server(load, tmp_path):
    with pytest.raises(SourceError, match="Upload a file"):
        load(write_catalogue(tmp_path, 1), confined=True)


def test_an_archive_that_unpacks_to_far_more_than_its_size_is_refused(load, monkeypatch):
    monkeypatch.setattr(files, "SMALL_ARCHIVE_BYTES", 1024**2)
    with pytest.raises(SourceError, match="unpacks to 5 MB"):
        load(zipped({"a.csv": b"\0" * 5 * 1024**2}), "a.zip")


def test_a_dead_link_costs_only_its_image_and_is_tried_again_later(load, server):
    server.routes["/a.png"] = (302, {"Location": "/moved.png"}, b"")
    server.routes["/moved.png"] = ONE
    catalogue = f"id,image\n1,{server.url}/a.png|{server.url}/b.png\n"
    assert load(catalogue)["warnings"] == [f"row 2 (1): {server.url}/b.png: the server answered 404 Not Found"]
    server.routes["/b.png"] = TWO
    server.requests.clear()
    assert load(catalogue)["updated"] == 1
    assert (server.requests, len(images_of("1"))) == (["/b.png"], 2)


def test_a_busy_server_is_waited_for_as_long_as_it_asks(load, server, monkeypatch):
    waits = []
    monkeypatch.setattr(fetching.time, "sleep", waits.append)
    replies = [ONE, (503, {}, b""), (429, {"Retry-After": 30}, b"")]
    server.routes["/a.png"] = lambda path: replies.pop()
    assert load(f"id,image\n1,{server.url}/a.png\n")["warnings"] == []
    assert waits[:2] == [0, pytest.approx(30, abs=10)]


def test_a_server_that_asks_for_a_long_rest_is_left_to_a_later_run(load, server):
    server.routes["/a.png"] = (429, {"Retry-After": 86400}, b"")
    assert "asks to be left alone" in load(f"id,image\n1,{server.url}/a.png\n")["warnings"][0]
    assert server.requests == ["/a.png"]


def test_retry_after_is_read_as_seconds_or_as_a_date():
    headers = ["7", formatdate(1060, usegmt=True), formatdate(5, usegmt=True), "soon", ""]
    assert [fetching.retry_after(header, now=1000) for header in headers] == [7, 60, 0, None, None]


def test_downloads_run_in_parallel_and_a_silent_server_times_out(load, server, monkeypatch):
    together, never = threading.Barrier(4, timeout=10), threading.Event()
    server.routes["/a.png"] = lambda path: (together.wait(), ONE)[1]
    assert load("id,image\n" + "".join(f"{n},{server.url}/a.png?{n}\n" for n in range(4)))["warnings"] == []
    monkeypatch.setattr(fetching, "SILENCE_SECONDS", 0.05)
    server.routes["/slow.png"] = lambda path: (never.wait(10), b"")[1]
    assert "no answer" in load(f"id,image\n9,{server.url}/slow.png\n")["warnings"][0]
    never.set()


def test_a_download_past_the_limit_is_refused(load, server, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 100)
    server.routes["/a.png"] = ONE
    assert "over the limit" in load(f"id,image\n1,{server.url}/a.png\n")["warnings"][0]


def test_a_dry_run_downloads_nothing(load, server):
    assert load(f"id,image\n1,{server.url}/a.png\n", dry_run=True)["created"] == 1
    assert server.requests == []


def test_an_upload_reaches_a_private_host_only_once_an_admin_allows_it(load, server):
    server.routes["/a.png"] = ONE
    source = uploaded(f"id,image\n1,{server.url}/a.png\n")
    assert "is a private address" in load(source, confined=True)["warnings"][0]
    with pytest.raises(SourceError, match="is a private address"):
        load(f"{server.url}/catalogue.csv", confined=True)
    assert server.requests == []
    AllowedHost.objects.create(host="127.0.0.1")
    assert load(source, confined=True)["updated"] == 1


def test_an_allowed_host_cannot_redirect_to_a_private_one(load, server):
    AllowedHost.objects.create(host="127.0.0.1")
    server.routes["/a.png"] = (302, {"Location": f"http://localhost:{server.server_port}/inner.png"}, b"")
    report = load(uploaded(f"id,image\n1,{server.url}/a.png\n"), confined=True)
    assert "localhost is a private address" in report["warnings"][0]
    assert server.requests == ["/a.png"]


def test_a_host_that_passes_the_check_is_reached_at_the_checked_address(load, server, monkeypatch):
    monkeypatch.setattr(fetching, "is_public", lambda address: True)
    server.routes["/a.png"] = (302, {"Location": "b.png"}, b"")
    server.routes["/b.png"] = ONE
    load(uploaded(f"id,image\n1,http://localhost:{server.server_port}/a.png\n"), confined=True)
    assert images_of("1") == [renditions.digest(ONE)]


def test_only_addresses_on_the_public_internet_count_as_public():
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1"
    in_disguise = "::ffff:10.0.0.1 2002:a00:1:: 64:ff9b::a00:1"
    assert not any(map(fetching.is_public, f"{private} {in_disguise}".split()))
    assert all(map(fetching.is_public, ["93.184.216.34", "2606:2800:220:1::1"]))
