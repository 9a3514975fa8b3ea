"""Making a column that the import didn't recognise public, or private again."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from vitrine.collection import editing
from vitrine.collection.importing import reports
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, curator


@curator
def columns(request: Request) -> HttpResponse:
    found = reports.extra_columns()
    if request.method != "POST":
        return render(request, "desk/columns.html", {"columns": found})
    public = "publish" in request.POST
    name = request.POST.get("publish" if public else "hide")
    if name not in {column for column, *_rest in found}:
        raise Refusal(_("No work has that column."))
    editing.set_column_public(name, public)
    wording = _("Made the column %s public.") if public else _("Made the column %s private.")
    log.record(request, wording % log.quoted(name), request.path)
    return redirect(request.path)
