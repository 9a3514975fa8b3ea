"""From the paths and addresses in records to stored images, on several threads."""

import hashlib
import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from django.db import transaction

from vitrine.collection import decoding, renditions
from vitrine.collection.batches import batched
from vitrine.collection.decoding import BadImage
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.files import Archive
from vitrine.collection.importing.rows import Record
from vitrine.collection.importing.sources import Source, address
from vitrine.collection.models import Image, ImageOrigin, WorkImage
from vitrine.jobs.work import SetAside

DOWNLOADS = 8
# Each holds a picture's worth of memory.
DECODERS = min(os.cpu_count() or 1, 4)
# A smaller file is read once, for its digest and its pixels alike.
SMALL_BYTES = 16 * 1024**2
STORED_TOGETHER = 32
# A dry run downloads nothing, so this stands for whatever is at a new address.
NOT_FETCHED = "not fetched: "

Trying = Callable[[str], AbstractContextManager[None]]


class Location(NamedTuple):
    """Where a picture is. `stamp` changes when a file does, and is empty where that can't be told cheaply."""

    url: str
    name: str
    origin: str
    stamp: str


@dataclass
class Outcome:
    image_id: str = ""
    problems: list[str] = field(default_factory=list)
    prepared: renditions.Prepared | None = None


def locate(source: Source, reference: str, base: str) -> Location:
    if url := address(reference, base):
        return Location(url, "", url, _key(url))
    name = source.folder.find(reference, base)
    if source.folder.confined or isinstance(source.folder, Archive):
        return Location("", name, reference, "")
    path = os.path.normpath(source.folder.path(name))
    status = os.stat(path)  # noqa: PTH116
    return Location("", name, path, _key(f"{path}\n{status.st_size}\n{status.st_mtime_ns}"))


def find_by_name(source: Source, record: Record) -> None:
    """In a folder or a ZIP whose catalogue has no image column, a work's picture is the file named after it."""
    if source.document is None and "image_sources" not in record.values and not record.parent:
        for name in filter(None, (record.identifier, record.values.get("accession_number"))):
            if found := source.folder.pictures_named(name.replace("/", "_")):
                record.values["image_sources"], record.base = found[:1], ""
                source.note("There is no image column, so pictures were matched to works by id or accession number.")
                return


@contextmanager
def contents(source: Source, location: Location) -> Iterator[decoding.Source]:
    download = source.new_file()
    try:
        if location.url:
            source.fetcher.download(location.url, download, decoding.MAX_BYTES)
        path = download if location.url else source.folder.path(location.name)
        decoding.check_bytes(size := path.stat().st_size)
        yield path.read_bytes() if size <= SMALL_BYTES else path
    except PermissionError as error:
        raise SourceError(f"the file can't be read ({error.strerror})") from None
    finally:
        if location.url:
            download.unlink(missing_ok=True)


class Pictures:
    """With `trying`, pictures are loaded one at a time, each inside it, so that a crash can be laid to one of them."""

    def __init__(self, source: Source, trying: Trying | None = None) -> None:
        self.source, self.trying = source, trying
        self.decoders = threading.Semaphore(DECODERS)

    def attach(self, records: Sequence[Record], on_progress: Callable[[float], None]) -> None:
        """Gives each record that names images their ids, as "images". One that can't be had is None, and a warning."""
        located = {id(record): self._locations(record) for record in records if self._needs_images(record)}
        if not located or not self.source.options.images:
            return
        wanted = list(dict.fromkeys(each for found in located.values() for each in found if each))
        stamps = batched(each.stamp for each in wanted if each.stamp)
        known = {key: image for keys in stamps for key, image in ImageOrigin.objects.filter(key__in=keys).values_list()}
        outcomes = {each: Outcome(known[each.stamp]) for each in wanted if each.stamp in known}
        links = WorkImage.objects.filter(work__identifier__in=[record.identifier for record in records])
        missing = [each for each in wanted if each not in outcomes]
        for batch in batched(self._loaded(missing, set(links.values_list("image", flat=True))), STORED_TOGETHER):
            outcomes.update(batch)
            if not self.source.options.dry_run:
                _store(batch)
            on_progress(len(outcomes) / len(wanted))
        for record in records:
            if id(record) in located:
                found = [(each, outcomes[each]) if each else None for each in located[id(record)]]
                record.values["images"] = [(pair and pair[1].image_id) or None for pair in found]
                for location, outcome in filter(None, found):
                    record.warnings += [f"{location.url or location.name}: {problem}" for problem in outcome.problems]

    def _needs_images(self, record: Record) -> bool:
        """A staff export names its images by id too, and this installation may well have them."""
        image_ids = record.values.pop("image_ids", None)
        if image_ids and Image.objects.filter(pk__in=image_ids).count() == len(set(image_ids)):
            record.values["images"] = image_ids
            return False
        return "image_sources" in record.values

    def _locations(self, record: Record) -> list[Location | None]:
        found: list[Location | None] = []
        references = record.values["image_sources"]
        for place, reference in enumerate(references if self.source.options.images else ()):
            try:
                found.append(location := locate(self.source, reference, record.base))
                references[place] = location.origin
            except SourceError as error:
                found.append(None)
                record.warnings.append(f"{reference[:300]}: {error}")
        return found

    def _loaded(self, locations: list[Location], stored: Collection[str]) -> Iterator[tuple[Location, Outcome]]:
        """In order of arrival. Only a few are under way at once, so results can't pile up."""
        if self.trying:
            yield from ((each, self._load_alone(each, stored, self.trying)) for each in locations)
            return
        downloading = any(each.url for each in locations) and self.source.fetcher
        threads = DOWNLOADS if downloading else DECODERS
        waiting = iter(locations)
        running: dict[Future[Outcome], Location] = {}
        pool = ThreadPoolExecutor(threads)
        try:
            while True:
                for each in islice(waiting, 4 * threads - len(running)):
                    running[pool.submit(self._load, each, stored)] = each
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _load_alone(self, location: Location, stored: Collection[str], trying: Trying) -> Outcome:
        try:
            with trying(location.url or location.name):
                return self._load(location, stored)
        except SetAside as reason:
            return Outcome(problems=[str(reason)])

    def _load(self, location: Location, stored: Collection[str]) -> Outcome:
        dry_run = self.source.options.dry_run
        if location.url and dry_run:
            return Outcome(NOT_FETCHED + location.url)
        try:
            with contents(self.source, location) as content:
                image_id = renditions.digest(content)
                if image_id in stored:
                    return Outcome(image_id)
                with self.decoders:
                    prepared = renditions.prepare(content, image_id)
                return Outcome(image_id, prepared.warnings, None if dry_run else prepared)
        except (SourceError, BadImage) as error:
            return Outcome(problems=[str(error)])


@transaction.atomic
def _store(batch: list[tuple[Location, Outcome]]) -> None:
    renditions.store([outcome.prepared for _, outcome in batch if outcome.prepared])
    origins = [
        ImageOrigin(key=each.stamp, image_id=outcome.image_id)
        for each, outcome in batch
        if each.stamp and outcome.image_id
    ]
    ImageOrigin.objects.bulk_create(origins, ignore_conflicts=True)
    for _, outcome in batch:
        outcome.prepared = None


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
