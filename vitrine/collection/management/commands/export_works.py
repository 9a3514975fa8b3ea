from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from vitrine.collection import exporting
from vitrine.collection.cells import BYTE_ORDER_MARK
from vitrine.collection.models import Work


class Command(BaseCommand):
    help = "Writes the published works and their public fields, or with --staff everything."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=["csv", "jsonl", "zip"], default="csv", help="zip adds the images")
        parser.add_argument("--staff", action="store_true", help="include unpublished works and private fields")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write here instead of to standard output")

    def handle(self, format: str, staff: bool, out: Path | None, **_: Any) -> None:
        works = Work.objects.all()
        if format == "zip":
            if not (staff and out):
                raise CommandError("A ZIP holds private fields and full-size images, so it needs --staff and --out.")
            with out.open("wb") as archive:
                exporting.write_archive(works, archive)
            return
        lines = (exporting.csv_lines if format == "csv" else exporting.jsonl_lines)(works, staff)
        with out.open("w", encoding="utf-8", newline="") if out else nullcontext(self.stdout) as file:
            if out and format == "csv":
                file.write(BYTE_ORDER_MARK)
            for line in lines:
                file.write(line)
