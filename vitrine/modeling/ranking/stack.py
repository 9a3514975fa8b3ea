"""Several indexes read as one, with the rows of works that have since changed or gone masked out."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from vitrine.modeling.ranking.index import Index, Inferences
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.pictures import LEAST_SCANNED_WIDTH
from vitrine.modeling.ranking.records import Forms, Found
from vitrine.modeling.ranking.senses import Mentions
from vitrine.modeling.ranking.sightings import Sightings
from vitrine.modeling.tree.observations import unit


def joined(parts: Sequence[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


class Stack:
    """Rows run through the indexes in turn. Whatever is looked up by name comes back for living rows only."""

    def __init__(self, knowledge: Knowledge | None, indexes: Sequence[Index], alive: np.ndarray | None = None) -> None:
        self.knowledge, self.indexes = knowledge, indexes
        *self.offsets, self.size = np.cumsum([0, *map(len, indexes)]).tolist()
        self.alive = np.ones(self.size, bool) if alive is None else alive
        self.living = int(self.alive.sum())
        self.find = lru_cache(maxsize=32)(self._find)

    def parts(self) -> Iterator[tuple[Index, int]]:
        return zip(self.indexes, self.offsets, strict=True)

    def locate(self, row: int) -> tuple[int, int]:
        """Which index has this row, and its row there."""
        number = bisect_right(self.offsets, row) - 1
        return number, row - self.offsets[number]

    def each(self, read: Callable[[Index], np.ndarray]) -> np.ndarray:
        return joined([read(index) for index in self.indexes])

    def inferred(self, read: Callable[[Inferences], np.ndarray]) -> np.ndarray:
        return joined([read(index.inferences) for index in self.indexes if index.inferences])

    def rows(self, read: Callable[[Index], np.ndarray]) -> np.ndarray:
        rows = joined([read(index) + offset for index, offset in self.parts()])
        return rows[self.alive[rows]]

    @cached_property
    def sightings(self) -> list[Sightings]:
        return [index.inferences.sightings for index in self.indexes if index.inferences and index.inferences.sightings]

    @cached_property
    def is_pruned(self) -> bool:
        """Whether pictures are compared with a text only roughly at first."""
        return any(part.pictures.is_pruned for part in self.sightings)

    @cached_property
    def ids(self) -> np.ndarray:
        return self.each(lambda index: index.ids)

    @cached_property
    def describable(self) -> np.ndarray:
        return self.each(lambda index: index.describable) & self.alive

    @cached_property
    def clusters(self) -> np.ndarray:
        return self.inferred(lambda inferences: inferences.membership.best).astype(np.intp)

    @cached_property
    def cluster_sizes(self) -> np.ndarray:
        return np.bincount(
            self.clusters[self.alive], minlength=len(self.knowledge.tree.leaves) if self.knowledge else 0
        )

    def context(self, rows: np.ndarray) -> np.ndarray:
        """A vector for each of a few works, close for those in one group that look alike and suggest the same tags."""
        ascending, order = np.unique(rows, return_inverse=True)
        found, clusters = list(self.at(ascending)), self.clusters[ascending]
        parts = [
            [part.learned[:, own].T for part, own in found],
            [part.sightings.pictures.head[own, :LEAST_SCANNED_WIDTH] for part, own in found if part.sightings],
            [clusters[:, None] == np.unique(clusters)],
        ]
        return np.hstack([unit(np.vstack(part, dtype=np.float32)) for part in parts if part])[order]

    def at(self, rows: np.ndarray) -> Iterator[tuple[Inferences, np.ndarray]]:
        """Ascending rows, as each index's own."""
        for (index, offset), own in zip(self.parts(), np.split(rows, rows.searchsorted(self.offsets[1:])), strict=True):
            if index.inferences:
                yield index.inferences, own - offset

    def mentions(self, senses: Sequence[tuple[str, float]]) -> Mentions:
        found = [(index.senses.find(senses), offset) for index, offset in self.parts()]
        columns = list(
            map(joined, zip(*(part._replace(rows=part.rows + offset) for part, offset in found), strict=True))
        )
        living = self.alive[columns[0]]
        return Mentions(*(column[living] for column in columns))

    def _find(self, phrase: Forms) -> Found:
        found = [(index.records.find(phrase), offset) for index, offset in self.parts()]
        rows, bits = joined([part.rows + offset for part, offset in found]), joined([part.bits for part, _ in found])
        living = self.alive[rows]
        return Found(rows[living], bits[living])
