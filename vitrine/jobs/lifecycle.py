"""Every change of a job's state. Each is a conditional UPDATE, so any two of them may race."""

import logging
import uuid
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now

from vitrine.jobs import registry, waking
from vitrine.jobs.models import ACTIVE_STATES, Job, JobQuerySet

MAX_ATTEMPTS = 3
# Keys of a job's memory: the item that `Run.trying` is trying now, and those that it was trying at each crash.
IN_HAND, CRASHED_ON = "in_hand", "crashed_on"

State = Job.State
log = logging.getLogger(__name__)


def wake_on_commit(queues: Iterable[str]) -> None:
    for queue in set(queues):
        transaction.on_commit(partial(waking.wake, queue))


def enqueue(kind: str, params: dict[str, Any] | None = None, *, key: str | None = None, user: Any = None) -> Job:
    """Queues a job, or returns the one with the same key that is queued or under way."""
    queue = registry.handler_for(kind).queue
    while True:
        if key and (existing := Job.objects.active().filter(key=key).first()):
            return existing
        try:
            with transaction.atomic():
                job = Job.objects.create(kind=kind, params=params or {}, key=key or "", queue=queue, started_by=user)
        except IntegrityError as error:
            if "one_active_job_per_key" not in str(error) and "jobs_job.key" not in str(error):
                raise
        else:
            wake_on_commit([queue])
            return job


def claim(jobs: JobQuerySet, worker: str) -> Job | None:
    """Takes the next of these jobs. One that a person started goes ahead of the many parts of a long one."""
    ready = jobs.ready()
    oldest = ready.order_by("pk").values_list("pk", flat=True)
    while pk := oldest.filter(parent=None).first() or oldest.first():
        lease = uuid.uuid4().hex
        ready.filter(pk=pk).update(
            state=State.RUNNING,
            lease=lease,
            worker=worker,
            attempts=F("attempts") + 1,
            heartbeat_at=Now(),
            started_at=Coalesce("started_at", Now()),
        )
        if job := Job.objects.filter(pk=pk, lease=lease).first():
            return job
    return None


def held(job: Job) -> JobQuerySet:
    """The job's row, for as long as the claim that this copy came from stands."""
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, lease=job.lease)


def finish(job: Job, state: str, **fields: Any) -> bool:
    with transaction.atomic():
        finished = held(job).update(state=state, lease="", finished_at=Now(), **fields)
        if finished and job.parent_id:
            report_to_parent(job.parent_id)
    return bool(finished)


def report_to_parent(parent_id: int) -> None:
    parent = Job.objects.filter(pk=parent_id, state=State.WAITING)
    # This update locks the parent, so of two children that end together the second sees that the first has.
    if parent.update(done=F("done") + 1):
        resume_if_ready(parent)


def resume_if_ready(jobs: JobQuerySet) -> None:
    for pk, queue in jobs.filter(state=State.WAITING).values_list("pk", "queue"):
        if not Job.objects.active().filter(parent_id=pk).exists():
            Job.objects.filter(pk=pk, state=State.WAITING).update(state=State.QUEUED)
            wake_on_commit([queue])


def wait(job: Job, children: list[Job], **fields: Any) -> None:
    """Stores the children and frees the worker, both or neither."""
    state = State.WAITING if children else State.QUEUED
    with transaction.atomic():
        if held(job).update(state=state, lease="", attempts=0, error="", **fields):
            Job.objects.bulk_create(children, batch_size=500)
            wake_on_commit(child.queue for child in children or [job])


def give_back(job: Job) -> None:
    """For a worker that is told to stop: the job is not to blame, so the attempt doesn't count."""
    if held(job).update(state=State.QUEUED, lease="", attempts=F("attempts") - 1):
        wake_on_commit([job.queue])


def try_again(job: Job, error: str, delay: float = 0) -> None:
    """Queues the job again, or after its last attempt fails it."""
    if job.attempts >= MAX_ATTEMPTS:
        finish(job, State.FAILED, error=error)
    elif held(job).update(state=State.QUEUED, lease="", error=error, not_before=Now() + timedelta(seconds=delay)):
        wake_on_commit([job.queue])


def recover(jobs: JobQuerySet) -> None:
    """Deals with running jobs whose worker has died."""
    running = jobs.filter(state=State.RUNNING)
    for pk in running.values_list("pk", flat=True):
        with transaction.atomic():
            # A locked row has a live worker, in the middle of committing.
            if not (job := running.filter(pk=pk).select_for_update(skip_locked=True).first()):
                continue
            log.warning("%s lost its worker %s on attempt %d.", job, job.worker, job.attempts)
            if item := job.memory.pop(IN_HAND, None):  # the item takes the blame
                job.memory.setdefault(CRASHED_ON, []).append(item)
                job.attempts = 1
                held(job).update(attempts=job.attempts, memory=job.memory)
            try_again(job, f"Its worker crashed or was killed (attempt {job.attempts} of {MAX_ATTEMPTS}).")


def cancel(job: Job) -> None:
    """Cancels a job and its descendants. Those that are running stop at their next report of progress."""
    with transaction.atomic():
        # Children before parents is the order in which finishing locks them.
        cancel_below(job.pk)
        cancelled = _cancel(Job.objects.filter(pk=job.pk))
        cancel_below(job.pk)
        if cancelled and job.parent_id:
            report_to_parent(job.parent_id)
    job.refresh_from_db()


def cancel_below(pk: int) -> None:
    under_way = Job.objects.filter(parent_id=pk, state__in=[State.RUNNING, State.WAITING])
    for child in under_way.values_list("pk", flat=True):
        cancel_below(child)
    _cancel(Job.objects.filter(parent_id=pk))


def _cancel(jobs: JobQuerySet) -> int:
    return jobs.active().update(state=State.CANCELLED, lease="", finished_at=Now())


def retry(job: Job) -> Job:
    """Runs a failed or cancelled job again from the start. Returns it, or an active job that has its key."""
    fresh = {"attempts": 0, "memory": {}, "figures": {}, "stage": "", "stages": [], "done": 0, "total": 0, "error": ""}
    ended = Job.objects.filter(pk=job.pk).exclude(state__in=[*ACTIVE_STATES, State.DONE])
    try:
        with transaction.atomic():
            ended.update(state=State.QUEUED, not_before=Now(), started_at=None, finished_at=None, **fresh)
    except IntegrityError:
        return Job.objects.filter(key=job.key).active().first() or retry(job)
    wake_on_commit([job.queue])
    job.refresh_from_db()
    return job
