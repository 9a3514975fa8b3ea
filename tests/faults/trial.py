"""A round imports a longer catalogue and retrains while a visitor browses and a curator edits. One fault strikes."""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor

from django import db
from django.conf import settings

from tests.factories import themed, write_catalogue
from tests.faults import invariants
from tests.services import Installation, wait_until
from vitrine.collection import editing
from vitrine.collection.importing import jobs as imports
from vitrine.collection.importing.options import Options
from vitrine.collection.models import Work
from vitrine.jobs import work
from vitrine.jobs.models import Job
from vitrine.modeling import training, versions
from vitrine.modeling.models import Group
from vitrine.operations import health, schema, serving

FIRST_WORKS = 12
NEW_WORKS = 2
# For each phase, the queue and the statements after which a worker may be held.
PHASES = {
    "import": ("default", [f'INSERT [A-Z ]+"collection_{table}"' for table in ("rendition", "work", "workimage")]),
    "analysis": ("default", ['INSERT INTO "modeling_analysis"']),
    "training": ("training", ['SELECT .*"modeling_analysis"."data" AS']),
    "sharing": ("default", ['INSERT INTO "modeling_chunk"']),
    "publishing": (
        "training",
        ['INSERT INTO "modeling_chunk"', 'INSERT INTO "modeling_node"', 'UPDATE "modeling_publication" SET "live_id"'],
    ),
}
POISONED_PHASES = ("import", "analysis")


def persist(action, what):
    """Tries until the database answers, as a person would."""

    def attempt():
        try:
            return action()
        except (db.OperationalError, db.InterfaceError):
            db.connection.close()

    return wait_until(attempt, what)


class Trial:
    def __init__(self, folder, postgres, redis, chance):
        self.postgres, self.redis, self.chance = postgres, redis, chance
        self.trap = folder / "trap"
        self.site = Installation(
            folder,
            DATABASE_URL=os.environ["DATABASE_URL"],
            DJANGO_SETTINGS_MODULE="tests.faults.settings",
            FAULT_TRAP=str(self.trap),
        )
        self.site.url = f"http://{settings.VITRINE_BIND}"
        self.visitor = invariants.Visitor(self.site)
        self.people = ThreadPoolExecutor(3)
        self.size, self.descriptions, self.names = FIRST_WORKS, {}, {}
        # The numbers of the works whose picture was set aside by the last import, and by any analysis.
        self.unread, self.unanalysed = set(), set()

    def begin(self):
        schema.bring_up_to_date()
        self.start_workers()
        self.site.start("scheduler")
        self.start_web()
        assert self.import_and_train() == []
        self.browsing = self.people.submit(self.visitor.keep_visiting)

    def start_workers(self):
        self.workers = self.site.start("worker", "default", "training", "--processes", "2")

    def start_web(self):
        self.web = self.site.start("serve", "--processes", "1")
        wait_until(lambda: health.web_answers(*serving.address()), "the web server")

    def round(self, fault, phase):
        self.prepare(share=phase == "sharing")
        queue, patterns = PHASES[phase]
        self.write(self.trap, [queue, self.chance.choice(patterns)])
        admin = self.people.submit(self.import_and_train)
        wait_until(lambda: self.held() or admin.done(), f"a worker to reach {phase}")
        assert self.held(), f"No worker reached {phase}: {admin.result()}"

        persist(invariants.models_are_whole, "the models")
        self.visitor.visit()
        curator = self.people.submit(self.curate, self.chance.randrange(FIRST_WORKS))
        fault(self, int(self.held().suffix[1:]))
        self.release()

        curator.result()
        failures = admin.result()
        self.check()
        return "failed with a reason, then ran again" if failures else "resumed"

    def poison(self, phase):
        """The first new picture crashes whichever worker reads it."""
        number = self.size
        fields, image = themed(number)
        if phase == "import":
            self.prepare(poisoned_file=f"{fields['identifier']}.png")
            self.unread.add(number)
        else:
            self.prepare(poisoned_image=hashlib.sha256(image).hexdigest())
            self.unanalysed.add(number)
        assert self.import_and_train() == []
        self.check()
        return "set the picture aside"

    def prepare(self, **conditions):
        self.size += NEW_WORKS
        self.unread.clear()
        self.write(self.trap.with_name("conditions"), conditions)

    def write(self, path, value):
        path.with_name("unfinished").write_text(json.dumps(value))
        path.with_name("unfinished").rename(path)

    def check(self):
        persist(lambda: not Job.objects.active().exists(), "every job to end")
        invariants.check(self)
        assert not self.browsing.done(), self.browsing.result()

    def held(self):
        return next(self.site.folder.glob("trap.*"), None)

    def release(self):
        if held := self.held():
            held.unlink()

    def import_and_train(self):
        """Returns the reasons of the jobs that had to be retried."""
        source = str(write_catalogue(self.site.folder / f"export-{self.size}", self.size))
        failures = self.see_through(persist(lambda: imports.start(source, Options()), "the import to be queued"))
        return failures + self.see_through(persist(training.start, "the training to be queued"))

    def see_through(self, job):
        def ended():
            return persist(lambda: Job.objects.filter(pk=job.pk, finished_at__isnull=False).first(), f"{job} to end")

        if (job := ended()).state == "done":
            return []
        assert job.error, f"{job} failed without a reason."
        reason = job.error
        persist(lambda: work.retry(job), "the retry")
        assert (again := ended()).state == "done", again.error
        return [reason]

    def curate(self, index):
        text = f"Checked when there were {self.size} works."

        def edit():
            edited = Work.objects.order_by("pk")[index]
            editing.edit(edited, description=text)
            return edited.identifier

        def name():
            group = Group.objects.filter(nodes__version=versions.live()).order_by("pk").last()
            group.name = text
            group.save(update_fields=["name"])
            return group.pk

        self.descriptions[persist(edit, "an edit")] = text
        self.names[persist(name, "a group's name")] = text

    def close(self):
        self.visitor.leave()
        self.release()
        self.site.close()
        self.people.shutdown(wait=False, cancel_futures=True)
