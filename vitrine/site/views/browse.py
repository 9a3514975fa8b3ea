"""The home page, groups and the overview."""

import json
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from vitrine.collection.models import Work
from vitrine.search import browsing
from vitrine.site import cards, listings, metadata, mosaics, pages
from vitrine.site.mosaics import GroupLink, group_url

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch

HIGHLIGHTS = 8
NEIGHBOURS = 4
SHELF_TILES = 4
MAX_SHELVES = 4
NAMED_SUBGROUPS = 6


@pages.public()
def home(request: HttpRequest) -> HttpResponse:
    if (atlas := browsing.current()) and atlas.root.count:
        return branch_page(request, atlas.root)
    keys = listings.everything()
    return _home(request, {"count": len(keys), "ungrouped": True, **pages.of_works(request, keys)})


@pages.public()
def group(request: HttpRequest, group_id: int) -> HttpResponse:
    atlas = browsing.current()
    branch = atlas and (atlas.group(group_id) or atlas.successor(group_id))
    if not branch:
        raise Http404
    if branch.id != group_id:
        return redirect(group_url(branch.id))
    return branch_page(request, branch) if branch.parent else redirect("site:home")


def branch_page(request: HttpRequest, branch: "Branch", link: GroupLink = group_url) -> HttpResponse:
    """The page of any group of any version; the root's is the home page. `link` gives another group's address."""
    context: dict[str, Any] = {"branch": branch, "count": branch.count}
    if branch.parent or not branch.children:
        page, positions = pages.page_of(request, branch.count)
        context |= {"page": page, "cards": cards.of_keys(branch.members(positions.start, positions.stop))}
    if not branch.parent:
        return _home(request, context | _top_of_tree(branch, link))

    children = branch.children if page.number == 1 else []
    tiles = mosaics.tiles([*children, *branch.neighbours[:NEIGHBOURS]], link)
    context |= {
        "trail": trail(branch.ancestors, link),
        "tiles": tiles[: len(children)],
        "neighbours": tiles[len(children) :],
        "meta": metadata.of_list(request, branch.label, branch.description, context["cards"]),
    }
    return render(request, "site/group.html", context)


@pages.public()
def highlights(request: HttpRequest) -> HttpResponse:
    if not (keys := listings.highlights()):
        return redirect("site:home")
    context = pages.of_works(request, keys)
    context["meta"] = metadata.of_list(request, _("Highlights"), "", context["cards"])
    return render(request, "site/highlights.html", context)


@pages.public()
def overview(request: HttpRequest, group_id: int | None = None) -> HttpResponse:
    """The whole page, or the subgroups of one group, which the page asks for as it is zoomed."""
    atlas = browsing.current()
    if atlas is None or not atlas.root.children:
        return redirect("site:home")
    branch = atlas.root if group_id is None else atlas.group(group_id)
    if branch is None:
        raise Http404
    shown = cards.pictures(key for child in branch.children for key in child.representatives)
    cells = [
        (
            child,
            json.dumps([(shown[key].src, float(shown[key].ratio)) for key in child.representatives if key in shown]),
        )
        for child in branch.children
    ]
    if group_id is not None:
        return render(request, "site/parts/cells.html", {"cells": cells})
    return render(request, "site/overview.html", {"cells": cells, "tiles": mosaics.tiles(branch.children)})


def trail(branches: list["Branch"], link: GroupLink = group_url) -> list[tuple[str, str]]:
    return [(branch.label, link(branch.id)) for branch in branches]


def _top_of_tree(root: "Branch", link: GroupLink) -> dict[str, Any]:
    """Two levels, since broad groups alone say little of what a collection holds: in words, or if few in pictures."""
    if len(root.children) > MAX_SHELVES or not any(child.children for child in root.children):
        tops = mosaics.tiles(root.children, link)
        return {"tops": [(top, trail(top.branch.children[:NAMED_SUBGROUPS], link)) for top in tops]}
    shelves = {top: top.children[:SHELF_TILES] or [top] for top in root.children}
    tiles = iter(mosaics.tiles([branch for shelf in shelves.values() for branch in shelf], link))
    return {"shelves": [(top, link(top.id), list(islice(tiles, len(shelf)))) for top, shelf in shelves.items()]}


def _in_rows(shown: list[cards.Card]) -> list[list[cards.Card]]:
    """One row, or two of about the same length."""
    first = len(shown) if len(shown) <= HIGHLIGHTS // 2 else len(shown) // 2
    return [row for row in (shown[:first], shown[first:]) if row]


def _home(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    chosen = cards.of_works(cards.listed().filter(highlight=True).order_by("pk")[: HIGHLIGHTS + 1])
    typical = context["branch"].representatives[:1] if "branch" in context else []
    context |= {
        "highlights": _in_rows(chosen[:HIGHLIGHTS]),
        "more_highlights": len(chosen) > HIGHLIGHTS,
        "sample": Work.objects.public().filter(is_sample=True).values_list("source").first(),
        "meta": metadata.of_home(request, chosen or context.get("cards") or cards.of_keys(typical)),
    }
    return render(request, "site/home.html", context)
