"""Curators' groups that a retraining could not match. Each waits here until someone places or discards it."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, curator
from vitrine.desk.forms import valid
from vitrine.desk.group_choice import GroupField
from vitrine.desk.showing import page_of
from vitrine.modeling import succession, versions
from vitrine.modeling.models import Group, ModelVersion
from vitrine.search import browsing
from vitrine.site.mosaics import Tile, tiles


class TargetForm(forms.Form):
    target = GroupField()


@curator
@require_safe
def unmatched(request: Request) -> HttpResponse:
    atlas = browsing.current(staff=True)
    if not atlas:
        return render(request, "desk/no_tree.html")
    page = page_of(request, succession.unmatched(atlas.version), 10)
    rows = []
    for group in page:
        nearest = atlas.successor(group.pk) or atlas.root
        form = TargetForm(initial={"target": nearest.id}, auto_id=f"%s-{group.pk}")
        rows.append({"group": group, "before": _as_it_was(group), "nearest": tiles([nearest])[0], "form": form})
    return render(request, "desk/unmatched.html", {"page": page, "rows": rows})


def _as_it_was(group: Group) -> Tile | None:
    """The group in the newest kept version that has it."""
    version = ModelVersion.objects.filter(nodes__group=group).first()
    atlas = version and browsing.current(version, staff=True)
    branch = atlas and atlas.group(group.pk)
    return tiles([branch])[0] if branch else None


@curator
@require_POST
def reattach(request: Request, pk: int) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    target = Group.objects.get(pk=valid(TargetForm(request.POST))["target"].id)
    try:
        succession.reattach(group, target)
    except ValueError as error:
        raise Refusal(str(error)) from error
    summary = _("Put the group %s back in the tree.") % log.quoted(group)
    if Group.objects.curated().filter(pk=target.pk).exists():
        summary += " " + _("It took the place of %s, which now waits for review.") % log.quoted(target)
    log.record(request, summary, reverse("desk:group", args=[pk]))
    return redirect("desk:unmatched")


@curator
@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    """Forgets what curators said of the group. The row stays, so that its address still leads somewhere."""
    live = versions.live()
    group = live and succession.unmatched(live).filter(pk=pk).first()
    if not group:
        raise Refusal(_("That group is no longer waiting for review."))
    details = filter(None, [group.description, *(log.named(move.work) for move in group.moves.select_related("work"))])
    log.record(request, _("Discarded the unmatched group %s.") % log.quoted(group), details=details)
    group.moves.all().delete()
    group.name, group.description, group.cover, group.hidden = "", "", None, False
    group.save()
    return redirect("desk:unmatched")
