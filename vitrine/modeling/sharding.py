"""EM on several workers: each sums one shard's statistics, through the database alone."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from vitrine.jobs import status, work
from vitrine.jobs.models import Job
from vitrine.modeling import storage
from vitrine.modeling.bundle import Bundle
from vitrine.modeling.tree import MapShards, shard_statistics


def mapper(run: work.Run, works: int) -> MapShards | None:
    """None where one process is faster: for a small collection, or with no other worker to share with."""
    helpers = [worker for worker in status.workers() if worker.queue == "default"]
    return _OverWorkers(run) if works >= settings.VITRINE_SHARED_EM_WORKS and helpers else None


class _OverWorkers:
    def __init__(self, run: work.Run) -> None:
        self.run = run
        self.shards: Sequence[Bundle] = ()
        self.manifests: list[storage.Manifest] = []

    def __call__(self, request: Bundle, shards: Sequence[Bundle]) -> Iterator[Bundle]:
        if shards is not self.shards:
            # Stored once; each worker then keeps the shards that it has seen in its own cache.
            self.shards, self.manifests = shards, [self._store(shard) for shard in shards]
        asked = self._store(request)
        parts = [("em_statistics", {"request": asked, "shard": shard}) for shard in self.manifests]
        for job in self.run.share(self.run.job.stage, parts):
            if job.state != Job.State.DONE:
                raise work.Failure(_("A worker could not do its share of training: %(error)s") % {"error": job.error})
            yield storage.fetch(job.result)
            job.chunks.all().delete()

    @transaction.atomic
    def _store(self, bundle: Bundle) -> storage.Manifest:
        return storage.store(bundle, job=self.run.job)


def sum_shard(run: work.Run) -> dict[str, Any]:
    statistics = shard_statistics(storage.fetch(run.params["request"]), storage.fetch(run.params["shard"]))
    with transaction.atomic():
        return storage.store(statistics, job=run.job)
