"""Works and the tree of groups."""

from typing import TYPE_CHECKING, Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Field, Query, Router, Schema

from vitrine.api import lookup, schemas
from vitrine.collection.iiif.service import absolute
from vitrine.collection.models import Work
from vitrine.search import browsing, describing
from vitrine.search.results import MAX_PER_PAGE

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch

router = Router()


class Page(Schema):
    limit: int = Field(100, ge=1, le=MAX_PER_PAGE)
    start: int = Field(0, ge=0, le=lookup.MAX_KEY // 2, description="As `next` gives it.")


class Works(Schema):
    results: list[schemas.Work]
    next: str | None = Field(description="The address of the next page, or null on the last.")


class PlacedWork(schemas.Work):
    group: int | None = Field(description="The smallest group that holds it.")


class Group(Schema):
    id: int = Field(description="Permanent: it outlives retraining.")
    parent: int | None
    label: str
    description: str
    count: int
    children: list[int]
    page: str
    collection: str = Field(description="Its IIIF collection.")


class GroupDetail(Group):
    representatives: list[schemas.Work]
    neighbours: list[int]


class Tree(Schema):
    nodes: list[Group] = Field(description="Parents before children; empty before the first training.")


class Regions(Schema):
    regions: list[schemas.Region]


@router.get("/works", response=Works, tags=["Works"], summary="Every published work, a page at a time")
def works(request: HttpRequest, page: Query[Page]) -> dict[str, Any]:
    limit = page.limit
    found = list(Work.objects.public().filter(pk__gte=page.start).order_by("pk")[: limit + 1])
    return {
        "results": [schemas.work_json(request, work) for work in found[:limit]],
        "next": lookup.with_parameter(request, "start", found[limit].pk) if len(found) > limit else None,
    }


@router.get("/works/{path:id}", response=PlacedWork, tags=["Works"], summary="One work")
def work(request: HttpRequest, id: str) -> dict[str, Any]:
    found = lookup.public_work(id)
    atlas = browsing.current()
    place = atlas and atlas.place_of(found.pk)
    return schemas.work_json(request, found) | {"group": place and place.id}


@router.get("/regions/{path:id}", response=Regions, tags=["Works"], summary="A work's regions and their likely words")
def regions(request: HttpRequest, id: str) -> dict[str, Any]:
    return {"regions": [schemas.region_json(region) for region in describing.region_words(lookup.public_work(id))]}


@router.get("/tree", response=Tree, tags=["Tree"], summary="Every group")
def tree(request: HttpRequest) -> dict[str, Any]:
    atlas = browsing.current()
    return {"nodes": [_group_json(request, branch) for branch in (atlas.branches() if atlas else ())]}


@router.get("/groups/{id}", response=GroupDetail, tags=["Tree"], summary="One group, or the group that succeeded it")
def group(request: HttpRequest, id: int) -> dict[str, Any]:
    branch = lookup.branch(id)
    return _group_json(request, branch) | {
        "representatives": [schemas.work_json(request, work) for work in lookup.public_works(branch.representatives)],
        "neighbours": [neighbour.id for neighbour in branch.neighbours],
    }


@router.get("/groups/{id}/works", response=Works, tags=["Tree"], summary="The works at or below a group")
def members(request: HttpRequest, id: int, page: Query[Page]) -> dict[str, Any]:
    branch, end = lookup.branch(id), page.start + page.limit
    found = lookup.public_works(branch.members(page.start, end).tolist())
    return {
        "results": [schemas.work_json(request, work) for work in found],
        "next": lookup.with_parameter(request, "start", end) if end < branch.count else None,
    }


def _group_json(request: HttpRequest, branch: "Branch") -> dict[str, Any]:
    return {
        "id": branch.id,
        "parent": branch.parent and branch.parent.id,
        "label": branch.label,
        "description": branch.description,
        "count": branch.count,
        "children": [child.id for child in branch.children],
        "page": absolute(request, reverse("site:group", args=[branch.id])),
        "collection": absolute(request, reverse("api:collection", args=[branch.id])),
    }
