"""Reading the log."""

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from vitrine.desk.access import Request, curator
from vitrine.desk.models import Change
from vitrine.desk.showing import page_of


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Containing"), required=False, max_length=200, widget=forms.SearchInput)
    who = forms.CharField(label=_("By"), required=False, max_length=150)


def readable_changes(request: Request) -> QuerySet[Change]:
    return Change.objects.all() if request.user.is_superuser else Change.objects.filter(admins_only=False)


@curator
@require_safe
def history(request: Request) -> HttpResponse:
    form, changes = FilterForm(request.GET), readable_changes(request)
    people = changes.order_by("who").values_list("who", flat=True).distinct()
    form.fields["who"].widget = forms.Select(choices=[("", _("Anyone")), *((name, name) for name in people)])
    if not form.is_valid():
        changes = changes.none()
    if text := form.cleaned_data.get("q"):
        changes = changes.filter(Q(summary__icontains=text) | Q(details__icontains=text))
    if who := form.cleaned_data.get("who"):
        changes = changes.filter(who=who)
    return render(request, "desk/log.html", {"form": form, "page": page_of(request, changes)})
