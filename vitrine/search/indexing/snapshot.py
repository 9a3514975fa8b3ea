"""What one request searches: the layers as they stood when it began."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from vitrine.collection.batches import batched
from vitrine.collection.models import Work
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking.records import BIT, forms_of
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.versions import Model
from vitrine.search.encoding import Encoding
from vitrine.search.indexing.layers import Layer

T = TypeVar("T")

# Not "wing", say, if it mostly stands in the name of a department.
DESCRIBING = BIT["tags"] | BIT["title"] | BIT["object_name"]
LEAST_DESCRIBING = 0.3
# No list of works shows these, and most are JSON, which is slow to read.
UNLISTED_FIELDS = ("extra", "public_extra", "image_sources", "edited_fields", "created_at", "updated_at")


class Contents:
    """Shared by every request until a work changes, along with whatever they have `derived` from it."""

    def __init__(self, model: Model | None, alive: Mapping[Layer, np.ndarray]) -> None:
        self.model = model
        self.layers = [layer for layer in alive if len(layer.ids)] or list(alive)
        knowledge = model.ranker.knowledge if model else None
        self.stack = Stack(knowledge, [layer.index for layer in self.layers], np.concatenate(list(alive.values())))
        self.derived: dict[Any, Any] = {}


class Snapshot:
    """Rows run through the layers in turn. `behind` says that some changed works are still missing."""

    def __init__(self, contents: Contents, never: NeverInferred, behind: bool, wait: bool) -> None:
        self.model, self.layers, self.stack = contents.model, contents.layers, contents.stack
        self.never, self.behind = never, behind
        self._derived, self._wait = contents.derived, wait

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.model.version if self.model else None, wait=self._wait)

    def kept(self, key: Any, make: Callable[[], T]) -> T:
        """What `make` gives, worked out once until a work changes."""
        if key not in self._derived:
            self._derived[key] = make()
        return self._derived[key]

    def tagged(self, tag: str) -> np.ndarray:
        return self.stack.rows(lambda index: index.values.tags.get(tag_key(tag)))

    def rejecting(self, tag: str) -> np.ndarray:
        return self.stack.rows(lambda index: index.values.rejected.get(tag_key(tag)))

    def may_suggest(self, tag: str) -> bool:
        """Whether a learned tag may be inferred. One that no public work has any longer would betray those that did."""
        return self.kept(("tag", tag), lambda: len(self.tagged(tag)) > 0) and not self.never.matches(tag)

    def may_say(self, word: str) -> bool:
        """As `may_suggest`, for a word of the model's vocabulary. Public records must use it to tell what works are."""

        def describes() -> bool:
            bits = self.stack.find(forms_of(word)).bits
            return bool(np.count_nonzero(bits & DESCRIBING) > LEAST_DESCRIBING * len(bits))

        return self.kept(("word", word), describes) and not self.never.matches(word)

    def locate(self, row: int) -> tuple[Layer, int]:
        number, row = self.stack.locate(row)
        return self.layers[number], row

    def rows_of(self, ids: Iterable[int]) -> np.ndarray:
        """The living row of each of these works, or -1."""
        wanted = ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64)
        rows = np.full(len(wanted), -1)
        for layer, offset in zip(self.layers, self.stack.offsets, strict=True):
            if len(layer.ids):
                found = layer.rows_of(wanted)
                rows = np.where((found >= 0) & self.stack.alive[found + offset], found + offset, rows)
        return rows

    def works(self, rows: np.ndarray) -> dict[int, Work]:
        """By row, in this order. The database has the last word on which are public."""
        ids = self.stack.ids[rows].tolist()
        public = Work.objects.public().select_related("cover").defer(*UNLISTED_FIELDS)
        found = {work.pk: work for batch in batched(ids) for work in public.filter(pk__in=batch)}
        return {row: found[pk] for row, pk in zip(rows.tolist(), ids, strict=True) if pk in found}

    def has_same_picture(self, trained_row: int, row: int) -> bool:
        """Whether a work's picture is still the one that the training saw."""
        layer, place = self.locate(row)
        return row == trained_row or layer.thumbprint(place) == self.layers[0].thumbprint(trained_row)
