"""Keeping one process's index in step with the database.

A changed work is masked out at once, which is all that privacy needs. It comes back in a new layer: within the request
if few have changed, and otherwise from a thread, so that an import never holds a visitor up.
"""

import logging
import threading
from collections.abc import Collection
from itertools import pairwise

import numpy as np
from django import db

from vitrine.collection import changes
from vitrine.collection.models import Work
from vitrine.modeling import word_rules
from vitrine.modeling.ranking.index import Index
from vitrine.modeling.versions import Model
from vitrine.search.indexing.layers import Layer
from vitrine.search.indexing.snapshot import Contents, Snapshot

WITHIN_A_REQUEST = 200
AT_ONCE = 2000
LARGEST_LAYER = 16_000
# How long a request waits for the thread before it answers with what there is, and says so.
PATIENCE_SECONDS = 1.5

log = logging.getLogger(__name__)


class Follower:
    def __init__(self, model: Model | None) -> None:
        self.model = model
        self.retired = False
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None
        self._contents: Contents | None = None
        self._waiting: set[int] = set()
        if model:
            self._revision, first = model.version.revision, Layer.trained(model)
        else:
            self._revision, first = changes.current(), Layer(Index.of([]), None)
            self._waiting.update(Work.objects.public().values_list("pk", flat=True))
        # Masks are replaced and never written to, since requests in hand still read the old ones.
        self._alive = {first: np.ones(len(first.ids), bool)}

    def snapshot(self, curation: int, *, wait: bool, in_background: bool) -> Snapshot:
        revision = changes.current()
        if revision > self._revision or self._waiting:
            self._follow(in_background)
        with self._lock:
            self._contents = contents = self._contents or Contents(self.model, self._alive)
            return Snapshot(contents, word_rules.never_inferred(curation), bool(self._waiting), wait)

    def _follow(self, in_background: bool) -> None:
        with self._lock:
            self._revision, changed = changes.since(self._revision)
            self._mask(changed)
            self._waiting |= changed
            urgent = changed if self._thread else set(self._waiting)
            if 0 < len(urgent) <= WITHIN_A_REQUEST:
                self._fold(self._with_small_layers(urgent, WITHIN_A_REQUEST))
            started = None
            if in_background and not self._thread and self._next_batch():
                self._thread = started = threading.Thread(target=self._work_in_background, daemon=True)
                started.start()
        if not in_background:
            self._work()
        elif started and self._waiting:
            started.join(PATIENCE_SECONDS)

    def _work_in_background(self) -> None:
        try:
            self._work()
        except Exception:
            log.exception("Changed works could not be added to the search index. The next search tries again.")
        finally:
            db.connections.close_all()
            self._thread = None

    def _work(self) -> None:
        while not self.retired and (batch := self._next_batch()):
            self._fold(batch)

    def _next_batch(self) -> set[int]:
        """Works that wait or, when none does, those of layers that are worth joining."""
        with self._lock:
            if self._waiting:
                return set(sorted(self._waiting)[-AT_ONCE:])
            for smaller, larger in pairwise(self._late_layers()):
                if len(larger) < 2 * len(smaller) and len(smaller) + len(larger) <= LARGEST_LAYER:
                    return {*smaller.tolist(), *larger.tolist()}
            return set()

    def _with_small_layers(self, keys: set[int], limit: int) -> set[int]:
        """Each layer costs every query a little, so one that is no larger than these works is read again with them."""
        for ids in self._late_layers():
            if len(ids) < 2 * len(keys) and len(keys) + len(ids) <= limit:
                keys = keys.union(ids.tolist())
        return keys

    def _late_layers(self) -> list[np.ndarray]:
        """The living works of each layer but the training's, fewest first."""
        return sorted([layer.ids[alive] for layer, alive in self._alive.items()][1:], key=len)

    def _fold(self, keys: set[int]) -> None:
        read_at = changes.current()
        try:
            layer = Layer.read(self.model, keys)
        except db.Error:
            raise
        except Exception:
            # One work that can't be read must cost neither the others nor the search.
            if len(keys) > 1:
                ordered = sorted(keys)
                self._fold(set(ordered[::2]))
                self._fold(set(ordered[1::2]))
                return
            log.exception("Work %s can't be indexed, and is left out of search until it is edited.", *keys)
            layer = None
        with self._lock:
            # Those that changed while they were being read are read again.
            _, overtaken = changes.since(read_at)
            self._mask(keys)
            self._waiting = self._waiting - keys | keys & overtaken
            if layer and (alive := ~np.isin(layer.ids, list(overtaken))).any():
                self._alive |= {layer: alive}

    def _mask(self, keys: Collection[int]) -> None:
        if keys:
            masks = {layer: alive & ~np.isin(layer.ids, list(keys)) for layer, alive in self._alive.items()}
            first = next(iter(masks))
            self._alive = {layer: alive for layer, alive in masks.items() if layer is first or alive.any()}
            self._contents = None
