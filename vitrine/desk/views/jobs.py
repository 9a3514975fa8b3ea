"""Watching, cancelling and retrying long work. Curators may do so for imports, and admins for every job."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from vitrine.desk import log, plots
from vitrine.desk.access import Refusal, Request, admin, back, curator
from vitrine.jobs import status, work
from vitrine.jobs.models import Job
from vitrine.modeling import training
from vitrine.modeling.models import ModelVersion

NAMES = {
    "refresh": _("Training"),
    "catch_up": _("Placing new works"),
    "encode": _("Encoding pictures"),
    "import": _("Import"),
    "import_sample": _("Import of the sample collection"),
    "analyse_words": _("Analysing words"),
    "analyse_regions": _("Finding regions"),
    "analyse_encoding": _("Encoding pictures"),
}


def name_of(job: Job) -> str:
    if job.kind == "import" and job.params.get("options", {}).get("dry_run"):
        return str(_("Trial import"))
    return str(NAMES.get(job.kind, job.kind))


def progress_of(job: Job) -> dict[str, Any]:
    """What the progress panel shows."""
    likelihoods = [value for value in job.figures.get("log_likelihood", []) if value is not None]
    began = job.started_at or job.created_at
    return {
        "job": job,
        "lacks_worker": job.is_active and status.lacks_worker(job),
        "elapsed": ((job.finished_at or timezone.now()) - began).total_seconds(),
        "left": _seconds_left(job),
        "curve": plots.curve(likelihoods),
        "only_pass": likelihoods if len(likelihoods) == 1 else None,
    }


def _seconds_left(job: Job) -> float | None:
    """Of a whole training: the rest of this stage, and what the later stages took the last time."""
    if job.kind != training.KIND or not job.is_active:
        return None
    earlier = Job.objects.filter(kind=job.kind, state=Job.State.DONE, result__skipped=False).order_by("pk").last()
    took = dict(earlier.stages) if earlier else {}
    if job.stage not in took:
        return None
    later = list(took.values())[list(took).index(job.stage) + 1 :]
    return (took[job.stage] if job.seconds_left is None else job.seconds_left) + sum(later)


def _permitted(request: Request, pk: int) -> Job:
    job = get_object_or_404(Job, pk=pk)
    if job.kind != "import" and not request.user.is_superuser:
        raise Http404
    return job


@admin
@require_safe
def job(request: Request, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    result = job.result if isinstance(job.result, dict) else {}
    version = ModelVersion.objects.filter(pk=result.get("version") or 0).first()
    return render(request, "desk/job.html", {"version": version, "watch": progress_of(job)})


@curator
@require_safe
def progress(request: Request, pk: int) -> HttpResponse:
    """The panel alone, which pages ask for each second. When the job has ended they reload to show its outcome."""
    job = _permitted(request, pk)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "desk/parts/progress.html", {"watch": progress_of(job)})


@curator
@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    job = _permitted(request, pk)
    if not job.is_active:
        raise Refusal(_("It had ended already."))
    work.cancel(job)
    log.record(
        request, _("Cancelled: %s.") % name_of(job), reverse("desk:job", args=[pk]) if job.kind != "import" else ""
    )
    return back(request)


@admin
@require_POST
def retry(request: Request, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, parent=None)
    if job.state == Job.State.DONE:
        raise Refusal(_("It has succeeded already."))
    job = work.retry(job)
    log.record(request, _("Started again: %s.") % name_of(job), reverse("desk:job", args=[job.pk]))
    return redirect("desk:job", job.pk)
