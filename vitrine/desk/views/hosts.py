"""Hosts on private networks that imports from the browser may fetch from."""

from django import forms
from django.core.validators import validate_ipv46_address
from django.http import HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from vitrine.collection.models import AllowedHost
from vitrine.desk import log
from vitrine.desk.access import Request, admin
from vitrine.desk.forms import posted


class HostForm(forms.ModelForm):
    class Meta:
        model = AllowedHost
        fields = ["host"]
        labels = {"host": _("Host")}
        help_texts = {"host": _("A name or an address, such as images.internal, with no http:// and no port.")}
        error_messages = {"host": {"unique": _("That host is allowed already.")}}

    def clean_host(self) -> str:
        host = self.cleaned_data["host"].lower().removeprefix("[").removesuffix("]")
        if split_domain_port(host) != (host, ""):
            try:
                validate_ipv46_address(host)
            except forms.ValidationError as error:
                raise forms.ValidationError(_("Give only the name or the address.")) from error
        return host


@admin
def hosts(request: Request) -> HttpResponse:
    form = HostForm(posted(request))
    if form.is_valid():
        log.record(request, _("Allowed imports to fetch from %s.") % form.save(), request.path)
        return redirect(request.path)
    return render(request, "desk/hosts.html", {"form": form, "hosts": AllowedHost.objects.order_by("host")})


@admin
@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    host = get_object_or_404(AllowedHost, pk=pk)
    host.delete()
    log.record(request, _("Stopped imports from fetching from %s.") % host, reverse("desk:hosts"))
    return redirect("desk:hosts")
