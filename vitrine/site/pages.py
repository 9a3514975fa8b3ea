"""What every visitor's page has in common."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods

from vitrine.search.query import Query, QueryError
from vitrine.site import cards

View = Callable[..., Any]

WORKS_PER_PAGE = 48


def public(*methods: str) -> Callable[[View], Callable[..., HttpResponseBase]]:
    """No cache may reuse the reply unasked, as it would outlive an unpublishing. GET and HEAD by default."""
    allowed = require_http_methods(list(methods or ("GET", "HEAD")))
    return lambda view: allowed(gzip_page(cache_control(private=True, no_cache=True)(view)))


def page_of(request: HttpRequest, count: int, per_page: int = WORKS_PER_PAGE) -> tuple[Page, slice]:
    """The page that was asked for, or the nearest that exists, and its positions among `count` things."""
    page = Paginator(range(count), per_page).get_page(request.GET.get("page"))
    return page, slice((page.number - 1) * per_page, page.number * per_page)


def of_works(request: HttpRequest, keys: Sequence[int]) -> dict[str, Any]:
    """What the grid and the pager need to show a page of these works."""
    page, positions = page_of(request, len(keys))
    return {"page": page, "cards": cards.of_keys(keys[positions])}


def search_url(query: Query) -> str:
    return f"{reverse('site:search')}?{query.urlencode()}"


def carried_query(request: HttpRequest, without: Sequence[str] = ()) -> Query:
    """The search that led to this page. It is no reason to refuse the page, so a mangled one is dropped."""
    params = request.GET.copy()
    for name in without:
        params.pop(name, None)
    try:
        return Query.from_params(params)
    except QueryError:
        return Query()
