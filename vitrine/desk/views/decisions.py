"""Accepting and rejecting suggested tags, and taking that back. Scripts get JSON; plain forms get the page again."""

from collections.abc import Sequence

from django import forms
from django.core import signing
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST, require_safe

from vitrine.collection.models import Revision, TagDecision, Work
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, back, curator, from_script
from vitrine.desk.forms import valid
from vitrine.desk.showing import page_of
from vitrine.desk.views.tags import SIGNER

VERDICTS = ("accept", "reject")


class UndoForm(forms.Form):
    decisions = forms.ModelMultipleChoiceField(
        TagDecision.objects.select_related("work").order_by("pk"),
        error_messages={"invalid_choice": gettext_lazy("That has been undone already.")},
    )


@curator
@require_POST
def decide(request: Request) -> HttpResponse:
    """The button, named "accept" or "reject", holds one suggestion's token or is empty to mean those picked."""
    verdict = next((name for name in VERDICTS if name in request.POST), "")
    own = request.POST.get(verdict)
    tokens = [own] if own else request.POST.getlist("picked")
    if not verdict or not tokens:
        raise Refusal(_("Select at least one suggestion first."))
    try:
        shown = {token: SIGNER.unsign_object(token) for token in tokens}
    except signing.BadSignature as error:
        raise Refusal(_("This page is out of date. Reload it and try again.")) from error

    Revision.lock()
    works = Work.objects.in_bulk({work for work, *_rest in shown.values()})
    taken = set(TagDecision.objects.filter(work__in=list(works)).values_list("work", "tag"))
    common = {"accepted": verdict == "accept", "decided_by": request.user, "decided_at": timezone.now()}
    decisions = {}
    for token, (work, tag, confidence, source) in shown.items():
        if work in works and (work, tag) not in taken:
            taken.add((work, tag))
            decisions[token] = TagDecision(work=works[work], tag=tag, confidence=confidence, source=source, **common)
    if not decisions:
        raise Refusal(_("That has been decided already."))
    created = TagDecision.objects.bulk_create(decisions.values())
    wording = _("Accepted %s.") if verdict == "accept" else _("Rejected %s.")
    if skipped := len(shown) - len(created):
        wording += " " + ngettext("%d was decided already.", "%d were decided already.", skipped) % skipped
    return _done(request, wording, created, decisions={token: each.pk for token, each in decisions.items()})


@curator
@require_POST
def undo(request: Request) -> HttpResponse:
    stored = valid(UndoForm(request.POST))["decisions"]
    decisions = list(stored)
    stored.delete()
    return _done(request, _("Undid the decision on %s."), decisions)


@curator
@require_safe
def decided(request: Request) -> HttpResponse:
    decisions = TagDecision.objects.select_related("work__cover", "decided_by").order_by("-decided_at", "pk")
    return render(request, "desk/decisions.html", {"page": page_of(request, decisions)})


def _done(request: Request, wording: str, rows: Sequence[TagDecision], **reply: object) -> HttpResponse:
    tags, works = {row.tag for row in rows}, {row.work for row in rows}
    what = log.quoted(*tags) if len(tags) == 1 else _("%d tags") % len(tags)
    summary = wording % (_("%(tags)s for %(works)s") % {"tags": what, "works": log.counted(works)})
    link = reverse("desk:work", args=[rows[0].work_id]) if len(works) == 1 else ""
    log.record(request, summary, link, (f"{row.tag}: {log.named(row.work)}" for row in rows))
    return JsonResponse({"message": summary, **reply}) if from_script(request) else back(request)
