from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from vitrine import home
from vitrine.operations import launching, serving


class Command(BaseCommand):
    help = "Imports a catalogue, trains, and serves the site on this machine until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "source",
            nargs="?",
            metavar="SOURCE",
            help="a catalogue's path or address (default: a sample collection, if there are no works yet)",
        )
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s; 0 takes any free one)")

    def handle(self, *args: Any, source: str | None, port: int, **options: Any) -> None:
        if source and "://" not in source:
            source = str(Path(source).expanduser().absolute())
            if not Path(source).exists():
                raise CommandError(f"There is no file or folder {source}.")
        with ExitStack() as stack, suppress(KeyboardInterrupt):
            listener = stack.enter_context(serving.listen("127.0.0.1", port))
            try:
                stack.enter_context(home.locked(settings.VITRINE_HOME / "up.lock", wait=False))
            except BlockingIOError:
                raise CommandError(f"Vitrine is already running on the data in {settings.VITRINE_HOME}.") from None
            launching.run(listener, source)
