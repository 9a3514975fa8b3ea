import time
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from vitrine import logs
from vitrine.jobs import processes
from vitrine.jobs.models import QUEUES
from vitrine.operations import supervising


class Command(BaseCommand):
    help = "Runs Celery workers, and replaces any that ends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queues", nargs="*", metavar="QUEUE", help=f"any of {', '.join(QUEUES)} (default: all)")
        parser.add_argument("--processes", type=int, dest="count", help="for the default queue (default: one a core)")

    def handle(self, *args: Any, queues: list[str], count: int | None, **options: Any) -> None:
        if unknown := set(queues) - set(QUEUES):
            raise CommandError(f"There is no queue {unknown.pop()!r}. The queues are {', '.join(QUEUES)}.")
        if count is not None and count < 1:
            raise CommandError("--processes must be at least 1.")
        logs.to_standard_output()
        with supervising.Supervisor(supervising.workers(queues or QUEUES, count or processes.cores())) as supervisor:
            while True:
                supervisor.tend()
                time.sleep(0.2)
