"""Tells Celery's workers that a queue has work. A message names no job, so losing or doubling one does no harm."""

import logging

from vitrine.jobs.models import Worker

TASK = "vitrine.work_through"

log = logging.getLogger(__name__)


def wake(queue: str) -> None:
    """Wakes one worker, which wakes the next if there is more. With none alive, the next to start looks for itself."""
    try:
        if Worker.objects.alive().filter(queue=queue).exists():
            from vitrine.celery import app

            app.send_task(TASK, args=[queue], queue=queue, ignore_result=True)
    except Exception as error:  # each transport has errors of its own
        log.warning("The broker can't be reached, so queued jobs will start when it is back: %s", error)
