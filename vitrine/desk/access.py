"""What every desk view has in common: who may call it, no caching, and one transaction for a change and its log."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from vitrine.modeling.storage import Damaged

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request that `curator` or `admin` has let through."""

    user: User
    admins_only: bool


class Refusal(Exception):
    """Undoes what the view has written, and shows this message on the page that the person came from."""


def curator(view: View) -> View:
    return _guarded(view, admins_only=False)


def curator_in_steps(view: View) -> View:
    """For a long change that commits as it goes, since one transaction would keep every other writer waiting."""
    return _guarded(view, admins_only=False, atomic=False)


def admin(view: View) -> View:
    return _guarded(view, admins_only=True)


def back(request: HttpRequest, anchor: str = "") -> HttpResponse:
    return redirect(_previous_page(request) + (anchor and f"#{anchor}"))


def from_script(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def _guarded(view: View, admins_only: bool, atomic: bool = True) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return _to_sign_in(request)
        if not request.user.is_staff or (admins_only and not request.user.is_superuser):
            return render(request, "desk/forbidden.html", status=403)
        request.admins_only = admins_only
        try:
            with transaction.atomic() if atomic and request.method == "POST" else nullcontext():
                return view(request, **arguments)
        except Refusal as refusal:
            if from_script(request):
                return HttpResponse(str(refusal), status=409, content_type="text/plain; charset=utf-8")
            messages.error(request, str(refusal))
            return back(request)
        except Damaged:
            return render(request, "desk/damaged.html", status=503)

    return guarded


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    """After signing in, people return to a page, never to the address that a form or a script was calling."""
    is_fragment = "HX-Request" in request.headers
    is_page = request.method == "GET" and not is_fragment
    response = redirect_to_login(request.get_full_path() if is_page else _previous_page(request))
    return HttpResponseClientRedirect(response.url) if is_fragment else response


def _previous_page(request: HttpRequest) -> str:
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, {request.get_host()}) else reverse("desk:home")
