"""Runs a job from the command line, where there may be no worker, broker or scheduler."""

import os
import signal
import time
from collections.abc import Callable

from django.conf import settings

from vitrine.jobs import lifecycle, processes, running, tasks
from vitrine.jobs.models import QUEUES, Job, JobQuerySet

STANDARD_ERROR = 2
POLL_SECONDS = 0.1
# A helper stays this long for the next round of a job, since a new one has to import and load everything again.
LINGER_SECONDS = 3


def run_here(job: Job) -> Job:
    """Returns the job once it has ended. Workers that are running share the work, as they claim from the same rows."""
    root_id = job.root_id or job.pk
    if settings.VITRINE_JOBS_IN_PROCESS:
        family = Job.objects.family(root_id)
        work_on(family, until=lambda idle_seconds: not family.active().exists())
    else:
        supervise(root_id)
    job.refresh_from_db()
    return job


def work_on(jobs: JobQuerySet, until: Callable[[float], bool]) -> None:
    """Runs these jobs in this process. Whenever none is ready, `until` is asked, given the seconds spent idle."""
    idle_since = time.monotonic()
    while True:
        if job := lifecycle.claim(jobs, processes.worker_name(os.getpid())):
            running.execute(job)
            idle_since = time.monotonic()
        elif until(time.monotonic() - idle_since):
            return
        else:
            time.sleep(POLL_SECONDS)


def supervise(root_id: int) -> None:
    """Jobs run in helper processes, so that one which crashes can be set aside as it would be on a worker."""
    from vitrine.jobs.bars import Bars

    family = Job.objects.family(root_id)
    helpers: dict[processes.Child, str] = {}
    processes.exit_on_sigterm(status=128 + signal.SIGTERM)
    try:
        with Bars() as bars:
            while family.active().exists():
                bars.show(family)
                clear_ended(helpers, family)
                tasks.recover_lapsed(family)
                for queue in QUEUES:
                    if needs_helper(family.filter(queue=queue), queue, list(helpers.values()).count(queue)):
                        arguments = ["run_jobs", str(root_id), queue]
                        environment = processes.environment_for(queue)
                        helpers[processes.Child(arguments, environment, stdout=STANDARD_ERROR)] = queue
                time.sleep(POLL_SECONDS)
            bars.show(family)
    finally:
        processes.stop(helpers)


def needs_helper(jobs: JobQuerySet, queue: str, present: int) -> bool:
    most = processes.cores() if queue == "default" else 1
    return present < most and jobs.ready().exists() and present < jobs.filter(state__in=["queued", "running"]).count()


def clear_ended(helpers: dict[processes.Child, str], family: JobQuerySet) -> None:
    for helper in [helper for helper in helpers if helper.has_ended]:
        del helpers[helper]
        had_work = family.filter(worker=processes.worker_name(helper.process.pid)).exists()
        helper.clear_away(blame=True)
        if helper.process.returncode > 0 and not had_work:
            raise ChildProcessError("A process to run the job could not start.")
