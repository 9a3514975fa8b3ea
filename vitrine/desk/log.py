"""Writing the log of who changed what."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from vitrine.collection.models import Work
from vitrine.desk.access import Request, from_script
from vitrine.desk.models import Change

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def record(request: Request, summary: "StrOrPromise", link: str = "", details: Iterable[str] = ()) -> None:
    """Logs a change, and confirms it on the next page in the same words."""
    Change.objects.create(
        who=request.user.get_username(),
        summary=str(summary),
        details="\n".join(details),
        link=link,
        admins_only=request.admins_only,
    )
    if not from_script(request):
        messages.success(request, str(summary))


def differences(form: forms.BaseForm) -> list[str]:
    """A line for each changed field, whole, so that an overwritten text can be copied back from the log."""
    return [
        f"{capfirst(form[name].label)}: {shown(form[name].initial)} → {shown(form.cleaned_data[name])}"
        for name in form.changed_data
    ]


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, dict):
        value = [f"{name}: {cell}" for name, cell in value.items()]
    if value is None or value in ("", []):
        return _("(empty)")
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)


def quoted(thing: object) -> str:
    return _("“%s”") % Truncator(str(thing)).chars(80)


def named(work: Work) -> str:
    return f"{work.identifier} {quoted(work.title)}" if work.title else work.identifier


def counted(works: Collection[Work]) -> str:
    return quoted(*works) if len(works) == 1 else ngettext("%d work", "%d works", len(works)) % len(works)
