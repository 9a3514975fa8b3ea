"""How the installation stands, and what has failed."""

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.collection import changes
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, admin
from vitrine.desk.views.jobs import progress_of
from vitrine.jobs import status as job_status
from vitrine.jobs.models import QUEUES, Job
from vitrine.modeling import analyses, encoding, upkeep, versions
from vitrine.modeling.models import Analysis

FAILURES_LISTED = 20


def failed_jobs() -> QuerySet[Job]:
    """Failures that still stand. Scheduled work that has since succeeded needs no one's attention."""
    made_good = Job.objects.filter(key=OuterRef("key"), pk__gt=OuterRef("pk"), state=Job.State.DONE).exclude(key="")
    return Job.objects.filter(~Exists(made_good), parent=None, state=Job.State.FAILED).order_by("-pk")


@admin
@require_safe
def status(request: Request) -> HttpResponse:
    from vitrine.modeling import language

    workers = job_status.workers()
    queued = dict(Job.objects.filter(state=Job.State.QUEUED).values_list("queue").annotate(Count("pk")))
    context = {
        "queues": [(name, sum(each.queue == name for each in workers), queued.get(name, 0)) for name in QUEUES],
        "workers": workers,
        "active": [progress_of(job) for job in Job.objects.active().filter(parent=None).order_by("pk")],
        "failed": failed_jobs()[:FAILURES_LISTED],
        "set_aside": analyses.set_aside(),
        "live": versions.live(),
        "staleness": upkeep.staleness(),
        "wordnet": language.wordnet_status(),
        "encoder": settings.VITRINE_ENCODER,
        "has_encoder": encoding.available(),
    }
    if context["has_encoder"]:
        kind = analyses.ENCODING
        context |= {"encoded": analyses.analysed(kind).count(), "pictured": analyses.subjects(kind).count()}
    return render(request, "desk/status.html", context)


@admin
@require_POST
def retry_items(request: Request) -> HttpResponse:
    """Forgets the failed attempts at one item or at all, and marks their works as changed, so that workers go again."""
    chosen = request.POST.get("analysis")
    items = [(work, failure) for work, failure in analyses.set_aside() if chosen in (None, str(failure.pk))]
    if not items:
        raise Refusal(_("Nothing is waiting for another try."))
    Analysis.objects.filter(pk__in=[failure.pk for _work, failure in items]).delete()
    works = {work for work, _failure in items}
    changes.touch([work.pk for work in works])
    log.record(
        request, _("Asked for another try at %s.") % log.counted(works), reverse("desk:status"), map(log.named, works)
    )
    return redirect("desk:status")
