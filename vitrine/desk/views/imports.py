"""Importing from the browser: choose a source, check its columns, see what would change, and confirm."""

from dataclasses import asdict, replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.collection.importing import jobs, previewing, uploads
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.options import Options
from vitrine.collection.models import ImportRun
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, curator, curator_in_steps
from vitrine.desk.forms import posted, valid
from vitrine.desk.models import ImportDraft
from vitrine.desk.showing import page_of
from vitrine.desk.views.import_forms import COLUMN, PlanForm, ReadingForm, SourceForm
from vitrine.desk.views.jobs import progress_of
from vitrine.jobs import work
from vitrine.jobs.models import Job
from vitrine.limits import heavy

RUNS_PER_PAGE = 15


@curator_in_steps
def imports(request: Request) -> HttpResponse:
    form = SourceForm(posted(request), request.FILES or None)
    if form.is_valid():
        file, url = form.cleaned_data["file"], form.cleaned_data["url"]
        try:
            draft = ImportDraft.objects.create(source=url or uploads.store(file), title=url or file.name)
        except SourceError as error:
            raise Refusal(str(error)) from error
        return redirect("desk:import_preview", draft.pk)
    context = {
        "form": form,
        "under_way": ImportDraft.objects.filter(job__in=Job.objects.active()),
        "page": page_of(request, ImportRun.objects.filter(dry_run=False).select_related("started_by"), RUNS_PER_PAGE),
    }
    return render(request, "desk/imports.html", context)


@curator
@require_safe
def preview(request: Request, pk: int) -> HttpResponse:
    draft = get_object_or_404(ImportDraft, pk=pk)
    options = _options(draft)
    context: dict[str, Any] = {"draft": draft, "reading": ReadingForm(initial=asdict(options))}
    try:
        with heavy():
            found = previewing.preview(draft.source, options)
    except SourceError as error:
        return render(request, "desk/import_preview.html", context | {"error": error})
    initial = asdict(options) | {"key": found.key, "remember": True}
    initial |= {COLUMN + column.name: column.field for column in found.columns}
    form = PlanForm([column.name for column in found.columns], initial=initial)
    columns = [(column, form[COLUMN + column.name]) for column in found.columns]
    return render(request, "desk/import_preview.html", context | {"preview": found, "form": form, "columns": columns})


@curator
@require_POST
def read_again(request: Request, pk: int) -> HttpResponse:
    _revise(_locked(pk), **valid(ReadingForm(request.POST)), mapping={}, key="")
    return redirect("desk:import_preview", pk)


@curator
@require_POST
def plan(request: Request, pk: int) -> HttpResponse:
    """Keeps the corrections. With "check" it starts a dry run, and without it shows the preview again."""
    draft, form = _locked(pk), PlanForm.sent(request.POST)
    values = valid(form)
    _revise(
        draft, mapping=form.mapping, **{name: values[name] for name in ("key", "images", "sync", "overwrite_edits")}
    )
    if "check" not in request.POST:
        return redirect("desk:import_preview", pk)
    if values["remember"]:
        previewing.save_mapping(form.mapping, values["key"])
        details = (f"{column} → {field}" for column, field in form.mapping.items())
        log.record(request, _("Remembered the columns of %s.") % log.quoted(draft), details=details)
    draft.dry_run = jobs.start(draft.source, replace(_options(draft), dry_run=True), request.user)
    draft.save()
    return redirect("desk:import_draft", pk)


@curator
@require_safe
def draft(request: Request, pk: int) -> HttpResponse:
    """The dry run or the import while it lasts, and then its outcome."""
    draft = get_object_or_404(ImportDraft, pk=pk)
    if not (job := draft.job or draft.dry_run):
        return redirect("desk:import_preview", pk)
    if job == draft.job and job.state == Job.State.DONE:
        return redirect("desk:import_report", job.result["run"])
    return render(request, "desk/import_draft.html", {"draft": draft, "watch": progress_of(job), "report": job.result})


@curator
@require_POST
def confirm(request: Request, pk: int) -> HttpResponse:
    """Starts the import, once, with exactly the options of the dry run that the curator was looking at."""
    draft = _locked(pk)
    checked = draft.dry_run
    if not checked or checked.state != Job.State.DONE or str(checked.pk) != request.POST.get("dry_run"):
        raise Refusal(_("The plan has changed since. Please look at what would change again."))
    if not draft.job or draft.job.state in (Job.State.FAILED, Job.State.CANCELLED):
        draft.job = jobs.start(draft.source, replace(_options(draft), force="force" in request.POST), request.user)
        draft.save()
        log.record(request, _("Started importing %s.") % log.quoted(draft), reverse("desk:import_draft", args=[pk]))
    return redirect("desk:import_draft", pk)


def _options(draft: ImportDraft) -> Options:
    """Whatever is stored, a source from the browser stays confined."""
    return replace(Options(**draft.options), confined=True)


def _locked(pk: int) -> ImportDraft:
    return get_object_or_404(ImportDraft.objects.select_for_update(), pk=pk)


def _revise(draft: ImportDraft, **options: Any) -> None:
    """Other options make the dry run worthless."""
    if draft.job and draft.job.is_active:
        raise Refusal(_("This source is being imported now."))
    if draft.dry_run:
        work.cancel(draft.dry_run)
    draft.options, draft.dry_run, draft.job = draft.options | options, None, None
    draft.save()
