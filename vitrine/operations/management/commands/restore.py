import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from vitrine.operations import schema
from vitrine.operations.backups import restoring


class Command(BaseCommand):
    help = "Loads a backup, made on SQLite or PostgreSQL, into either. All of it is loaded, or nothing changes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the backup's path, or - for standard input")
        parser.add_argument("--replace", action="store_true", help="discard the works and accounts that are here now")

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        if file != "-" and not Path(file).is_file():
            raise CommandError(f"There is no file {file}.")
        with ExitStack() as stack:
            source: IO[bytes]
            if file == "-":
                source = stack.enter_context(tempfile.TemporaryFile(dir=settings.VITRINE_HOME))
                shutil.copyfileobj(sys.stdin.buffer, source)
            else:
                source = stack.enter_context(Path(file).open("rb"))
            rows = restoring.restore(source, replace=replace)
        schema.bring_up_to_date()
        self.stdout.write(f"Restored {rows:,} rows.")
