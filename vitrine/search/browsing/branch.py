"""One group of the tree, as pages show it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _

from vitrine.modeling.grouping import REPRESENTATIVES
from vitrine.modeling.models import Group

if TYPE_CHECKING:
    from vitrine.search.browsing.atlas import Atlas

# A work sits between two groups when the second is at least this likely.
MIN_SECOND_CHANCE = 0.05


class Branch:
    """Everything here counts public works only, and works are given by primary key."""

    def __init__(self, atlas: "Atlas", number: int) -> None:
        self.atlas = atlas
        self.number = number
        self.id = atlas.group_ids[number]
        self.count = int(atlas.counts[number])
        self.hidden = bool(atlas.hidden[number])
        self.curation = atlas.curated.get(self.id) or Group(pk=self.id)

    def __repr__(self) -> str:
        return f"<Branch {self.id}: {self.label}>"

    @property
    def label(self) -> str:
        if self.curation.name:
            return self.curation.name
        return self.learned_label or (_("More works") if self.parent else _("The collection"))

    @property
    def description(self) -> str:
        return self.curation.description

    @cached_property
    def learned_label(self) -> str:
        """The best candidate that curators allow and whose every part a public work still bears out."""
        for text, witnesses in self.atlas.stored["labels"][self.number] if self.parent else ():
            if not self.atlas.unfit_for_label(text) and all(len(self.atlas.rows_of(part)) for part in witnesses):
                return text
        return ""

    @cached_property
    def parent(self) -> "Branch | None":
        parent = int(self.atlas.parents[self.number])
        return None if parent < 0 else self.atlas.branch(parent)

    @cached_property
    def ancestors(self) -> list["Branch"]:
        """From the root down to the parent."""
        return [*self.parent.ancestors, self.parent] if self.parent else []

    @cached_property
    def children(self) -> list["Branch"]:
        return [self.atlas.branch(number) for number in self.atlas.children[self.number]]

    @cached_property
    def neighbours(self) -> list["Branch"]:
        """The most alike groups elsewhere at this depth."""
        numbers = self.atlas.stored["neighbours"][self.number]
        return [self.atlas.branch(number) for number in numbers if self.atlas.counts[number]]

    def members(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """Works at or below it: subgroup by subgroup, the most typical first."""
        return self.atlas.ids[self._rows[start:stop]]

    @cached_property
    def representatives(self) -> list[int]:
        """Works with a public image and no advisory, typical yet varied; a curator's cover comes first."""
        atlas = self.atlas
        start, end = atlas.spans
        rows = atlas.rows_of(atlas.stored["representatives"][self.number])
        position = start[atlas.placed[rows]]
        inside = (position >= start[self.number]) & (position < end[self.number])
        rows = rows[inside & (atlas.counts[atlas.placed[rows]] > 0) & self._showable(rows)]
        if len(rows) < min(REPRESENTATIVES, self.count):
            rows = np.concatenate([rows, self._rows[self._showable(self._rows)][:REPRESENTATIVES]])
        cover = atlas.rows_of([self.curation.cover_id] if self.curation.cover_id else [])
        rows = np.concatenate([cover[self._showable(cover)], rows])
        return list(dict.fromkeys(atlas.ids[rows].tolist()))[:REPRESENTATIVES]

    @property
    def words(self) -> list[str]:
        """What its node emits most. For staff: the words come from every work that was trained on."""
        return self.atlas.stored["words"][self.number]

    @property
    def tightness(self) -> float:
        """From 0, where members have nothing in common, to 1, where they are all the same."""
        return float(self.atlas.stored["tightness"][self.number])

    def least_typical(self, limit: int) -> list[int]:
        order = np.argsort(self.atlas.typicality[self._rows], kind="stable")[:limit]
        return self.atlas.ids[self._rows[order]].tolist()

    def between(self, limit: int) -> list[tuple[int, "Branch", float]]:
        """Members that might as well be in a group outside it: the work, that group, and its chance."""
        atlas = self.atlas
        start, end = atlas.spans
        rows = np.flatnonzero(np.isin(atlas.trained_ids, self.members()))
        second, chance = atlas.stored["runner_up"][rows], atlas.stored["runner_up_chance"][rows]
        outside = (start[second] < start[self.number]) | (start[second] >= end[self.number])
        torn = np.flatnonzero(outside & (second >= 0) & (chance >= MIN_SECOND_CHANCE))
        return [
            (int(atlas.trained_ids[rows[i]]), atlas.listed_at(int(second[i])), float(chance[i]))
            for i in torn[np.argsort(-chance[torn], kind="stable")][:limit]
        ]

    @property
    def _rows(self) -> np.ndarray:
        return self.atlas.member_rows[self.number]

    def _showable(self, rows: np.ndarray) -> np.ndarray:
        return self.atlas.pictured[rows] & ~self.atlas.cautioned[rows]
