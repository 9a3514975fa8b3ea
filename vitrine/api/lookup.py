"""Finding what a URL names, as an outsider may see it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from vitrine.collection.iiif.service import absolute
from vitrine.collection.models import Work
from vitrine.search import browsing
from vitrine.search.query import UNSTORABLE

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch

MAX_KEY = 2**63 - 1


def work_in(works: QuerySet[Work], identifier: str) -> Work:
    work = (
        None if UNSTORABLE.search(identifier) else works.select_related("cover").filter(identifier=identifier).first()
    )
    if work is None:
        raise Http404("There is no such work.")
    return work


def public_work(identifier: str) -> Work:
    return work_in(Work.objects.public(), identifier)


def public_works(keys: Iterable[int]) -> list[Work]:
    """In the order given."""
    keys = list(keys)
    found = Work.objects.public().select_related("cover").in_bulk(keys)
    return [found[key] for key in keys if key in found]


def branch(group_id: int | None) -> "Branch":
    """The root for None. A group that retraining has dissolved gives its successor."""
    atlas = browsing.current()
    if atlas is None:
        raise Http404("The collection has not been grouped yet.")
    if group_id is None:
        return atlas.root
    found = 0 < group_id <= MAX_KEY and (atlas.group(group_id) or atlas.successor(group_id))
    if not found:
        raise Http404("There is no such group.")
    return found


def with_parameter(request: HttpRequest, name: str, value: object) -> str:
    """This request's address with one parameter changed: the link to a next page."""
    parameters = request.GET.copy()
    parameters[name] = str(value)
    return absolute(request, f"{request.path}?{parameters.urlencode()}")
