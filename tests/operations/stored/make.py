"""Stores a small installation made by this version, which every later one has to open and restore.

Run `python -m tests.operations.stored.make` at each release, and never change an earlier release's files.
"""

import lzma
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import tests.conftest  # noqa: F401  It sets Django up, away from any real installation.
from tests.factories import write_catalogue
from tests.services import Installation

CURATION = """
from django.contrib.auth.models import User
from vitrine.collection import editing
from vitrine.collection.models import TagDecision, Work
from vitrine.modeling.models import Group, Move, WordRule

admin = User.objects.create_superuser("admin", password="a stored password")
horse, ship = Work.objects.filter(identifier__in=["horse-0", "ship-1"]).order_by("identifier")
editing.edit(horse, title="Grazing horse – 馬", highlight=True)
editing.edit(Work.objects.get(identifier="helmet-3"), published=False)
TagDecision.objects.create(work=ship, tag="Sails", accepted=True, confidence=0.8, decided_by=admin)
group = Group.objects.order_by("pk").last()
group.name, group.cover = "Curator's choice", horse
group.save()
Move.objects.create(work=horse, group=group, moved_by=admin)
WordRule.objects.create(word="small", kind="not_in_labels")
Work.objects.order_by("pk").last().delete()
"""

if __name__ == "__main__":
    target = Path(__file__).parent / version("vitrine")
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(folder)
        site.run("import_works", write_catalogue(site.folder, 17))
        site.run("train")
        site.python(CURATION)
        (target / "works.jsonl").write_text(site.run("export_works", "--format", "jsonl", "--staff").stdout)
        (target / "tree.json").write_text(site.run("tree", "--json").stdout)
        site.run("backup", "backup.zip")
        with closing(sqlite3.connect(site.home / "vitrine.sqlite3")) as database:
            database.execute("VACUUM")
        for source in (site.folder / "backup.zip", site.home / "vitrine.sqlite3"):
            (target / f"{source.name}.xz").write_bytes(lzma.compress(source.read_bytes()))
