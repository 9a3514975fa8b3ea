"""Signing in and out, and one's own password."""

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from vitrine.desk import log
from vitrine.desk.access import Request, curator
from vitrine.desk.forms import posted

sign_in = LoginView.as_view(template_name="desk/sign_in.html")
sign_out = LogoutView.as_view()


@curator
def change_password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        log.record(request, _("Changed the password of %s.") % request.user.username)
        return redirect("desk:home")
    return render(request, "desk/password.html", {"form": form})
