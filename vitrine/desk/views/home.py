"""The first page: what is waiting."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from vitrine.collection.models import Work
from vitrine.desk import listings
from vitrine.desk.access import Request, curator
from vitrine.desk.views.history import readable_changes
from vitrine.desk.views.jobs import progress_of
from vitrine.desk.views.status import failed_jobs
from vitrine.jobs.models import Job
from vitrine.modeling import succession, training, upkeep, versions
from vitrine.modeling.models import Analysis, ModelVersion
from vitrine.search import browsing, tagging
from vitrine.search.models import EmptySearch
from vitrine.site.mosaics import tiles

CHANGES_LISTED = 8


@curator
@require_safe
def home(request: Request) -> HttpResponse:
    live, atlas = versions.live(), browsing.current(staff=True)
    tops = atlas.root.children if atlas else []
    waiting = [
        (sum(count for _tag, count in tagging.waiting_tags()), _("Suggested tags to review"), reverse("desk:tags")),
        (sum(not top.curation.name for top in tops), _("Top groups not yet named"), reverse("desk:outline")),
        _listed("copyright", _("In copyright, to decide")),
        _listed("no_tags", _("Works with no tags")),
        _listed("no_image", _("Works with no image")),
        _listed("unpublished", _("Unpublished works")),
        (EmptySearch.objects.count(), _("Searches that found nothing"), reverse("desk:empty_searches")),
    ]
    under_way = Job.objects.active().filter(kind=training.KIND).first()
    context = {
        "total": Work.objects.count(),
        "waiting": [(count, *rest) for count, *rest in waiting if count],
        "unmatched": succession.unmatched(live).count() if live else 0,
        "tiles": tiles(tops, lambda group_id: reverse("desk:group", args=[group_id])),
        "live": live,
        "staleness": upkeep.staleness(),
        "training": under_way,
        "changes": readable_changes(request)[:CHANGES_LISTED],
    }
    if request.user.is_superuser:
        latest = ModelVersion.objects.first()
        context |= {
            "held": latest if latest and latest.held_because else None,
            "failures": failed_jobs().count() + Analysis.objects.set_aside().count(),
            "watch": under_way and progress_of(under_way),
        }
    return render(request, "desk/home.html", context)


def _listed(name: str, label: str) -> tuple[int, str, str]:
    return len(listings.keys(name)), label, f"{reverse('desk:works')}?show={name}"
