"""Admins add staff, set their roles and reset their passwords."""

from typing import Any

from axes.utils import reset as clear_lockouts
from django import forms
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, admin
from vitrine.desk.forms import posted, valid

ROLES = {"curator": gettext_lazy("Curator"), "admin": gettext_lazy("Admin"), "none": gettext_lazy("No access")}


class NewStaffForm(UserCreationForm):
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        choices=[(role, ROLES[role]) for role in ("curator", "admin")],
        help_text=gettext_lazy("Curators edit the collection and its groups. Admins also train and manage staff."),
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["username"].widget.attrs.update(autofocus=False, autocomplete="off")


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=ROLES)


def role_of(user: User) -> str:
    if not (user.is_active and user.is_staff):
        return "none"
    return "admin" if user.is_superuser else "curator"


def give_role(user: User, role: str) -> None:
    user.is_active, user.is_staff, user.is_superuser = role != "none", role != "none", role == "admin"
    user.save()


@admin
def staff(request: Request) -> HttpResponse:
    form = NewStaffForm(posted(request))
    if form.is_valid():
        user = form.save()
        give_role(user, form.cleaned_data["role"])
        values = {"name": user.username, "role": ROLES[role_of(user)]}
        log.record(request, _("Added %(name)s, with the role %(role)s.") % values, reverse("desk:staff"))
        return redirect("desk:staff")
    people = [(user, role_of(user)) for user in User.objects.order_by("-is_active", "username")]
    return render(request, "desk/staff.html", {"form": form, "people": people, "roles": ROLES.items()})


@admin
@require_POST
def set_role(request: Request, pk: int) -> HttpResponse:
    role = valid(RoleForm(request.POST))["role"]
    # Locked, or two admins could each remove the other at the same moment.
    everyone = list(User.objects.select_for_update().order_by("pk"))
    user = get_object_or_404(User, pk=pk)
    if role != "admin" and not any(role_of(other) == "admin" for other in everyone if other != user):
        raise Refusal(_("%s is the only admin. Make someone else an admin first.") % user.username)
    give_role(user, role)
    values = {"name": user.username, "role": ROLES[role]}
    log.record(request, _("Set the role of %(name)s to %(role)s.") % values, reverse("desk:staff"))
    return redirect("desk:home" if user == request.user else "desk:staff")


@admin
def reset_password(request: Request, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    form = SetPasswordForm(user, posted(request))
    if form.is_valid():
        form.save()
        update_session_auth_hash(request, user)
        clear_lockouts(username=user.username)
        log.record(request, _("Reset the password of %s.") % user.username, reverse("desk:staff"))
        return redirect("desk:staff")
    return render(request, "desk/password.html", {"form": form, "person": user})
