"""Narrowing a query's works by catalogue values, years and group, and counting what each choice would leave."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _

from vitrine.modeling.models import ModelVersion
from vitrine.modeling.vectors import leading
from vitrine.search import browsing
from vitrine.search.query import FACETS, Query
from vitrine.search.results import Facet, FacetValue, Period, Relaxation

if TYPE_CHECKING:
    from vitrine.modeling.ranking.stack import Stack
    from vitrine.search.browsing.branch import Branch

VALUES_SHOWN = 15
PERIODS = 8
DATED_SAMPLE = 2000
ANY_YEAR = 2 * 10**9
YEARS, GROUP = "years", "group"


def scope(query: Query, version: ModelVersion | None = None) -> "Branch | None":
    """The group that is searched, or the one that its address now leads to."""
    if (atlas := browsing.current(version)) is None:
        return None
    return atlas.root if query.group is None else atlas.successor(query.group)


class Filters:
    """`listed` masks the works that the query's items find, and `passed` those of them that pass every filter."""

    def __init__(self, stack: "Stack", query: Query, listed: np.ndarray, version: ModelVersion | None = None) -> None:
        self.stack, self.query, self.listed = stack, query, listed
        self.chosen = {name: [value for facet, value in query.filters if facet == name] for name in FACETS}
        self.masks = {name: self._having(name, values) for name, values in self.chosen.items() if values}
        if (query.year_from, query.year_to) != (None, None):
            self.masks[YEARS] = stack.each(lambda index: index.values.overlapping(*self._span))
        self.branch = None if query.group is None else scope(query, version)
        if query.group is not None:
            self.masks[GROUP] = np.isin(stack.ids, self.branch.members() if self.branch else [])
        self.passed = self._without(None)

    def facets(self) -> list[Facet]:
        return [Facet(name, str(label), self._values(name)) for name, label in FACETS.items()]

    def periods(self) -> list[Period]:
        """Round spans with about as many results in each. Choosing one gives finer spans inside it."""
        first, last = self._years(self.passed)
        if not len(first):
            return []
        edges = _round_edges(first.clip(*self._span), last.clip(*self._span))
        if YEARS in self.masks:
            first, last = self._years(self._without(YEARS))
        spans = ((start, end - 1) for start, end in pairwise(edges))
        periods = (Period(start, end, int(np.count_nonzero((first <= end) & (last >= start)))) for start, end in spans)
        return [period for period in periods if period.total]

    def relaxations(self) -> list[Relaxation]:
        """Each filter whose removal finds something; or all of them together, if no single one does."""
        query = self.query
        looser = {
            name: (", ".join(values), replace(query, filters=tuple(pair for pair in query.filters if pair[0] != name)))
            for name, values in self.chosen.items()
        }
        looser[YEARS] = _("Dates"), replace(query, year_from=None, year_to=None)
        looser[GROUP] = self.branch.label if self.branch else _("One group"), replace(query, group=None)
        found = [Relaxation(*looser[name], total) for name in self.masks if (total := int(self._without(name).sum()))]
        if not found and self.listed.any():
            return [Relaxation(_("All filters"), Query(query.items, method=query.method), int(self.listed.sum()))]
        return sorted(found, key=lambda relaxation: -relaxation.total)

    @property
    def _span(self) -> tuple[int, int]:
        first, last = self.query.year_from, self.query.year_to
        return -ANY_YEAR if first is None else first, ANY_YEAR if last is None else last

    def _without(self, dropped: str | None) -> np.ndarray:
        passed = self.listed
        for name, mask in self.masks.items():
            if name != dropped:
                passed = passed & mask
        return passed

    def _having(self, name: str, values: list[str]) -> np.ndarray:
        mask = np.zeros(self.stack.size, bool)
        for index, offset in self.stack.parts():
            for value in values:
                mask[offset:][index.values.facet(name).get(value)] = True
        return mask

    def _values(self, name: str) -> list[FacetValue]:
        """The commonest values of each layer, each counted in all of them."""
        passed = self._without(name) if name in self.masks else self.passed
        layers = []
        for index, offset in self.stack.parts():
            table, mask = index.values.facet(name), passed[offset : offset + len(index)]
            if len(table) and mask.any():
                counts = table.counts(mask)
                held = np.flatnonzero(counts)
                codes = held[leading(counts[held], VALUES_SHOWN)].tolist()
                layers.append((table, counts, {table.key(code): code for code in codes}))
        chosen = self.chosen[name]
        totals = Counter(dict.fromkeys([*chosen, *(value for *_, codes in layers for value in codes)], 0))
        for table, counts, codes in layers:
            for value in totals:
                if (code := codes[value] if value in codes else table.code(value)) is not None:
                    totals[value] += int(counts[code])
        ranked = sorted(totals, key=lambda value: (value not in chosen, -totals[value], value))
        return [FacetValue(value, totals[value], value in chosen) for value in ranked[: max(VALUES_SHOWN, len(chosen))]]

    def _years(self, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and last years of those of these works that are dated."""
        parts = [index.values.years.compress(mask[start:][: len(index)], axis=1) for index, start in self.stack.parts()]
        first, last = np.concatenate(parts, axis=1)
        dated = first <= last
        return first[dated], last[dated]


def _round_edges(first: np.ndarray, last: np.ndarray) -> list[int]:
    middles = np.sort(first[:: len(first) // DATED_SAMPLE + 1] / 2 + last[:: len(first) // DATED_SAMPLE + 1] / 2)
    spread = middles[len(middles) * 9 // 10] - middles[len(middles) // 10]
    unit = next((unit for unit in (100, 50, 10) if spread >= 2.5 * unit), 5)
    inner = middles[np.arange(1, PERIODS) * len(middles) // PERIODS]
    return sorted({int(year // unit * unit) for year in (int(first.min()), *inner, int(last.max()) + unit)})
