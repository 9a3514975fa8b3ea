"""Lists that help cataloguing: duplicates, records that don't fit their picture, and searches that found nothing."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.desk import log
from vitrine.desk.access import Request, back, curator
from vitrine.desk.forms import valid
from vitrine.desk.models import Dismissal
from vitrine.desk.showing import page_of
from vitrine.search import audits
from vitrine.search.models import EmptySearch

LISTED = 240
PER_PAGE = 24


class DismissalForm(forms.ModelForm):
    class Meta:
        model = Dismissal
        fields = ["work", "other"]


class ForgetForm(forms.Form):
    search = forms.ModelChoiceField(EmptySearch.objects.all())


@curator
@require_safe
def duplicates(request: Request) -> HttpResponse:
    dismissed = set(map(frozenset, Dismissal.objects.exclude(other=None).values_list("work", "other")))
    found = audits.near_duplicates(LISTED + len(dismissed))
    pairs = [pair for pair in found if frozenset((pair.first.pk, pair.second.pk)) not in dismissed]
    context = {"page": page_of(request, pairs, PER_PAGE), "dismissed": len(dismissed)}
    return render(request, "desk/duplicates.html", context)


@curator
@require_safe
def misfits(request: Request) -> HttpResponse:
    dismissed = set(Dismissal.objects.filter(other=None).values_list("work", flat=True))
    found = [misfit for misfit in audits.misfits(LISTED + len(dismissed)) if misfit.work.pk not in dismissed]
    context = {"page": page_of(request, found, PER_PAGE), "dismissed": len(dismissed)}
    return render(request, "desk/misfits.html", context)


@curator
@require_POST
def dismiss(request: Request) -> HttpResponse:
    values = valid(DismissalForm(request.POST))
    Dismissal.objects.create(**values)
    work, other = log.quoted(values["work"]), values["other"]
    if other:
        summary = _("Marked %(work)s and %(other)s as different works.") % {"work": work, "other": log.quoted(other)}
    else:
        summary = _("Marked the record of %s as right.") % work
    log.record(request, summary, details=[log.named(each) for each in values.values() if each])
    return back(request)


@curator
@require_POST
def restore(request: Request) -> HttpResponse:
    """Lists again the dismissed duplicates or, without "pairs", the dismissed misfits."""
    Dismissal.objects.filter(other__isnull="pairs" not in request.POST).delete()
    log.record(request, _("Brought dismissed findings back to their list."))
    return back(request)


@curator
@require_safe
def empty_searches(request: Request) -> HttpResponse:
    searches = EmptySearch.objects.order_by("-times", "-last_seen", "text")
    return render(request, "desk/empty_searches.html", {"page": page_of(request, searches)})


@curator
@require_POST
def forget_search(request: Request) -> HttpResponse:
    valid(ForgetForm(request.POST))["search"].delete()
    # Without its words: a visitor may have typed something personal, and the log is kept for good.
    log.record(request, _("Removed a search that found nothing."))
    return back(request)
