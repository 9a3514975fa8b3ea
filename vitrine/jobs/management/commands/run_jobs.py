from typing import Any

from django.core.management import BaseCommand, CommandParser

from vitrine.jobs import here, processes
from vitrine.jobs.models import QUEUES, Job


class Command(BaseCommand):
    help = "Runs the parts of one job that are on one queue. Commands such as `train` start it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job", type=int)
        parser.add_argument("queue", choices=QUEUES)

    def handle(self, *args: Any, job: int, queue: str, **options: Any) -> None:
        processes.exit_on_sigterm()
        jobs = Job.objects.family(job).filter(queue=queue)
        here.work_on(jobs, until=lambda idle_seconds: idle_seconds > here.LINGER_SECONDS)
