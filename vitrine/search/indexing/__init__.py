"""The public works as search sees them now: a version's mapped arrays, and what has changed since, folded in."""

import threading
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db import connection

from vitrine.collection.models import Work
from vitrine.modeling import versions
from vitrine.modeling.models import ModelVersion

if TYPE_CHECKING:
    from vitrine.search.indexing.following import Follower
    from vitrine.search.indexing.snapshot import Snapshot

_loading = threading.Lock()


def current(version: ModelVersion | None = None, *, wait: bool = False) -> "Snapshot":
    """By the live version, or one to preview. While nothing changes it costs two small queries.

    Commands `wait` for every changed work and for the encoder, where a web request would go on without them.
    """
    live, curation = versions.state()
    identity = versions.identity(version) if version else live
    # Before the first training, only its first work tells a restored database from the one that it replaced.
    origin = None if identity else Work.objects.order_by("pk").values_list("created_at", flat=True).first()
    if connection.in_atomic_block:
        # What a transaction sees may yet be rolled back, so it is not kept, and no other thread could read it.
        return _follower.__wrapped__(identity, origin).snapshot(curation, wait=wait, in_background=False)
    with _loading:
        follower = _follower(identity, origin)
    return follower.snapshot(curation, wait=wait, in_background=not wait)


@lru_cache(maxsize=2)
def _follower(identity: versions.Identity | None, origin: datetime | None) -> "Follower":
    from vitrine.search.indexing.following import Follower

    return Follower(versions.model_of(identity) if identity else None)
