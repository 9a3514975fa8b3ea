"""Keeping the model in step with the collection: folding in new works, and knowing when to train again."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from vitrine.collection import changes
from vitrine.collection.batches import batched
from vitrine.collection.models import Image, Work
from vitrine.jobs import work
from vitrine.jobs.models import Job
from vitrine.modeling import analyses, analysing, encoding, training, versions
from vitrine.modeling.analyses import ENCODING, REGIONS, TEXT, WORDS
from vitrine.modeling.models import Analysis, LatePlacement, ModelVersion, Publication

IMPORTS = ("import", "import_sample")
# A job that failed or was cancelled is not started again unasked for this long.
PAUSE_AFTER_FAILURE = {"catch_up": timedelta(minutes=1), "encode": timedelta(hours=1), "refresh": timedelta(hours=1)}
# Edits come in bursts, so training waits for a lull, unless most of the collection is new.
LULL = timedelta(minutes=5)
URGENT_SHARE = 0.5


class Staleness(NamedTuple):
    changed_works: int
    share: float
    age: timedelta


def staleness() -> Staleness | None:
    """How far the live version is behind the collection."""
    live = versions.live()
    if live is None:
        return None
    changed = changes.count_since(live.revision)
    return Staleness(changed, changed / live.work_count, timezone.now() - live.created_at)


def catch_up(run: work.Run) -> None:
    """Analyse works that are new since the live version, and give each a place in its tree."""
    publication = Publication.get()
    live = publication.live
    if live is None:
        return
    revision, changed = changes.since(publication.caught_up_to)
    analysing.bring_up_to_date(run, [WORDS, REGIONS], publication.caught_up_to)
    model = versions.model(live)
    for batch in batched(sorted(changed.difference(model.work_ids.tolist()))):
        run.assert_owner()
        if documents := analyses.documents(Work.objects.public().filter(pk__in=batch), live.methods):
            placement = model.tree.place(documents)
            LatePlacement.objects.bulk_create(
                [
                    LatePlacement(version=live, work_id=document.id, leaf=leaf, typicality=typicality)
                    for document, leaf, typicality in zip(
                        documents, placement.leaf.tolist(), placement.typicality.tolist(), strict=True
                    )
                ],
                update_conflicts=True,
                unique_fields=["version", "work"],
                update_fields=["leaf", "typicality"],
            )
            Publication.note_curation()
    Publication.objects.filter(live=live).update(caught_up_to=revision)
    start_encoding(publication.caught_up_to)


def start_catching_up() -> None:
    behind = Publication.objects.filter(live__isnull=False, caught_up_to__lt=changes.current())
    if behind.exists() and not _importing() and _may_start("catch_up"):
        work.enqueue("catch_up", key="catch_up")


def start_encoding(since: int | None = None) -> None:
    if encoding.available() and _may_start("encode") and analyses.missing(ENCODING, since).exists():
        work.enqueue("encode", key="encode")


def start_training_if_due() -> None:
    """Judged from the latest version, so that one which was held back or rolled back is not made again."""
    if _importing() or _importing_by_command() or not _may_start(training.KIND):
        return
    last = Job.objects.filter(kind=training.KIND, state=Job.State.DONE).order_by("pk").last()
    latest = ModelVersion.objects.first()
    methods = _new_methods(latest) if latest else []
    # Workers whose code or WordNet differs from this process's would otherwise be asked again and again.
    if last and last.params.get("for_methods") == methods and _age(last) < PAUSE_AFTER_FAILURE[training.KIND]:
        methods = []
    is_due = Work.objects.public().exists() if latest is None or methods else _enough_has_changed(latest, last)
    if is_due:
        training.start(force=False, for_methods=methods)


def drop_outdated_analyses() -> None:
    """Drop what no stored version and no current method reads. An encoder that is only switched off keeps its work."""
    wanted = {name for methods in ModelVersion.objects.values_list("methods", flat=True) for name in methods.values()}
    for kind in (WORDS, REGIONS, *([ENCODING, TEXT] if encoding.available() else [])):
        Analysis.objects.filter(method__startswith=f"{kind}/").exclude(
            method__in=wanted | {analyses.method(kind)}
        ).delete()
    of_records = Q(method__startswith=f"{WORDS}/")
    of_images = Q(method__startswith=f"{REGIONS}/") | Q(method__startswith=f"{ENCODING}/")
    Analysis.objects.filter(of_records, ~Exists(Work.objects.filter(text_hash=OuterRef("input_hash")))).delete()
    Analysis.objects.filter(of_images, ~Exists(Image.objects.filter(pk=OuterRef("input_hash")))).delete()


def _enough_has_changed(latest: ModelVersion, last: Job | None) -> bool:
    checked_at, checked = (last.created_at, last.result["revision"]) if last else (latest.created_at, latest.revision)
    has_changed = changes.current() != checked
    policy, now = Publication.get(), timezone.now()
    if policy.retrain_every_days and now - checked_at >= timedelta(days=policy.retrain_every_days):
        return has_changed or last is None or last.result.get("rules") != training.rules_digest()
    if not (has_changed and policy.retrain_after_percent):
        return False
    share = changes.count_since(max(checked, latest.revision)) / latest.work_count
    if share * 100 < policy.retrain_after_percent:
        return False
    last_edit = Work.objects.order_by("revision").values_list("updated_at", flat=True).last()
    return share >= URGENT_SHARE or last_edit is None or now - last_edit >= LULL


def _new_methods(latest: ModelVersion) -> list[str]:
    """What an upgrade, WordNet's arrival, or an encoder that has now seen the collection brings."""
    found = [analyses.method(kind) for kind in (WORDS, REGIONS) if latest.methods[kind] != analyses.method(kind)]
    if encoding.available() and latest.methods.get(ENCODING) != (method := analyses.method(ENCODING)):
        last = Job.objects.filter(kind="encode").order_by("pk").last()
        if (last is None or last.finished_at) and _is_encoded(method, changes.current(), last and last.finished_at):
            found.append(method)
    return found


@lru_cache(maxsize=1)
def _is_encoded(method: str, revision: int, encoded_at: datetime | None) -> bool:
    """It counts every work, so it is asked again only when one of the arguments has changed."""
    return ENCODING in training.current_methods()


def _age(job: Job) -> timedelta:
    """Since it ended; nothing for one that is under way."""
    return timezone.now() - job.finished_at if job.finished_at else timedelta()


def _importing() -> bool:
    return Job.objects.active().filter(kind__in=IMPORTS).exists()


def _importing_by_command() -> bool:
    """Such an import has no job, and may have been killed, so it counts only while it keeps adding works."""
    latest = Work.objects.order_by("revision").select_related("created_in").last()
    if latest is None or (run := latest.created_in) is None or run.finished_at or run.job_key:
        return False
    return timezone.now() - latest.updated_at < LULL


def _may_start(kind: str) -> bool:
    last = Job.objects.filter(kind=kind).order_by("pk").last()
    return last is None or last.state == Job.State.DONE or _age(last) >= PAUSE_AFTER_FAILURE[kind]
