"""Long work as rows. The row, never a broker's message, says what is to be done and who is doing it."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

QUEUES = ("default", "training", "encoding")
ACTIVE_STATES = ("queued", "running", "waiting")
WORKER_SILENCE = timedelta(seconds=10)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=ACTIVE_STATES)

    def ready(self) -> "JobQuerySet":
        return self.filter(state=Job.State.QUEUED, not_before__lte=Now())

    def family(self, root_id: int) -> "JobQuerySet":
        """A job that nothing else started, and all its descendants."""
        return self.filter(models.Q(pk=root_id) | models.Q(root_id=root_id))


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        WAITING = "waiting", _("Waiting for its parts")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=64)
    key = models.TextField(blank=True, default="")
    params = models.JSONField(default=dict)
    queue = models.CharField(max_length=16, default="default")
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    root = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="descendants")
    memory = models.JSONField(default=dict)

    attempts = models.PositiveSmallIntegerField(default=0)
    not_before = models.DateTimeField(db_default=Now())
    # A new token for each claim. Every write by a worker names it, so one that was given up for dead can do no harm.
    lease = models.CharField(max_length=32, blank=True, default="")
    worker = models.TextField(blank=True, default="")
    heartbeat_at = models.DateTimeField(null=True, blank=True)

    stage = models.TextField(blank=True, default="")
    stage_started_at = models.DateTimeField(null=True, blank=True)
    # Those before it, each as its name and its seconds.
    stages = models.JSONField(default=list, db_default=[])
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    figures = models.JSONField(default=dict)
    result: Any = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True, default="")

    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "queue"]), models.Index(fields=["kind", "state"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(state__in=ACTIVE_STATES) & ~models.Q(key=""),
                name="one_active_job_per_key",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} #{self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES

    @property
    def seconds_left(self) -> float | None:
        """For the present stage, at its pace so far."""
        if not (self.is_active and self.stage_started_at and 0 < self.done <= self.total):
            return None
        return (timezone.now() - self.stage_started_at).total_seconds() * (self.total - self.done) / self.done


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gt=Now() - WORKER_SILENCE)


class Worker(models.Model):
    """A Celery worker's sign of life, one row for each queue that it serves."""

    name = models.TextField()
    queue = models.CharField(max_length=16)
    seen_at = models.DateTimeField(db_default=Now())

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
