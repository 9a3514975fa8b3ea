"""What each release stored must open whole, and a backup must bring back everything."""

import json
import lzma
import zipfile
from pathlib import Path

import pytest

from tests.services import Installation

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("stored/*/tree.json"))
IS_WHOLE = """
from django.contrib.auth.models import User
from django.test import Client
visitor = Client(SERVER_NAME="localhost")
thumbnail = visitor.get(visitor.get("/api/works/horse-0").json()["thumbnail"])
assert thumbnail["Content-Type"].startswith("image/")
found = [hit["id"] for hit in visitor.get("/api/search?q=vase").json()["results"]]
assert set(found[:4]) == {"vase-2", "vase-6", "vase-10", "vase-14"}, found
assert visitor.get("/api/works/helmet-3").status_code == 404
assert User.objects.get(username="admin").check_password("a stored password")
assert Move.objects.get().group.name == "Curator's choice"
assert Work.objects.create(identifier="new").pk > 17, "A deleted work's key was given out again."
"""


def unpack(release, name, folder):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(lzma.decompress((release / f"{name}.xz").read_bytes()))
    return folder / name


def everything(site):
    """By Django's own serialiser, which shares no code with backups."""
    rows = json.loads(site.run("dumpdata", "--all").stdout)
    return sorted(rows, key=lambda row: (row["model"], row["pk"]))


def check_whole(site, release):
    exported = map(json.loads, site.run("export_works", "--format", "jsonl", "--staff").stdout.splitlines())
    stored = map(json.loads, (release / "works.jsonl").read_text().splitlines())
    for now, then in zip(exported, stored, strict=True):
        assert now.items() >= then.items()
    nodes = json.loads(site.run("tree", "--json").stdout)["nodes"]
    for now, then in zip(nodes, json.loads((release / "tree.json").read_text())["nodes"], strict=True):
        assert (now["id"], now["parent"], set(now["works"])) == (then["id"], then["parent"], set(then["works"]))
    site.python(IS_WHOLE)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_database_made_by_a_release_opens_whole(installation, release):
    unpack(release, "vitrine.sqlite3", installation.home)
    check_whole(installation, release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_backup_made_by_a_release_restores_whole_on_postgresql(tmp_path, postgres, release):
    site = Installation(tmp_path, DATABASE_URL=postgres.new_database())
    site.run("restore", unpack(release, "backup.zip", tmp_path))
    check_whole(site, release)


def test_every_row_survives_the_move_to_postgresql_and_back(tmp_path, postgres):
    first, last = Installation(tmp_path / "first"), Installation(tmp_path / "last")
    server = Installation(tmp_path / "server", DATABASE_URL=postgres.new_database())
    unpack(RELEASES[-1], "vitrine.sqlite3", first.home)
    first.run("backup", backup := tmp_path / "backup.zip")
    assert backup.stat().st_mode & 0o777 == 0o600

    server.run("restore", backup)
    last.run("restore", "-", input=server.run("backup", "-", text=False).stdout, text=False)
    rows = everything(first)
    assert {"collection.rendition", "modeling.chunk", "modeling.move", "auth.user"} <= {row["model"] for row in rows}
    assert everything(last) == rows


def test_a_restore_that_is_refused_changes_nothing(installation, tmp_path):
    unpack(RELEASES[-1], "vitrine.sqlite3", installation.home)
    backup = unpack(RELEASES[-1], "backup.zip", tmp_path)
    installation.python("Work.objects.create(identifier='since-the-backup')")
    before = everything(installation)

    data = bytearray(backup.read_bytes())
    with zipfile.ZipFile(backup) as archive:
        data[archive.getinfo("modeling_chunk").header_offset + 400] ^= 1
    (damaged := tmp_path / "damaged.zip").write_bytes(data)
    with zipfile.ZipFile(newer := tmp_path / "newer.zip", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": 1, "migrations": [["jobs", "9999_later"]]}))

    for arguments, message in [
        (["restore", backup], "Add --replace"),
        (["restore", damaged, "--replace"], "not a whole Vitrine backup"),
        (["restore", newer, "--replace"], "made by a newer Vitrine"),
        (["backup", backup], "exists already"),
    ]:
        assert message in installation.run(*arguments, check=False).stderr
    assert everything(installation) == before

    installation.run("restore", backup, "--replace")
    assert installation.python("print(Work.objects.count())") == "16"
