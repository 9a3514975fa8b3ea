"""Where every public work stands in one version's tree, now."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from django.db.models import Exists, OuterRef

from vitrine.collection.models import Work
from vitrine.modeling import grouping, word_rules
from vitrine.modeling.models import Group, LatePlacement, Move, WordRule
from vitrine.modeling.versions import Model
from vitrine.search.browsing.branch import Branch
from vitrine.search.browsing.ledger import Standing

ROOT = 0


class Atlas:
    """A snapshot. `ids` holds the public works that have a place, ascending; the other arrays follow its rows."""

    def __init__(self, model: Model, standing: Standing, *, staff: bool) -> None:
        self.version = model.version
        self.stored = model.groups
        self.trained_ids = model.work_ids
        self.staff = staff
        self.parents = self.stored["parents"]
        self.group_ids: list[int] = list(self.version.nodes.order_by("number").values_list("group", flat=True))
        self.numbers = {pk: number for number, pk in enumerate(self.group_ids)}
        self.curated = {group.pk: group for group in Group.objects.curated() if group.pk in self.numbers}
        self._branches: dict[int, Branch] = {}

        self._place_works(standing)
        self.hidden = self._hidden_nodes()
        self._listed = listed = np.flatnonzero(staff | ~self.hidden[self.placed])
        self.counts = grouping.totals(self.parents, np.bincount(self.placed[listed], minlength=len(self.parents)))

    @property
    def root(self) -> Branch:
        return self.branch(ROOT)

    def branch(self, number: int) -> Branch:
        """The node with this number in the model's tree, whether or not it is listed."""
        if number not in self._branches:
            self._branches[number] = Branch(self, number)
        return self._branches[number]

    def listed_at(self, number: int) -> Branch:
        """That node or, where it is hidden or empty, its nearest ancestor that is listed."""
        while number != ROOT and not self.counts[number]:
            number = int(self.parents[number])
        return self.branch(number)

    def group(self, pk: int) -> Branch | None:
        """The listed group with this permanent id."""
        number = self.numbers.get(pk)
        return None if number is None or not (self.counts[number] or number == ROOT) else self.branch(number)

    def successor(self, pk: int) -> Branch | None:
        """Where the address of a group that is no longer listed should lead; None if it never existed."""
        seen = set()
        while pk not in self.numbers:
            row = Group.objects.filter(pk=pk).values_list("successor").first()
            if row is None:
                return None
            seen.add(pk)
            if row[0] is None or row[0] in seen:
                return self.root
            pk = row[0]
        return self.listed_at(self.numbers[pk])

    def place_of(self, work_id: int) -> Branch | None:
        rows = self.rows_of([work_id])
        return self.listed_at(int(self.placed[rows[0]])) if len(rows) else None

    def branches(self) -> list[Branch]:
        """Every listed group, parents first."""
        return [self.root, *(self.branch(number) for number in np.flatnonzero(self.counts).tolist() if number != ROOT)]

    def rows_of(self, work_ids: Iterable[int]) -> np.ndarray:
        """The rows of those of these works that are here, in the order given."""
        wanted = np.fromiter(work_ids, np.int64)
        rows = np.searchsorted(self.ids, wanted)
        inside = rows < len(self.ids)
        return rows[inside][self.ids[rows[inside]] == wanted[inside]]

    @cached_property
    def member_rows(self) -> list[np.ndarray]:
        listed = self._listed
        return grouping.members(self.parents, self.placed[listed], self.typicality[listed], listed)

    @cached_property
    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        return grouping.spans(self.parents)

    @cached_property
    def children(self) -> list[list[int]]:
        """Each node's listed children, largest first."""
        below: list[list[int]] = [[] for _ in self.group_ids]
        for number in np.argsort(-self.counts, kind="stable").tolist():
            if number != ROOT and self.counts[number]:
                below[self.parents[number]].append(number)
        return below

    @cached_property
    def unfit_for_label(self) -> Callable[[str], bool]:
        words = WordRule.unfit_for_labels()
        return word_rules.matcher(words).matches if words else lambda text: False

    def _place_works(self, standing: Standing) -> None:
        is_public = Exists(Work.objects.public().filter(pk=OuterRef("work")))
        late = LatePlacement.objects.filter(is_public, version=self.version)
        places = {pk: (leaf, typicality) for pk, leaf, typicality in late.values_list("work", "leaf", "typicality")}
        moves = Move.objects.filter(is_public).values_list("work", "group")
        places |= {pk: (self.numbers[group], 0.0) for pk, group in moves if group in self.numbers}

        changed = np.isin(self.trained_ids, standing.changed)
        gone = changed & ~np.isin(self.trained_ids, standing.public) | np.isin(self.trained_ids, list(places))
        ids = np.concatenate([self.trained_ids[~gone], np.fromiter(places, np.int64)])
        nodes, typicality = np.array(list(places.values())).reshape(-1, 2).T
        order = np.argsort(ids, kind="stable")
        self.ids = ids[order]
        self.placed = np.concatenate([self.stored["leaf"][~gone], nodes.astype(np.int32)])[order]
        self.typicality = np.concatenate([self.stored["typicality"][~gone], typicality])[order]

        still_pictured = self.trained_ids[self.stored["pictured"] & ~changed]
        self.pictured = np.isin(self.ids, np.concatenate([still_pictured, standing.pictured]))
        self.cautioned = np.isin(self.ids, list(Work.objects.exclude(advisory="").values_list("pk", flat=True)))

    def _hidden_nodes(self) -> np.ndarray:
        start, end = self.spans
        hidden = np.zeros(len(self.parents), bool)
        for number in (self.numbers[pk] for pk, group in self.curated.items() if group.hidden):
            if number != ROOT:
                hidden |= (start >= start[number]) & (start < end[number])
        return hidden
