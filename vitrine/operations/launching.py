"""A whole installation on one machine: its processes, its first admin, and the path from a source to a model."""

import os
import secrets
import socket
import time
from typing import NoReturn

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.urls import reverse

from vitrine.collection.importing import jobs as imports
from vitrine.collection.importing.options import Options
from vitrine.collection.models import Work
from vitrine.jobs import processes, running, work
from vitrine.jobs.bars import Bars
from vitrine.jobs.models import Job
from vitrine.modeling import encoding, language, training, upkeep
from vitrine.operations import health, schema, supervising

POLL_SECONDS = 0.25
MOST_ANALYSTS = 8
MOST_PROBLEMS_SHOWN = 20


def run(listener: socket.socket, source: str | None) -> NoReturn:
    schema.bring_up_to_date()
    if settings.VITRINE_FETCH_WORDNET and not (wordnet := language.fetch_wordnet()).available:
        print(wordnet.message, flush=True)
    quiet = {"VITRINE_LOG_LEVEL": os.environ.get("VITRINE_LOG_LEVEL") or "WARNING"}
    with supervising.Supervisor(services(listener), quiet) as supervisor, Bars() as bars:
        launch = Launch(supervisor, bars, listener.getsockname()[1])
        launch.open_site()
        launch.fill(source)
        launch.train()
        launch.watch()


def services(listener: socket.socket) -> list[supervising.Service]:
    queues = ["default", "training", *(["encoding"] if encoding.available() else [])]
    web = ["serve", "--descriptor", str(listener.fileno()), "--processes", str(min(2, processes.cores()))]
    if not settings.REDIS_URL:
        renew_embedded_broker()
    return [
        supervising.Service(web, descriptors=(listener.fileno(),)),
        supervising.Service(["scheduler"]),
        *supervising.workers(queues, min(processes.cores(), MOST_ANALYSTS)),
    ]


def renew_embedded_broker() -> None:
    """It never deletes a message and holds nothing worth keeping. Workers that set it up at once would collide."""
    from vitrine.celery import app

    settings.EMBEDDED_BROKER.unlink(missing_ok=True)
    with app.connection_for_write() as broker:
        broker.default_channel.queue_declare("default")


def why(job: Job) -> str:
    return job.error or "it was cancelled."


class Launch:
    def __init__(self, supervisor: supervising.Supervisor, bars: Bars, port: int) -> None:
        self.supervisor, self.bars, self.port = supervisor, bars, port
        self.address = f"http://127.0.0.1:{port}"

    def open_site(self) -> None:
        """The site has the cores to itself until it answers. Workers start after it."""
        web = self.supervisor.start(self.supervisor.services[0])
        while not health.web_answers("127.0.0.1", self.port):
            if web.has_ended:
                raise CommandError("The web server could not start.")
            time.sleep(POLL_SECONDS)
        self.bars.say(f"Vitrine is at {self.address}/ and keeps its data in {settings.VITRINE_HOME}")
        if not User.objects.filter(is_superuser=True).exists() and not User.objects.filter(username="admin").exists():
            password = secrets.token_urlsafe(15)
            User.objects.create_superuser("admin", password=password)
            self.bars.say(f"Sign in at {self.address}{reverse(settings.LOGIN_URL)} as admin, password: {password}")
            self.bars.say("This password is shown only once. `vitrine changepassword admin` sets another.")

    def fill(self, source: str | None) -> None:
        """Finishes any import that the last run left, then does this run's own."""
        left = list(Job.objects.active().filter(kind__in=upkeep.IMPORTS, parent=None))
        for job in left:
            self.report_import(self.wait_for(job))
        if source and all(job.params.get("source") != source for job in left):
            self.report_import(self.wait_for(imports.start(source, Options())))
        elif not source and not Work.objects.exists():
            self.report_import(self.wait_for(work.enqueue("import_sample", key="import_sample")))

    def report_import(self, job: Job) -> None:
        if job.state != Job.State.DONE:
            message = f"The import stopped: {why(job)}"
            if not Work.objects.exists():
                raise CommandError(message)
            self.bars.say(message)
            return
        result = job.result or {}
        problems = [f"Rejected {row['place']}: {row['reason']}" for row in result["rejected"]] + result["warnings"]
        for problem in problems[:MOST_PROBLEMS_SHOWN]:
            self.bars.say(problem)
        if len(problems) > MOST_PROBLEMS_SHOWN:
            self.bars.say(f"The desk's import page lists {len(problems) - MOST_PROBLEMS_SHOWN:,} more such notes.")
        self.bars.say("Works: {created:,} new, {updated:,} updated, {unchanged:,} unchanged.".format_map(result))

    def train(self) -> None:
        # One that was under way may have read the collection before this run's import.
        for job in Job.objects.active().filter(kind=training.KIND):
            self.wait_for(job)
        self.report_training(self.wait_for(training.start(force=False)))
        self.bars.say(f"Ready: {self.address}/ (Ctrl-C stops it)")

    def report_training(self, job: Job) -> None:
        if job.state != Job.State.DONE:
            self.bars.say(f"Training stopped: {why(job)}")
        elif not (result := job.result or {})["skipped"]:
            where = "is live" if result["published"] else "is waiting for an admin's approval"
            self.bars.say(f"Version {result['version']} of the model {where}.")

    def watch(self) -> NoReturn:
        """Follows each encoding and training that the scheduler or the desk starts."""
        jobs = Job.objects.active().filter(kind__in=["encode", training.KIND])
        while True:
            self.idle()
            job = None
            with running.through_outage():
                job = jobs.first()
            if job and job.kind == training.KIND:
                self.report_training(self.wait_for(job))
            elif job:
                self.bars.say("The encoder is looking at the pictures. Search will improve when it has finished.")
                if self.wait_for(job).state != Job.State.DONE:
                    self.bars.say(f"Encoding stopped, and the site goes on without it: {why(job)}")

    def wait_for(self, job: Job) -> Job:
        while job.is_active:
            self.idle(job)
        return job

    def idle(self, watched: Job | None = None) -> None:
        time.sleep(POLL_SECONDS)
        self.supervisor.tend()
        with running.through_outage():
            if watched:
                watched.refresh_from_db()
            self.bars.show(Job.objects.all())
