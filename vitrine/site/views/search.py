"""Results, and the fragments that the query bar asks for."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.utils.translation import gettext as _

from vitrine.limits import heavy
from vitrine.search import browsing, misses, searching, suggesting
from vitrine.search.query import FACETS, MAX_FILTERS, MAX_TEXT_LENGTH, Box, Picture, Query, QueryError, Region
from vitrine.search.results import MAX_DEPTH, FacetValue, Results
from vitrine.site import cards, chips, pages, wording

RESULTS_PER_PAGE = 30
RESULTS_PER_GROUP = 6

Link = tuple[str, int, str]


@pages.public()
def search(request: HttpRequest) -> HttpResponse:
    grouped = request.GET.get("view") == "groups"
    try:
        query = Query.from_params(request.GET)
        with heavy() if _reads_pixels(query) else nullcontext():
            context = _results(request, query, grouped)
    except QueryError as error:
        # Years are typed by hand, and a slip there shouldn't cost the rest of the search.
        query, context = pages.carried_query(request, without=("year_from", "year_to")), {"error": error}
    context |= {"query": query, "chips": chips.of(query), "grouped": grouped}
    context["title"] = ", ".join(_("not %s") % c.name if c.item.negated else c.name for c in context["chips"])
    return render(request, "site/search.html", context, status=400 if "error" in context else 200)


@pages.public()
def query_chips(request: HttpRequest) -> HttpResponse:
    try:
        query = Query.from_params(request.GET)
    except QueryError:
        return HttpResponseBadRequest()
    return render(request, "site/parts/added.html", {"query": query, "chips": chips.of(query)})


@pages.public()
def suggestions(request: HttpRequest) -> HttpResponse:
    kinds = {**FACETS, "subject": _("Subject"), "title": _("Title")}
    found = suggesting.suggest(request.GET.get("q", "")[:MAX_TEXT_LENGTH])
    options = [(each, each.kind if each.kind in FACETS else "q", kinds.get(each.kind, "")) for each in found]
    return render(request, "site/parts/suggestions.html", {"options": options})


def _reads_pixels(query: Query) -> bool:
    return any(
        isinstance(item, Box) or (isinstance(item, Region | Picture) and item.source.kind == "upload")
        for item in query.items
    )


def _results(request: HttpRequest, query: Query, grouped: bool) -> dict[str, Any]:
    asked, _positions = pages.page_of(request, MAX_DEPTH, RESULTS_PER_PAGE)
    results = searching.search(query, 1 if grouped else asked.number, RESULTS_PER_PAGE)
    page, _positions = pages.page_of(request, min(results.total, MAX_DEPTH), RESULTS_PER_PAGE)
    if page.number < results.page:
        results = searching.search(query, page.number, RESULTS_PER_PAGE)
    misses.record(results)

    # So that a work's page can lead back to this very page.
    carried = query.urlencode() + ("&view=groups" if grouped else f"&page={page.number}" * (page.number > 1))
    atlas = browsing.current()
    scope = atlas and (atlas.root if query.group is None else atlas.successor(query.group))
    context = {
        "results": results,
        "may_group": bool(scope and scope.children and results.total),
        "outlined": any(isinstance(item, Region | Box | Picture) and not item.negated for item in query.items),
    }
    context |= _filters(results, scope.label if scope else _("One group"), "&view=groups" * grouped)
    if grouped and atlas and context["may_group"]:
        sections = [
            (branch, found.total, replace(query, group=found.group).urlencode(), cards.of_hits(found.hits, carried))
            for found in searching.by_group(query, RESULTS_PER_GROUP)
            if (branch := atlas.group(found.group))
        ]
        return context | {"sections": sections}
    return context | {
        "page": page,
        "sure": cards.of_hits([hit for hit in results.hits if hit.sure], carried),
        "likely": cards.of_hits([hit for hit in results.hits if not hit.sure], carried),
    }


def _filters(results: Results, group_label: str, suffix: str) -> dict[str, Any]:
    """The menus of filters to add, and the list of those in force. `suffix` keeps the view as it is."""
    query, undated = results.query, replace(results.query, year_from=None, year_to=None)

    def link(to: Query) -> str:
        return f"?{to.urlencode()}{suffix}"

    def menu(name: str, label: str, values: list[FacetValue]) -> tuple[str, list[Link], list[Link]]:
        chosen = [(value, total, link(query.toggled(name, value))) for value, total, selected in values if selected]
        # The others only add to the query, and are too many to encode the whole of it for each.
        start = f"?{query.urlencode()}{'&' * bool(query.pairs())}{name}="
        others = [(value, total, start + quote(value) + suffix) for value, total, selected in values if not selected]
        return label, chosen, others if len(query.filters) < MAX_FILTERS else []

    applied = [(value, link(query.toggled(name, value))) for name, value in query.filters]
    if query != undated:
        applied.append((wording.years(query.year_from, query.year_to), link(undated)))
    if query.group is not None:
        applied.append((_("In %s") % group_label, link(replace(query, group=None))))
    return {
        "applied": applied,
        "facets": [menu(*facet) for facet in results.facets if facet.values],
        "undated": undated,
        "periods": [
            (wording.years(first, last), total, link(replace(query, year_from=first, year_to=last)))
            for first, last, total in results.periods
            if total
        ],
    }
