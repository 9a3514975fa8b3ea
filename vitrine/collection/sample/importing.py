"""Fetches the sample from Cleveland, or draws one, and imports it."""

import json
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings

from vitrine.collection.importing import sources
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.readers import formats, paging
from vitrine.collection.importing.running import Progress, import_source, summary
from vitrine.collection.models import ImportRun, Work
from vitrine.collection.sample import drawn

SIZE = 1000
PICTURES_TRIED = 5
CLEVELAND = "The Cleveland Museum of Art"
QUERY = {"cc0": 1, "has_image": 1, "limit": 100, "skip": 0}
WEB_IMAGE = "images.web.url"


def import_sample(progress: Progress, **about: Any) -> dict[str, Any]:
    """The import's summary, with which sample it was. A collection that has works gets none."""
    is_unfinished = Work.objects.filter(is_sample=True, created_in__finished_at=None).exists()
    if Work.objects.exists() and not is_unfinished:
        return {**summary(ImportRun(pk=0)), "run": None, "sample": None}
    with tempfile.TemporaryDirectory(prefix="vitrine-sample-") as folder:
        catalogue = Path(folder, "catalogue.jsonl")
        try:
            kind, notes = "cleveland", []
            _write(catalogue, _from_cleveland(progress))
        except SourceError as error:
            kind, notes = "drawn", [f"No sample could be downloaded, so Vitrine drew one of its own. {error}"]
            _write(catalogue, drawn.draw_into(Path(folder), progress))
        run = import_source(str(catalogue), Options(), progress, is_sample=True, **about)
    run.source = f"Sample works from {CLEVELAND}" if kind == "cleveland" else "Sample works drawn by Vitrine"
    run.report["notes"] = [*notes, *run.report["notes"]]
    run.save()
    return {**summary(run), "sample": kind}


def _from_cleveland(progress: Progress) -> list[dict[str, Any]]:
    """If the server stops answering part of the way, the works so far are the sample."""
    works: list[dict[str, Any]] = []
    progress("Asking for the sample collection", 0, SIZE)
    try:
        with sources.opened(paging.with_query(settings.VITRINE_SAMPLE_URL, QUERY), Options()) as source:
            free = (row for row in formats.rows(source) if row.cells.get("share_license_status") == "CC0")
            for row in islice((row for row in free if row.cells.get(WEB_IMAGE)), SIZE):
                image = sources.address(str(row.cells[WEB_IMAGE]), row.base)
                works.append({**row.cells, "source": CLEVELAND, "image": image})
                progress("Asking for the sample collection", len(works), SIZE)
    except SourceError:
        if not works:
            raise
    if not works:
        raise SourceError(f"{settings.VITRINE_SAMPLE_URL} listed no CC0 work with an image.")
    _check_pictures([work["image"] for work in works[:PICTURES_TRIED]])
    return works


def _check_pictures(addresses: list[str]) -> None:
    """They are on another host, which a firewall may bar. A sample without them would show nothing."""
    for address in filter(sources.is_url, addresses):
        with suppress(SourceError), sources.opened(address, Options(), hurried=True):
            return
    raise SourceError(f"Its pictures, such as {addresses[0]}, can't be had.")


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, default=str) + "\n" for record in records)
