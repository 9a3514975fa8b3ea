"""API tokens. Staff make and revoke their own, and admins can revoke anyone's."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from vitrine.desk import log
from vitrine.desk.access import Request, curator
from vitrine.desk.forms import posted
from vitrine.desk.models import Token


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]


def _manageable(request: Request) -> QuerySet[Token]:
    everyone = Token.objects.select_related("user")
    return everyone if request.user.is_superuser else everyone.filter(user=request.user)


@curator
def tokens(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        # Shown in this reply: a redirect would have to keep the secret in a cookie or the session.
        secret = Token.issue(request.user, form.cleaned_data["name"])
        log.record(request, _("Made the API token %s.") % log.quoted(form.cleaned_data["name"]), request.path)
        form = TokenForm()
    return render(request, "desk/tokens.html", {"form": form, "secret": secret, "tokens": _manageable(request)})


@curator
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(_manageable(request), pk=pk)
    token.delete()
    values = {"token": log.quoted(token), "name": token.user.username}
    log.record(request, _("Revoked the API token %(token)s of %(name)s.") % values, reverse("desk:tokens"))
    return redirect("desk:tokens")
