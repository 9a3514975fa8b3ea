from argparse import SUPPRESS
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from vitrine.jobs import processes
from vitrine.operations import serving

MOST_PROCESSES_UNASKED = 4


class Command(BaseCommand):
    help = "Runs the web server, gunicorn, at the address in VITRINE_BIND (default: 127.0.0.1:8000)."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--processes", type=int, dest="count", help="(default: one a core, up to four)")
        parser.add_argument("--descriptor", type=int, help=SUPPRESS)  # a socket that `up` is listening on

    def handle(self, *args: Any, count: int | None, descriptor: int | None, **options: Any) -> None:
        if count is not None and count < 1:
            raise CommandError("--processes must be at least 1.")
        if descriptor is None:
            descriptor = serving.listen(*serving.address()).detach()
        serving.Server(descriptor, count or min(processes.cores(), MOST_PROCESSES_UNASKED)).run()
