"""Downloads of a group, a result set, a list of records, or everything."""

from collections.abc import Iterator
from itertools import chain

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from vitrine.collection import exporting
from vitrine.collection.cells import BYTE_ORDER_MARK
from vitrine.collection.models import Work
from vitrine.desk import listings
from vitrine.desk.access import Refusal, Request, curator
from vitrine.desk.forms import valid
from vitrine.desk.views.works import FindForm
from vitrine.limits import heavy
from vitrine.search import browsing, searching
from vitrine.search.query import Query, QueryError


def download(lines: Iterator[str], name: str, content_type: str = "text/csv; charset=utf-8") -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(lines, content_type=content_type, headers=headers)


def _spreadsheet(lines: Iterator[str], title: str) -> StreamingHttpResponse:
    return download(chain([BYTE_ORDER_MARK], lines), f"{slugify(title)[:60] or 'works'}.csv")


@curator
@require_safe
def exports(request: Request) -> HttpResponse:
    context = {"total": Work.objects.count(), "public": Work.objects.public().count()}
    return render(request, "desk/exports.html", context)


@curator
@require_safe
def listed(request: Request) -> StreamingHttpResponse:
    """The works that the list of records shows for the same parameters. With "public", only what visitors may see."""
    form = FindForm(request.GET)
    valid(form)
    works, staff = listings.works(*form.asked), "public" not in request.GET
    name = "works-staff-only" if staff else "works"
    if request.GET.get("format") == "jsonl":
        return download(exporting.jsonl_lines(works, staff), f"{name}.jsonl", "application/jsonl")
    return _spreadsheet(exporting.csv_lines(works, staff), name)


@curator
@require_safe
def results(request: Request) -> StreamingHttpResponse:
    try:
        query = Query.from_params(request.GET)
        with heavy():
            keys = searching.matching_ids(query)
    except QueryError as error:
        raise Refusal(str(error)) from error
    return _spreadsheet(exporting.csv_lines_in_order(keys), query.text)


@curator
@require_safe
def group(request: Request, pk: int) -> StreamingHttpResponse:
    atlas = browsing.current(staff=True)
    if not (branch := atlas and atlas.group(pk)):
        raise Http404
    return _spreadsheet(exporting.csv_lines_in_order(branch.members().tolist()), branch.label)
