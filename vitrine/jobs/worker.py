"""The Celery side of a worker: its one task, and its signs of life."""

import logging
import os
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from celery import signals
from django import db
from django.db.models.functions import Now

from vitrine import logs
from vitrine.celery import app
from vitrine.jobs import here, processes, running, waking
from vitrine.jobs.models import WORKER_SILENCE, Job, Worker

# Long enough to catch the next round of a job without waiting for the broker.
LINGER_SECONDS = 1

log = logging.getLogger(__name__)
presence = ExitStack()


@app.task(name=waking.TASK)
def work_through(queue: str) -> None:
    with running.through_outage():
        if waiting := Job.objects.filter(queue=queue).ready()[:2].count():
            if waiting > 1:
                waking.wake(queue)
            work_while_busy(queue, LINGER_SECONDS)


def work_while_busy(queue: str, linger: float) -> None:
    with running.through_outage():
        here.work_on(Job.objects.filter(queue=queue), until=lambda idle_seconds: idle_seconds > linger)


@signals.setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    logs.to_standard_output()


@signals.worker_ready.connect
def announce(**_: Any) -> None:
    queues = list(app.amqp.queues.consume_from)
    beat = partial(show_life, processes.worker_name(os.getpid()), queues)
    presence.enter_context(running.repeating(beat, WORKER_SILENCE.total_seconds() / 4))
    with suppress(db.Error):
        beat()
        for queue in Job.objects.ready().filter(queue__in=queues).values_list("queue", flat=True).distinct():
            waking.wake(queue)
    log.info("A worker is ready for the queue %s.", ", ".join(queues))


def show_life(name: str, queues: list[str]) -> None:
    for queue in queues:
        if not Worker.objects.filter(name=name, queue=queue).update(seen_at=Now()):
            Worker.objects.create(name=name, queue=queue)
