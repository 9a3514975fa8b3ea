import os
import resource
import signal
import sys
import warnings
from typing import Any, NoReturn

from celery import signals
from celery.exceptions import SecurityWarning, WorkerTerminate
from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from vitrine.celery import app
from vitrine.jobs import processes
from vitrine.jobs.models import QUEUES
from vitrine.jobs.worker import work_while_busy

# Python keeps what it has once allocated. A worker that has grown past this ends when it is idle, and is replaced.
IDLE_MEMORY_BYTES = 300 * 2**20
# Longer than the pause between two passes of a shared training.
IDLE_SECONDS = 10
EMBEDDED_POLL_SECONDS = 0.4
# On a machine that also serves the site, visitors come first.
NICENESS = 5


class Command(BaseCommand):
    help = "Runs one Celery worker in one process. `worker` and `up` start it, and replace it when it ends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=QUEUES)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        os.nice(NICENESS)
        if not settings.REDIS_URL:
            from kombu.transport.sqlalchemy import Transport

            # Given as an option, this would reach SQLAlchemy, which refuses it.
            Transport.polling_interval = EMBEDDED_POLL_SECONDS
        # Every worker would warn root to use an option that this command doesn't have.
        warnings.simplefilter("ignore", SecurityWarning)
        signals.worker_ready.connect(stop_at_once_on_sigterm)
        signals.task_postrun.connect(end_if_grown)
        # The solo pool, since forking a process that has SQLite open in another thread is unsafe.
        worker = app.Worker(
            hostname=processes.worker_name(os.getpid()),
            queues=[queue],
            pool_cls="solo",
            concurrency=1,
            quiet=True,
            without_heartbeat=True,
        )
        worker.start()
        sys.exit(worker.exitcode)


def terminate(*_: Any) -> NoReturn:
    raise WorkerTerminate(0)


def stop_at_once_on_sigterm(**_: Any) -> None:
    """Celery would wait for the job to end, which may take hours. Here it goes back in the queue."""
    signal.signal(signal.SIGTERM, terminate)


def end_if_grown(args: list[str], **_: Any) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if peak > IDLE_MEMORY_BYTES:
        work_while_busy(args[0], IDLE_SECONDS)
        terminate()
