"""How the workers and queues stand. All of it is read from the database, so it works with the broker down."""

from vitrine.jobs.models import Job, Worker


def workers() -> list[Worker]:
    return list(Worker.objects.alive().order_by("queue", "name"))


def queue_length() -> int:
    return Job.objects.filter(state=Job.State.QUEUED).count()


def lacks_worker(job: Job) -> bool:
    """Whether nothing is running for this job, and it or one of its parts is queued where no worker listens."""
    family = Job.objects.family(job.root_id or job.pk)
    unserved = family.filter(state=Job.State.QUEUED).exclude(queue__in=Worker.objects.alive().values("queue"))
    return unserved.exists() and not family.filter(state=Job.State.RUNNING).exists()
