import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from vitrine.operations.backups import saving


class Command(BaseCommand):
    help = "Saves records, images, models, curators' work and accounts to one file. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a new file's path, or - for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-":
            saving.save(sys.stdout.buffer)
            return
        path = Path(file)
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent}.")
        # It takes its name only when it is whole. It holds password hashes, so only its owner may read it.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder, (Path(folder) / "part").open("wb") as part:
            os.fchmod(part.fileno(), 0o600)
            rows = saving.save(part)
            part.flush()
            os.fsync(part.fileno())
            Path(part.name).rename(path)
        self.stdout.write(f"Saved {rows:,} rows to {path} ({path.stat().st_size / 1e6:,.1f} MB).")
