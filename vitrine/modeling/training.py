"""The training job: analyse what is missing, learn a new version, and publish it if it may be."""

import gc
import hashlib
import json
import time
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from vitrine.collection import changes
from vitrine.collection.models import Work
from vitrine.jobs import work
from vitrine.jobs.models import Job
from vitrine.modeling import analyses, analysing, comparing, encoding, publishing, succession, versions
from vitrine.modeling.analyses import ENCODING, REGIONS, WORDS
from vitrine.modeling.models import Chunk, Group, ModelVersion, Publication, SenseCorrection, WordRule

if TYPE_CHECKING:
    from vitrine.modeling.bundle import Bundle
    from vitrine.modeling.storage import Draft
    from vitrine.modeling.tree import Tree

KIND = "refresh"
# Raise this when a change to the code should make installations train again.
FORMAT = 1
# Training waits for the encoder until it has seen this share of the pictures, and uses the papers' features meanwhile.
MIN_ENCODED_SHARE = 0.9


def start(user: Any = None, options: dict[str, Any] | None = None, *, force: bool = True, **notes: Any) -> Job:
    """Queue a training, or return the one under way.

    `options` override the tree's defaults; None keeps the live version's. Without `force`, the job makes no new version
    when nothing has changed since the last. `notes` are kept in the job's params.
    """
    return work.enqueue(KIND, {"options": options, "force": force, **notes}, key=KIND, user=user)


def current_methods() -> dict[str, str]:
    """The analyses that a training would use now."""
    kinds = [WORDS, REGIONS]
    if encoding.available():
        pictured = analyses.subjects(ENCODING).count()
        if pictured and analyses.analysed(ENCODING).count() >= MIN_ENCODED_SHARE * pictured:
            kinds.append(ENCODING)
    return {kind: analyses.method(kind) for kind in kinds}


def rules_digest() -> str:
    """A hash of what curators have said about words, which the collection's revision doesn't follow."""
    return hashlib.sha256(json.dumps(_rules()).encode()).hexdigest()


def _rules() -> list[tuple[Any, ...]]:
    senses = SenseCorrection.objects.values_list("work", "lemma", "synset")
    return [*senses, *WordRule.objects.order_by("word", "kind").values_list("word", "kind")]


def refresh(run: work.Run) -> dict[str, Any]:
    # Read first, so that whatever changes from here on is folded in later.
    revision = changes.current()
    analysing.bring_up_to_date(run, [WORDS, REGIONS])
    result = {"revision": revision, "rules": rules_digest(), "version": None, "published": False, "skipped": True}
    if not Work.objects.public().exists():
        return result

    live = versions.live()
    methods = current_methods()
    if live and ENCODING not in methods and live.uses_encoder and encoding.available():
        # Without the encoder, the next tree would be a worse one, made afresh, and curators' groups would lose it.
        with suppress(work.Failure):
            analysing.bring_up_to_date(run, [ENCODING])
    options = run.params.get("options")
    version = ModelVersion(
        created_by_id=run.job.started_by_id,
        options=(live.options if live else {}) if options is None else options,
        methods=methods,
        revision=revision,
    )
    version.fingerprint = _fingerprint(version)
    latest = ModelVersion.objects.first()
    # A job that is run again after storing its version must not store a second.
    is_own = latest and latest.created_at > run.job.created_at
    if latest and latest.fingerprint == version.fingerprint and (is_own or not run.params.get("force")):
        return result | {"version": latest.pk, "published": latest == live, "skipped": not is_own}

    with ExitStack() as files:
        parts = _learn(run, version, live, files)
        run.progress(_("Saving the model"))
        _save(run, version, parts)
    return result | {"version": version.pk, "published": not version.held_because, "skipped": False}


def _fingerprint(version: ModelVersion) -> str:
    digest = hashlib.sha256()
    works = Work.objects.public().order_by("pk")
    fields = ("text_hash", "cover", "image_withheld", "year_from", "year_to", "no_machine_description", "rejected_tags")
    for rows in (
        [FORMAT, version.options, version.methods, [analyses.analysed(kind).count() for kind in version.methods]],
        works.values_list("pk", *fields).iterator(),
        _rules(),
    ):
        for row in rows:
            digest.update(json.dumps(row, sort_keys=True).encode())
    return digest.hexdigest()


def _learn(run: work.Run, version: ModelVersion, live: ModelVersion | None, files: ExitStack) -> dict[str, "Draft"]:
    from vitrine.modeling import fitting, sharding, storage, text_vectors
    from vitrine.modeling.spool import Spool
    from vitrine.modeling.tree import Tree, TreeOptions

    started = time.monotonic()
    try:
        options = TreeOptions(**version.options)
    except (TypeError, ValueError) as error:
        raise work.Failure(_("The training options can't be used: %(error)s") % {"error": error}) from error
    run.progress(_("Reading the collection"))
    # Searching the growing corpus for cycles, of which it has none, would take a quarter of the time.
    gc.disable()
    try:
        corpus = analyses.documents(Work.objects.public(), version.methods, Spool(settings.VITRINE_HOME))
    finally:
        gc.enable()
    earlier_tree = _starting_tree(version, live) if live else None
    client = encoding.client(version, wait=True)

    tree = Tree.fit(corpus, options, run.progress, earlier_tree, sharding.mapper(run, len(corpus)))
    parts = {}

    def keep(name: str, bundle: "Bundle") -> None:
        parts[name] = storage.Draft(bundle, files.enter_context(storage.new_file()))

    version.summary = fitting.fit_around(
        tree,
        corpus,
        run.progress,
        keep,
        encode_text=text_vectors.remembering(client.texts) if client else None,
        not_in_labels=WordRule.unfit_for_labels(),
    )
    version.work_count, version.group_count = len(corpus), len(tree.parents)
    version.seconds = time.monotonic() - started
    return parts


def _starting_tree(version: ModelVersion, live: ModelVersion) -> "Tree | None":
    """The live tree, so that its groups stay recognisable, unless pictures are now described differently."""
    from vitrine.modeling.storage import Damaged

    same_regions, same_encoder = (live.methods.get(kind) == version.methods.get(kind) for kind in (REGIONS, ENCODING))
    # When the encoder arrives, a fresh tree is better, but not at the cost of curators' groups.
    if same_regions and (same_encoder or (not live.uses_encoder and Group.objects.curated().exists())):
        with suppress(Damaged):
            return versions.Model(live).tree
    return None


@transaction.atomic
def _save(run: work.Run, version: ModelVersion, parts: dict[str, "Draft"]) -> None:
    from vitrine.modeling import storage

    version.save()
    version.manifest = {name: draft.store(version=version) for name, draft in parts.items()}
    publication = Publication.lock()
    succession.create_nodes(version, publication.live)
    if publication.require_approval:
        version.held_because = _("Every new version waits for an admin's approval.")
    elif publication.live:
        version.held_because = comparing.objection(publication.live, version)
    version.save()
    if not version.held_because:
        publishing.publish(version)
    publishing.prune()
    # The shards of this training, and of any that was cut short.
    Chunk.objects.filter(version=None).delete()
    storage.evict_dropped_files()
    run.assert_owner()
