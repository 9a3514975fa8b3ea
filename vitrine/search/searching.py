"""Answering a query: a page of results with their reasons and filters, or the results group by group."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _

from vitrine.modeling.models import ModelVersion
from vitrine.search import filtering, indexing
from vitrine.search.filtering import Filters
from vitrine.search.query import Query, QueryError, Words
from vitrine.search.results import MAX_DEPTH, MAX_PER_PAGE, GroupHits, Relaxation, Results

if TYPE_CHECKING:
    from vitrine.search.scoring import Verdict

MAX_SHORTENED = 3


def search(
    query: Query,
    page: int = 1,
    per_page: int = 30,
    *,
    facets: bool = True,
    version: ModelVersion | None = None,
    wait: bool = False,
) -> Results:
    """By the live version unless another is given. `wait` is for commands: see `indexing.current`."""
    if page < 1 or per_page < 1 or (per_page > MAX_PER_PAGE and not wait):
        raise QueryError(_("Pages count from 1, and hold at most %d results.") % MAX_PER_PAGE)
    verdict, filters = _judged(query, version, wait)
    rows = np.flatnonzero(filters.passed)
    start, stop = (page - 1) * per_page, min(page * per_page, max(MAX_DEPTH, per_page))
    hits = verdict.hits(verdict.best(rows, stop)[start:]) if start < min(stop, len(rows)) else []
    notices = verdict.notices
    if query.group is not None and filters.branch is None:
        notices.append(_("There is no such group."))
    return Results(
        query=query,
        hits=hits,
        total=len(rows),
        sure_total=int(np.count_nonzero(verdict.sure & filters.passed)),
        page=page,
        per_page=per_page,
        facets=filters.facets() if facets else [],
        periods=filters.periods() if facets else [],
        spelling=_respelled(query, verdict),
        relaxations=[] if len(rows) else filters.relaxations() or _shortened(query, verdict, version),
        notices=notices,
    )


def by_group(query: Query, per_group: int) -> list[GroupHits]:
    """The results under each child of the group that is searched, the one with the best result first."""
    verdict, filters = _judged(query)
    branch = filters.branch or filtering.scope(query)
    rows = np.flatnonzero(filters.passed)
    if branch is None or not len(rows):
        return []
    ids = verdict.stack.ids[rows]
    inside = {child.id: rows[np.isin(ids, child.members())] for child in branch.children}
    shown = {group: verdict.best(members, per_group) for group, members in inside.items() if len(members)}
    if not shown:
        return []
    ranked = verdict.best(np.concatenate(list(shown.values())))
    group_of = {pk: group for group, best in shown.items() for pk in verdict.stack.ids[best].tolist()}
    sections: dict[int, GroupHits] = {}
    for hit in verdict.hits(ranked):
        group = group_of[hit.work.pk]
        sections.setdefault(group, GroupHits(group, len(inside[group]), [])).hits.append(hit)
    return list(sections.values())


def matching_ids(query: Query) -> list[int]:
    """The primary keys of all results, in order."""
    verdict, filters = _judged(query)
    return verdict.stack.ids[verdict.best(np.flatnonzero(filters.passed))].tolist()


def _judged(query: Query, version: ModelVersion | None = None, wait: bool = False) -> tuple["Verdict", Filters]:
    from vitrine.search.scoring import Verdict

    verdict = Verdict(indexing.current(version, wait=wait), query.items, query.method)
    filters = Filters(verdict.stack, query, verdict.listed, version)
    if query.is_narrowed:
        verdict.sharpen(filters.passed)
    return verdict, filters


def _shortened(query: Query, verdict: "Verdict", version: ModelVersion | None) -> list[Relaxation]:
    """For a query of a few words: each whose removal finds something."""
    from vitrine.search.scoring import Verdict

    options = []
    for item, parts in verdict.typed.items():
        others = [each for each in query.items if each != item]
        for dropped in parts:
            rest = " ".join(part for part in parts if part != dropped)
            options.append((dropped, query.with_items([*others, *([replace(item, text=rest)] if rest else [])])))
    found = []
    for label, shorter in options if len(options) <= MAX_SHORTENED else ():
        if any(not item.negated for item in shorter.items):
            listed = Verdict(verdict.snapshot, shorter.items, shorter.method).listed
            if total := int(Filters(verdict.stack, shorter, listed, version).passed.sum()):
                found.append(Relaxation(label, shorter, total))
    return found


def _respelled(query: Query, verdict: "Verdict") -> Query | None:
    from vitrine.modeling.language import fold

    if not (fixes := verdict.corrections):
        return None

    def corrected(text: str) -> str:
        return re.sub(r"[\w'’]+", lambda word: fixes.get(fold(word[0]), word[0]), text)

    try:
        meant = query.with_items(
            replace(item, text=corrected(item.text)) if isinstance(item, Words) else item for item in query.items
        )
    except QueryError:
        return None
    return None if meant == query else meant
