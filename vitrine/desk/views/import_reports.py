"""What an import did, its rejected rows, and undoing it."""

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.collection.importing import reports, undoing
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.models import ImportRun
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, curator, curator_in_steps
from vitrine.desk.views.exports import download


@curator
@require_safe
def report(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(ImportRun, pk=pk, dry_run=False)
    context = {"run": run, "report": reports.summary(run), "can_undo": run == undoing.undoable()}
    return render(request, "desk/import_report.html", context)


@curator
@require_safe
def rejected(request: Request, pk: int) -> StreamingHttpResponse:
    return download(reports.rejected_csv(get_object_or_404(ImportRun, pk=pk)), "rejected-rows.csv")


@curator_in_steps
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(ImportRun, pk=pk)
    try:
        counts = undoing.undo(run)
    except SourceError as error:
        raise Refusal(str(error)) from error
    summary = (
        _("Undid an import. Removed: %(removed)d. Restored: %(restored)d. Kept for curators’ edits: %(kept)d.") % counts
    )
    log.record(request, summary, reverse("desk:import_report", args=[pk]), [run.source])
    return redirect("desk:import_report", pk)
