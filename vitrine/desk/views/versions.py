"""Listing, previewing, publishing and rolling back model versions."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, admin
from vitrine.desk.showing import page_of
from vitrine.desk.views.training import described
from vitrine.modeling import publishing
from vitrine.modeling.models import ModelVersion, Publication
from vitrine.search import browsing
from vitrine.site import cards, mosaics


def preview_link(version: ModelVersion) -> mosaics.GroupLink:
    return lambda group_id: reverse("desk:preview", args=[version.pk, group_id])


@admin
@require_safe
def versions(request: Request) -> HttpResponse:
    context = {
        "rows": [
            (version, described(version.options)) for version in ModelVersion.objects.select_related("created_by")
        ],
        "publication": Publication.get(),
        "kept": publishing.VERSIONS_KEPT,
    }
    return render(request, "desk/versions.html", context)


@admin
@require_safe
def preview(request: Request, pk: int, group_id: int) -> HttpResponse:
    """A group as visitors would see it in this version."""
    version = get_object_or_404(ModelVersion, pk=pk)
    atlas = browsing.current(version)
    if not (branch := atlas and (atlas.group(group_id) or atlas.successor(group_id))):
        raise Http404
    page = page_of(request, branch.members())
    context = {
        "version": version,
        "branch": branch,
        "tiles": mosaics.tiles(branch.children, preview_link(version)),
        "page": page,
        "cards": cards.of_keys(page),
    }
    return render(request, "desk/preview.html", context)


@admin
@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    """Rolling back comes here too, naming its version, so that a second click doesn't roll forward again."""
    publication = Publication.lock()
    version = get_object_or_404(ModelVersion, pk=pk)
    if publication.live == version:
        raise Refusal(_("Version %d is live already.") % pk)
    publishing.publish(version)
    is_older = publication.live_id is not None and pk < publication.live_id
    wording = _("Rolled back to version %d.") if is_older else _("Published version %d.")
    log.record(request, wording % pk, reverse("desk:version", args=[pk]))
    return redirect("desk:versions")


@admin
@require_POST
def decline(request: Request, pk: int) -> HttpResponse:
    """The version stops asking for a decision. It can still be published until it is pruned."""
    if not ModelVersion.objects.filter(pk=pk).exclude(held_because="").update(held_because=""):
        raise Refusal(_("Version %d is not waiting for a decision.") % pk)
    log.record(request, _("Decided not to publish version %d.") % pk, reverse("desk:version", args=[pk]))
    return redirect("desk:versions")
