"""Comparing records with the collection and writing what differs. A dry run does all but the writing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from django.db import transaction

from vitrine.collection.batches import batched
from vitrine.collection.importing import merging, states
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.reports import Report
from vitrine.collection.importing.rows import Record
from vitrine.collection.importing.states import State
from vitrine.collection.models import Image, ImportChange, Revision, Work

# Unless from a staff export, a new work needs one of these.
# A row with none is a footer, or meant for a work that isn't here.
_SUBSTANCE = ("title", "object_name", "description", "artists", "accession_number", "medium", "tags", "image_sources")
# What a staff export brings with it is no sign that a curator has since worked on the record.
CURATED = ("edited_fields", "tag_decisions")


class Writer:
    def __init__(self, report: Report, options: Options, is_sample: bool) -> None:
        self.report, self.options, self.run, self.is_sample = report, options, report.run, is_sample
        # How many sample works made way, or would.
        self.samples = 0

    @transaction.atomic
    def write(self, records: Sequence[Record]) -> None:
        Revision.lock()
        identifiers = [record.identifier for record in records]
        existing = {
            state["identifier"]: state for state in states.load(identifier__in=identifiers, is_sample=self.is_sample)
        }
        # A job that is run again after a crash still reports what it did the first time.
        earlier = set(
            self.run.changes.filter(work__in=[state["id"] for state in existing.values()]).values_list(
                "work", flat=True
            )
        )
        new: list[State] = []
        altered: list[tuple[State, dict[str, Any]]] = []
        for record in records:
            state = existing.get(record.identifier) or self._blank(record.identifier)
            if not (state["id"] or "edited_fields" in record.values or any(map(record.values.get, _SUBSTANCE))):
                reason = "it matches no work, and has no title, image or description to make one from"
                self.report.reject(record.place, record.identifier, reason, {"id": record.identifier})
                continue
            changed = merging.changes(record, state, self.options.overwrite_edits)
            after = state | changed
            if not state["id"]:
                new.append(after)
            elif changed:
                altered.append((state, changed))
            shown = {name: value for name, value in changed.items() if name not in merging.BOOKKEEPING}
            action = "updated" if shown or state["id"] in earlier else "unchanged"
            self.report.count("created" if state["created_in_id"] == self.run.pk else action, state, shown)
            self._note(record, after)
        if self.options.dry_run:
            self.samples = self.samples or (Work.objects.filter(is_sample=True).count() if new else 0)
            return
        with self._apart_from_samples() if new else nullcontext():
            states.create(new)
        curated = [state for state in new if any(state[name] for name in CURATED)]
        self._remember((state, {}, {name: state[name] for name in CURATED}) for state in curated)
        self._alter(altered)

    def unpublish(self, keys: Iterable[int]) -> None:
        for batch in batched(keys):
            with transaction.atomic():
                Revision.lock()
                altered: list[tuple[State, dict[str, Any]]] = [
                    (state, {"published": False, "left_export": True}) for state in states.load(pk__in=batch)
                ]
                for state, changed in altered:
                    self.report.count("unpublished", state, {"published": False})
                    if "published" in state["edited_fields"]:
                        changed["edited_fields"] = [name for name in state["edited_fields"] if name != "published"]
                        message = "a curator had published it, but it has left the source, so it is unpublished"
                        self.report.warn("sync", state["identifier"], message)
                if not self.options.dry_run:
                    self._alter(altered)

    @contextmanager
    def _apart_from_samples(self) -> Iterator[None]:
        """Sample works go in the same transaction that brings a museum's own."""
        others = Work.objects.filter(is_sample=not self.is_sample)
        if not others.exists():
            yield
            return
        if self.is_sample:
            raise SourceError("The collection has works of its own now, so the sample was left out.")
        image_ids = list(others.values_list("images__image", flat=True))
        self.samples += others.count()
        others.delete()
        yield
        for batch in batched(image_ids):
            Image.objects.filter(pk__in=batch, uses=None).delete()

    def _blank(self, identifier: str) -> State:
        return states.BLANK | {"identifier": identifier, "is_sample": self.is_sample, "created_in_id": self.run.pk}

    def _note(self, record: Record, after: State) -> None:
        counts = self.report.counts
        undecided = "image_max_size" not in after["edited_fields"]
        counts["capped"] += after["in_copyright"] and after["image_max_size"] is not None and undecided
        counts["hidden"] += record.values.get("published") is False
        for name in after["extra"].keys() - self.report.extra_columns.keys():
            self.report.extra_columns[name] = after["extra"][name][:100]
        for warning in record.warnings:
            self.report.warn(record.place, record.identifier, warning)

    def _alter(self, altered: list[tuple[State, dict[str, Any]]]) -> None:
        states.update([(state | changed, changed) for state, changed in altered])
        visible = (pair for pair in altered if pair[1].keys() - merging.BOOKKEEPING)
        self._remember((state, {name: state[name] for name in changed}, changed) for state, changed in visible)

    def _remember(self, entries: Iterable[tuple[State, dict[str, Any], dict[str, Any]]]) -> None:
        ImportChange.objects.bulk_create(
            ImportChange(run=self.run, work_id=state["id"], before=before, after=after)
            for state, before, after in entries
        )
