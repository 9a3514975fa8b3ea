"""One import, from a source to its report."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from vitrine.collection.batches import BATCH_SIZE, batched
from vitrine.collection.importing import matching, reading, sources
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.pictures import Pictures, Trying, find_by_name
from vitrine.collection.importing.records import Converter
from vitrine.collection.importing.reports import Report, summary
from vitrine.collection.importing.rows import Rejected, Row
from vitrine.collection.importing.sources import Source
from vitrine.collection.importing.staging import Stage
from vitrine.collection.importing.values import text
from vitrine.collection.importing.writing import Writer
from vitrine.collection.models import ImportRun, Work
from vitrine.collection.visibility import COPYRIGHT_SIZE

__all__ = ["Progress", "import_source", "summary"]

LOOK_AHEAD = 200
# A sync may unpublish this share of the works unforced; or, in a small collection, a few, up to half of them.
SYNC_SHARE = 0.2
SYNC_FEW = 5

Progress = Callable[[str, int, int], None]


def import_source(
    name: str,
    options: Options,
    progress: Progress = lambda *_: None,
    *,
    is_sample: bool = False,
    trying: Trying | None = None,
    **about: Any,
) -> ImportRun:
    """`about` is more fields for the `ImportRun`. On a `SourceError` the collection is as it was."""
    with sources.opened(name, options) as source, closing((stage := Stage(source.new_file())).db):
        run = _started(name, options, about)
        report = Report(run)
        try:
            _stage(source, stage, report, progress)
            leaving = _leaving(source, stage, report) if options.sync else array("q")
        except SourceError:
            if not (run.works.exists() or run.changes.exists()):
                run.delete()
            raise
        total = stage.count()
        writer, pictures = Writer(report, options, is_sample), Pictures(source, trying)
        for number, records in enumerate(batched(stage.records())):

            def advance(share: float, done: int = number * BATCH_SIZE, size: int = len(records)) -> None:
                progress("Checking works" if options.dry_run else "Importing works", done + int(share * size), total)

            advance(0)
            pictures.attach(records, advance)
            writer.write(records)
            advance(1)
        writer.unpublish(leaving)
        if writer.samples:
            source.note(f"The {writer.samples:,} sample works {'would be' if options.dry_run else 'were'} removed.")
        run.finished_at = timezone.now()
        report.save([*source.notes, *_notes(report)])
        return run


def _started(name: str, options: Options, about: dict[str, Any]) -> ImportRun:
    if "job_key" in about and (run := ImportRun.objects.filter(job_key=about["job_key"]).first()):
        run.problems.all().delete()
        return run
    return ImportRun.objects.create(source=text(name), options=asdict(options), dry_run=options.dry_run, **about)


def _stage(source: Source, stage: Stage, report: Report, progress: Progress) -> None:
    progress("Reading the catalogue", 0, 0)
    converter, _, rows = reading.begin(source, LOOK_AHEAD)
    layout = converter.overall
    if (
        layout.mapping
        and layout.columns.keys().isdisjoint({"id", "title", "images", "accession_number"})
        and not converter.key
    ):
        raise SourceError(
            f"No column is an id, a title or an image. The columns are: {', '.join(converter.names[:20])}."
            " Say which is which (--map COLUMN=FIELD), or give the separator or the encoding."
        )
    _stage_rows(source, rows, converter, stage, report, progress)
    for view in stage.attach_views():
        view.warnings.append("its parent is not in the source, so it is a work of its own")
        try:
            stage.add(view)
        except Rejected as reason:
            report.reject(view.place, view.identifier, str(reason), {})
    if converter.key and stage.count():
        for place, problem in matching.by_key(stage, layout, converter.key):
            report.reject(place, "", problem, {})
            report.counts["unidentified"] += 1
    elif stage.lacks_ids:
        matching.without_ids(stage)
        source.note(
            "There is no id column, so works are known by their accession number, or else by their title, artists,"
            " date, medium and images. To be sure that a changed row updates its work, choose a key column (--key)."
        )
    if not stage.count() and not report.counts["rejected_count"]:
        raise SourceError("The source has no works to import.")


def _stage_rows(
    source: Source, rows: Iterator[Row], converter: Converter, stage: Stage, report: Report, progress: Progress
) -> None:
    for number, row in enumerate(rows, 1):
        try:
            if record := converter.record(row):
                find_by_name(source, record)
                stage.add(record)
        except Rejected as reason:
            report.reject(row.place, reason.identifier, str(reason), row.cells)
            stage.mention(reason.identifier)
            report.counts["unidentified"] += not reason.identifier
        if number % 100 == 0:
            progress("Reading the catalogue", number, 0)


def _leaving(source: Source, stage: Stage, report: Report) -> array:
    """The keys of the published works that earlier imports made and this source doesn't have."""
    # One that left before and is published was put back by a curator.
    works = Work.objects.public().filter(created_in__isnull=False, is_sample=False, left_export=False)
    leaving = array("q", (key for key, name in works.values_list("pk", "identifier").iterator() if not stage.has(name)))
    total = works.count()
    objection = ""
    if len(leaving) > max(SYNC_SHARE * total, min(SYNC_FEW, total / 2)):
        objection = f"The sync would unpublish {len(leaving):,} of {total:,} works. Is this the whole export?"
    elif leaving and (unread := report.counts["unidentified"]):
        objection = f"The sync would unpublish {len(leaving):,} works, which may be among {unread:,} rejected rows."
    if objection and not source.options.force:
        objection += " To go ahead, force it (--force)."
        if not source.options.dry_run:
            raise SourceError(f"{objection} Nothing was changed.")
        source.note(objection)
        report.guard = objection
    return leaving


def _notes(report: Report) -> Iterator[str]:
    if capped := report.counts["capped"]:
        yield f"Works in copyright: {capped:,}. Their public size is {COPYRIGHT_SIZE} pixels until a curator decides."
    if hidden := report.counts["hidden"]:
        yield f"Works that the source doesn't clearly mark as public, and that are not published: {hidden:,}."
