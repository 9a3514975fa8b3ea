"""Runs one claimed job: its lease, its progress, and what becomes of it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn

from django import db
from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from vitrine.jobs import lifecycle, registry
from vitrine.jobs.models import Job

REPORT_SECONDS = 0.5
RETRY_SECONDS = 2
# How long workers have to claim a job's shared parts before it runs them itself.
HEAD_START_SECONDS = 1
MAX_CRASHES_ON_ITEM = 2
DATABASE_TROUBLE = (db.OperationalError, db.InterfaceError)
# Trouble with the machine rather than with the job, which may well have passed by the next try.
PASSING_TROUBLE = (*DATABASE_TROUBLE, OSError, MemoryError)

log = logging.getLogger(__name__)


# Neither is an Exception, so that a handler's `except Exception` around one item can't swallow it.
class Cancelled(BaseException):
    """The job was cancelled, or has passed to another worker."""


class Waiting(BaseException):
    """The job has handed its work to children."""


class SetAside(Exception):
    """An item has crashed the job's worker too often to be tried again."""


class Run:
    """What a handler is given. `state` is kept from one `wait_for` to the next run of the handler."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self.state: dict[str, Any] = job.memory
        self.children: list[Job] = []
        self.reported_at = -math.inf

    def progress(self, stage: str, done: int = 0, total: int = 0, **figures: float) -> None:
        """Cheap enough for every item. Each figure is added to the series of its name."""
        for name, value in figures.items():
            self.job.figures.setdefault(name, []).append(float(value) if math.isfinite(value) else None)
        is_new = self.enter(str(stage))
        self.job.done, self.job.total = int(done), int(total)
        if is_new or time.monotonic() - self.reported_at >= REPORT_SECONDS:
            self.renew(**self.report())
            self.reported_at = time.monotonic()

    def enter(self, stage: str) -> bool:
        """Whether this stage is a new one."""
        job, now = self.job, timezone.now()
        if stage == job.stage:
            return False
        if job.stage and job.stage_started_at:
            seconds = dict(job.stages)
            seconds[job.stage] = seconds.get(job.stage, 0) + (now - job.stage_started_at).total_seconds()
            job.stages = list(map(list, seconds.items()))
        job.stage, job.stage_started_at = stage, now
        return True

    def assert_owner(self) -> None:
        """Inside a transaction, makes sure that the job is still ours and stays so until the commit."""
        self.renew()

    @property
    def is_repeat(self) -> bool:
        """Whether an earlier attempt broke off. Risky items should then go one at a time, through `trying`."""
        return self.job.attempts > 1

    @contextmanager
    def trying(self, item: str) -> Iterator[None]:
        """Blames this item, and not the job, for a crash in the block. Raises SetAside once it has caused two."""
        item = printable(item)
        self.state.pop(lifecycle.IN_HAND, None)  # left by a worker that was told to stop
        if self.state.get(lifecycle.CRASHED_ON, []).count(item) >= MAX_CRASHES_ON_ITEM:
            raise SetAside("it keeps crashing the program that reads it, and was set aside")
        self.renew(memory={**self.state, lifecycle.IN_HAND: item})
        try:
            yield
        finally:
            self.renew(memory=self.state)

    def wait_for(self, stage: str, children: Iterable[tuple[str, dict[str, Any]]]) -> NoReturn:
        """Starts a job for each kind and params. When all have ended, well or not, the handler is run from the top."""
        self.children = self.parts(children)
        self.enter(str(stage))
        self.job.done, self.job.total = 0, len(self.children)
        raise Waiting

    @contextmanager
    def sharing(self, children: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[list[Job]]:
        """Starts jobs that run beside the block. After it, runs those that no worker has taken, and waits for all."""
        with transaction.atomic():
            self.renew()
            lifecycle.cancel_below(self.job.pk)  # left by an attempt that crashed
            parts = Job.objects.bulk_create(self.parts(children))
            lifecycle.wake_on_commit(part.queue for part in parts)
        offered_at = time.monotonic()
        yield parts
        jobs = Job.objects.filter(pk__in=[part.pk for part in parts])
        while jobs.active().exists():
            if time.monotonic() - offered_at >= HEAD_START_SECONDS and (part := lifecycle.claim(jobs, self.job.worker)):
                execute(part)
            else:
                time.sleep(0.05)
        self.renew()
        parts[:] = jobs.order_by("pk")

    def parts(self, children: Iterable[tuple[str, dict[str, Any]]]) -> list[Job]:
        job = self.job
        inherited = {"parent": job, "root_id": job.root_id or job.pk, "started_by_id": job.started_by_id}
        return [
            Job(kind=kind, params=params, queue=registry.handler_for(kind).queue, **inherited)
            for kind, params in children
        ]

    def renew(self, **fields: Any) -> None:
        if not lifecycle.held(self.job).update(heartbeat_at=Now(), **fields):
            raise Cancelled

    def report(self) -> dict[str, Any]:
        names = ("stage", "stage_started_at", "stages", "done", "total", "figures")
        return {name: getattr(self.job, name) for name in names}


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """Repeats a write in a thread with its own connection, through any outage of the database."""
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(seconds):
            try:
                action()
            except db.Error:
                db.connection.close()
        db.connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def execute(job: Job) -> None:
    log.info("%s started.", job)
    with repeating(partial(lifecycle.held(job).update, heartbeat_at=Now()), settings.VITRINE_LEASE_SECONDS / 6):
        try:
            record(outcome(job))
        except Cancelled:
            log.info("%s was cancelled.", job)
        except (KeyboardInterrupt, SystemExit):
            with suppress(db.Error):
                lifecycle.give_back(job)
            raise
        except (TypeError, ValueError, db.DataError, db.IntegrityError) as error:
            log.exception("The result of %s can't be stored.", job)
            lifecycle.finish(job, Job.State.FAILED, error=reason(error))


def outcome(job: Job) -> Callable[[], object]:
    """Calls the handler, and returns the write that records how it went."""
    run = Run(job)
    try:
        result = registry.handler_for(job.kind).function(run)
    except Waiting:
        return partial(lifecycle.wait, job, run.children, memory=run.state, **run.report())
    except registry.Failure as failure:
        log.info("%s failed: %s", job, failure)
        return partial(lifecycle.finish, job, Job.State.FAILED, error=printable(str(failure)))
    except PASSING_TROUBLE as error:
        log.warning("%s was interrupted on attempt %d: %s", job, job.attempts, reason(error))
        return partial(lifecycle.try_again, job, reason(error), RETRY_SECONDS * job.attempts**2)
    except Exception as error:
        log.exception("%s failed.", job)
        return partial(lifecycle.finish, job, Job.State.FAILED, error=reason(error))
    log.info("%s is done.", job)
    return partial(lifecycle.finish, job, Job.State.DONE, result=result, error="", **run.report())


def record(write: Callable[[], object]) -> None:
    """Waits out an outage: a job left to lose its lease would be taken for one that crashed its worker."""
    while True:
        with through_outage():
            write()
            return


@contextmanager
def through_outage() -> Iterator[None]:
    """For a step of a loop, which can wait for the next turn if the database is away."""
    try:
        yield
    except DATABASE_TROUBLE as error:
        if db.connection.in_atomic_block:
            raise
        log.warning("The database can't be used: %s", reason(error))
        db.connection.close()
        time.sleep(1)


def reason(error: Exception) -> str:
    return printable(f"{type(error).__name__}: {' '.join(str(error).split())}")


def printable(text: str) -> str:
    """PostgreSQL stores neither NUL nor half a surrogate pair, and errors quote all sorts of input."""
    return text[:2000].replace("\0", "").encode(errors="replace").decode()
