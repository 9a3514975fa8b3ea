"""EM on several workers: each sums the statistics of some shards, through the database alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from vitrine.jobs import work
from vitrine.jobs.models import Job, Worker
from vitrine.modeling import storage
from vitrine.modeling.bundle import Bundle
from vitrine.modeling.models import Chunk
from vitrine.modeling.tree import MapShards, shard_statistics


def mapper(run: work.Run, works: int) -> MapShards | None:
    """None for a small collection, which one process trains faster."""
    return _OverWorkers(run) if works >= settings.VITRINE_SHARED_EM_WORKS else None


class _OverWorkers:
    """Each pass gives the trainer and every live worker an equal run of shards, so that each sends back one sum."""

    def __init__(self, run: work.Run) -> None:
        self.run = run
        self.shards: Sequence[Bundle] = ()
        self.stored: dict[int, storage.Manifest] = {}

    def __call__(self, request: Bundle, shards: Sequence[Bundle]) -> Iterator[Bundle]:
        if shards is not self.shards:
            self.shards, self.stored = shards, {}
        count = min(1 + Worker.objects.alive().filter(queue="default").count(), len(shards))
        # Rounding up favours the trainer, whose share costs no traffic.
        own, *others = (range(*ends) for ends in pairwise(-(-len(shards) * n // count) for n in range(count + 1)))
        asked = _store(self.run, request) if others else None
        parts = [("em_statistics", {"request": asked, "shards": list(map(self._shard, each))}) for each in others]
        with self.run.sharing(parts) as jobs:
            yield shard_statistics(request, *shards[: len(own)])
        for job in jobs:
            if job.state != Job.State.DONE:
                raise work.Failure(_("A worker could not do its share of training: %(error)s") % {"error": job.error})
            yield storage.fetch(job.result)
        kept = {manifest["digest"] for manifest in self.stored.values()}
        Chunk.objects.filter(Q(job=self.run.job) & ~Q(digest__in=kept) | Q(job__in=jobs)).delete()

    def _shard(self, number: int) -> storage.Manifest:
        """Stored once. Each worker then keeps the shards that it has seen in its own cache."""
        if number not in self.stored:
            self.stored[number] = _store(self.run, self.shards[number])
        return self.stored[number]


def sum_shard(run: work.Run) -> dict[str, Any]:
    return dict(_store(run, shard_statistics(*map(storage.fetch, [run.params["request"], *run.params["shards"]]))))


@transaction.atomic
def _store(run: work.Run, bundle: Bundle) -> storage.Manifest:
    run.assert_owner()
    return storage.store(bundle, job=run.job)
