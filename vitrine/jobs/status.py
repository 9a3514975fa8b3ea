"""How the workers and queues stand. All of it is read from the database, so it works with the broker down."""

from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now

from vitrine.jobs.models import Job, Worker


def workers() -> list[Worker]:
    return list(Worker.objects.alive().order_by("queue", "name"))


def queue_length() -> int:
    return Job.objects.filter(state=Job.State.QUEUED).count()


def lacks_worker(job: Job) -> bool:
    """Whether no live worker is on this job, and it or one of its parts needs a queue where none listens."""
    family = Job.objects.family(job.root_id or job.pk)
    heard_since = Now() - timedelta(seconds=settings.VITRINE_LEASE_SECONDS / 3)
    unserved = family.exclude(queue__in=Worker.objects.alive().values("queue"))
    return (
        unserved.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists()
        and not family.filter(state=Job.State.RUNNING, heartbeat_at__gt=heard_since).exists()
    )
