"""What must hold whatever has broken."""

import hashlib
import threading
from contextlib import nullcontext

from tests.factories import themed
from vitrine.collection.models import Work
from vitrine.jobs.models import Job
from vitrine.modeling import analyses
from vitrine.modeling.models import Chunk, Group, ModelVersion, Publication
from vitrine.operations.backups.saving import snapshot


class Visitor:
    """Browses and searches all the time, except while the database or the web server itself is down."""

    def __init__(self, site):
        self.site, self.visits = site, 0
        self.turn, self.left = threading.Lock(), threading.Event()

    def keep_visiting(self):
        while not self.left.wait(0.3):
            self.visit()

    def visit(self):
        with self.turn:
            self.site.get("/").raise_for_status()
            found = self.search("horse")
            assert [name.split("-")[0] for name in found[:3]] == ["horse"] * 3, found
            assert len(found) == len(set(found))
            self.visits += 1

    def search(self, text):
        return [hit["id"] for hit in self.site.get(f"/api/search?q={text}").raise_for_status().json()["results"]]

    def expecting_errors(self, expected=True):
        return self.turn if expected else nullcontext()

    def leave(self):
        self.left.set()


def models_are_whole():
    """Every stored version has all of its files, unchanged, and a node for each of its groups."""
    with snapshot():
        assert Publication.objects.get().live
        for version in ModelVersion.objects.all():
            stored = {}
            for digest, data in version.chunks.order_by("position").values_list("digest", "data"):
                stored.setdefault(digest, hashlib.sha256()).update(data)
            listed = {part["digest"] for part in version.manifest.values()}
            assert listed
            assert listed == {contents.hexdigest() for contents in stored.values()}
            assert version.nodes.count() == version.group_count
    return True


def check(trial):
    catalogue = [themed(number) for number in range(trial.size)]
    expected = [
        (fields["identifier"], fields["title"], None if number in trial.unread else hashlib.sha256(image).hexdigest())
        for number, (fields, image) in enumerate(catalogue)
    ]
    stored = list(Work.objects.values_list("identifier", "title", "images__image"))
    assert sorted(stored) == sorted(expected), set(stored) ^ set(expected)

    assert dict(Work.objects.exclude(description="").values_list("identifier", "description")) == trial.descriptions
    assert dict(Group.objects.exclude(name="").values_list("pk", "name")) == trial.names

    assert analyses.analysed(analyses.REGIONS).count() == trial.size - len(trial.unread | trial.unanalysed)
    assert {work.identifier for work, _ in analyses.set_aside()} == {expected[n][0] for n in trial.unanalysed}
    assert not Chunk.objects.filter(version=None).exists()
    assert not Job.objects.filter(state="failed", error="").exists()
    models_are_whole()
    assert ModelVersion.objects.first().work_count == trial.size
    for job in Job.objects.filter(kind="refresh", state="done").order_by("-pk")[:3]:
        assert ModelVersion.objects.filter(created_at__range=(job.created_at, job.finished_at)).count() <= 1

    newest = catalogue[-1][0]
    assert trial.site.get(f"/api/works/{newest['identifier']}").json()["title"] == newest["title"]
    trial.visitor.visit()
