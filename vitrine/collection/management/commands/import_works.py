import json
import time
from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from vitrine.collection.importing import reports, undoing
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.running import import_source
from vitrine.collection.models import ImportRun

LINES_SHOWN = 20
REDRAW_SECONDS = 0.1


def column_and_field(text: str) -> tuple[str, str]:
    column, _, field = text.rpartition("=")
    if not column:
        raise ArgumentTypeError("write it as COLUMN=FIELD, such as Maker=artists")
    return column.strip(), field.strip()


class Command(BaseCommand):
    help = "Imports or updates works from a file, a folder, a ZIP or an address."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("source", nargs="?", help="CSV, Excel, JSON, LIDO, Linked Art, IIIF, a ZIP or a folder")
        what.add_argument("--undo", action="store_true", help="take back the latest import")
        add = parser.add_argument
        add("--dry-run", action="store_true", help="report what would change, and change nothing")
        add("--no-images", dest="images", action="store_false", help="read the records only")
        add("--json", action="store_true", help="print the report as JSON")
        add("--sync", action="store_true", help="also unpublish imported works that the source no longer has")
        add("--force", action="store_true", help="sync however many works that is")
        add("--overwrite-edits", action="store_true", help="let the source win over curators' edits")
        add("--key", default="", metavar="COLUMN", help="match rows to works by this column")
        add("--map", action="append", default=[], type=column_and_field, metavar="COLUMN=FIELD", help="may be repeated")
        add("--encoding", default="", help="such as utf-8, windows-1251 or mac-roman")
        add("--separator", default="", help="between cells: a character, or tab")
        add("--tag-separator", default="", help="between the tags in a cell")
        add("--sheet", default="", help="the sheet of a workbook to read")
        add("--rejected", type=Path, metavar="FILE", help="write the rejected rows, with their reasons, as CSV")

    def handle(self, **given: Any) -> None:
        try:
            if given["undo"]:
                self.undo(given["json"], given["dry_run"])
                return
            chosen = {field.name: given[field.name] for field in fields(Options) if field.name in given}
            run = self.run(given["source"], Options(**chosen, mapping=dict(given["map"])))
        except SourceError as error:
            raise CommandError(printable(str(error))) from None
        result = reports.summary(run)
        if not run.dry_run:
            del result["changes"]
        self.stdout.write(json.dumps(result) if given["json"] else "\n".join(map(printable, described(result))))
        if given["rejected"]:
            with given["rejected"].open("w", encoding="utf-8", newline="") as file:
                file.writelines(reports.rejected_csv(run))
        if result["rejected"] and not (result["created"] or result["updated"] or result["unchanged"]):
            raise CommandError(
                printable("No row could be imported. {place}: {reason}.".format(**result["rejected"][0]))
            )

    def run(self, source: str, options: Options) -> ImportRun:
        """Runs here rather than on a worker, which may not see this machine's files."""
        from vitrine.jobs.bars import Bars

        drawn_at = 0.0

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal drawn_at
            if time.monotonic() - drawn_at > REDRAW_SECONDS:
                drawn_at = time.monotonic()
                bars.draw({stage: (done, total)})

        with Bars() as bars:
            return import_source(source, options, progress)

    def undo(self, as_json: bool, dry_run: bool) -> None:
        run = undoing.undoable()
        if run is None:
            raise CommandError("There is no import to undo.")
        if dry_run:
            self.stdout.write(json.dumps(reports.summary(run)) if as_json else printable(f"{run} would be undone."))
            return
        counts = undoing.undo(run)
        words = "{run} is undone: {removed:,} works removed, {restored:,} restored, {kept:,} kept for curators' edits."
        self.stdout.write(json.dumps(counts) if as_json else printable(words.format(run=run, **counts)))


def described(result: dict[str, Any]) -> list[str]:
    lines = ["Rejected {place}: {reason}".format(**each) for each in result["rejected"][:LINES_SHOWN]]
    lines += result["warnings"][:LINES_SHOWN]
    if max(len(result["rejected"]), len(result["warnings"])) > LINES_SHOWN:
        lines.append("There are more: use --json, or --rejected FILE.")
    for change in result.get("changes", [])[:LINES_SHOWN]:
        lines.append(
            f"Would be {change['action']}: {change['id']} {change['title'][:60]} {list(change['fields']) or ''}"
        )
    counts = "{created:,} created, {updated:,} updated, {unchanged:,} unchanged, {rejected_count:,} rejected"
    counts += ", {unpublished:,} unpublished" if result["unpublished"] else ""
    return [
        *lines,
        counts.format(**result) + (". This was a dry run: nothing was changed." if result["dry_run"] else "."),
    ]


def printable(line: str) -> str:
    """A catalogue's text may hold a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in line)
