"""The scheduler's care of the queue."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Max
from django.db.models.functions import Now

from vitrine.jobs import lifecycle, waking
from vitrine.jobs.models import Job, JobQuerySet, Worker
from vitrine.jobs.registry import periodic

KEEP_JOBS = timedelta(days=90)
KEEP_DONE_PARTS = timedelta(days=1)


def recover_lapsed(jobs: JobQuerySet) -> None:
    lifecycle.recover(jobs.filter(heartbeat_at__lt=Now() - timedelta(seconds=settings.VITRINE_LEASE_SECONDS)))


@periodic(2)
def sweep() -> None:
    """Makes up for dead workers and lost messages."""
    recover_lapsed(Job.objects.all())
    busy = Job.objects.filter(state=Job.State.RUNNING).values("worker")
    idle_queues = Worker.objects.alive().exclude(name__in=busy).values("queue")
    for queue in Job.objects.ready().filter(queue__in=idle_queues).values_list("queue", flat=True).distinct():
        waking.wake(queue)


@periodic(3600)
def prune() -> None:
    """The latest job of each kind stays however old it is, as it says when that was last done."""
    roots = Job.objects.filter(parent=None)
    latest = roots.values("kind").annotate(latest=Max("pk")).values("latest")
    roots.filter(finished_at__lt=Now() - KEEP_JOBS).exclude(pk__in=latest).delete()
    Job.objects.filter(state=Job.State.DONE, children=None, root__finished_at__lt=Now() - KEEP_DONE_PARTS).delete()
    Worker.objects.filter(seen_at__lt=Now() - KEEP_DONE_PARTS).delete()
