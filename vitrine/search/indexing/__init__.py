"""The public works as search sees them now: a version's mapped arrays, and what has changed since, folded in."""

import threading
from typing import TYPE_CHECKING

from django.db import connection

from vitrine.collection.models import Work
from vitrine.modeling import versions
from vitrine.modeling.models import ModelVersion

if TYPE_CHECKING:
    from vitrine.search.indexing.following import Follower
    from vitrine.search.indexing.snapshot import Snapshot

_loading = threading.Lock()
# One for the live version and one for a preview, each with what it was made for.
_followers: dict[bool, tuple[object, "Follower"]] = {}


def current(version: ModelVersion | None = None, *, wait: bool = False) -> "Snapshot":
    """By the live version, or one to preview. While nothing changes it costs two small queries.

    Commands `wait` for every changed work and for the encoder, where a web request would go on without them.
    """
    from vitrine.search.indexing.following import Follower

    live, curation = versions.state()
    identity = versions.identity(version) if version else live
    # Before the first training, only its first work tells a restored database from the one that it replaced.
    origin = None if identity else Work.objects.order_by("pk").values_list("created_at", flat=True).first()
    model = versions.model_of(identity) if identity else None
    if connection.in_atomic_block:
        # What a transaction sees may yet be rolled back, so it is not kept, and no other thread could read it.
        return Follower(model).snapshot(curation, wait=wait, in_background=False)
    with _loading:
        made_for, follower = _followers.get(identity == live, (None, None))
        if follower is None or made_for != (identity, origin):
            if follower:
                follower.retired = True
            follower = Follower(model)
            _followers[identity == live] = (identity, origin), follower
    return follower.snapshot(curation, wait=wait, in_background=not wait)
