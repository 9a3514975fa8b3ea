from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from vitrine.jobs.models import QUEUES
from vitrine.operations import health, serving


class Command(BaseCommand):
    help = "Fails unless the web server, the scheduler or a queue's worker is alive on this machine."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("service", choices=["web", "scheduler", *QUEUES])

    def handle(self, *args: Any, service: str, **options: Any) -> None:
        if service == "web":
            alive = health.web_answers(*serving.address())
        else:
            alive = health.scheduler_is_here() if service == "scheduler" else health.worker_is_here(service)
        if not alive:
            raise CommandError(f"{service} shows no sign of life.")
