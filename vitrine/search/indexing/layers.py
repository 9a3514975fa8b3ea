"""One set of works with all that search keeps of them: a training's, or some that have changed since."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from vitrine.collection.batches import batched
from vitrine.collection.models import Work
from vitrine.modeling import analyses
from vitrine.modeling.corpus import Document
from vitrine.modeling.likeness import Likeness
from vitrine.modeling.ranking.index import Index
from vitrine.modeling.versions import Model

# Choosing words' senses takes ten times as long as indexing them, and the first training is about to do it anyway.
MOST_ANALYSED_UNTRAINED = 500


@dataclass(frozen=True, eq=False)
class Layer:
    """It never changes, so whatever is worked out from it can be kept in `derived`."""

    index: Index
    likeness: Likeness | None
    derived: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def trained(cls, model: Model) -> Self:
        return cls(model.ranker.index, model.likeness)

    @classmethod
    def read(cls, model: Model | None, keys: Collection[int]) -> Self | None:
        """Those of these works that are public, judged by what the model learned; None if there are none."""
        batches = (Work.objects.public().filter(pk__in=batch) for batch in batched(sorted(keys)))
        if model is None and len(keys) > MOST_ANALYSED_UNTRAINED:
            documents = [
                _as_written(work) for works in batches for work in works.only(*analyses.DOCUMENT_FIELDS).order_by("pk")
            ]
        else:
            methods = model.version.methods if model else {analyses.WORDS: analyses.method(analyses.WORDS)}
            documents = [document for works in batches for document in analyses.documents(works, methods)]
        if not documents:
            return None
        if model is None:
            return cls(Index.of(documents), None)
        return cls(model.ranker.folded_in(documents), model.likeness.folded_in(documents))

    @property
    def ids(self) -> np.ndarray:
        """Ascending."""
        return self.index.ids

    def rows_of(self, ids: np.ndarray) -> np.ndarray:
        """The row of each of these works, or -1."""
        rows = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return np.where(self.ids[rows] == ids, rows, -1)

    def thumbprint(self, row: int) -> bytes | None:
        """Enough of a work's picture to tell whether it has been replaced."""
        shelf = self.likeness.shelf if self.likeness else None
        if shelf is None:
            return None
        place = min(int(np.searchsorted(shelf.rows, row)), len(shelf.rows) - 1)
        return shelf.colour_codes[:, place].tobytes() if shelf.rows[place] == row else None


def _as_written(work: Work) -> Document:
    years = None if work.year_from is None or work.year_to is None else (work.year_from, work.year_to)
    describable = not work.no_machine_description
    return Document(work.pk, work.text_fields(), years=years, rejected_tags=work.rejected_tags, describable=describable)
