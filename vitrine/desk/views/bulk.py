"""One change to many selected works."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from vitrine.collection import editing
from vitrine.collection.visibility import COPYRIGHT_SIZE
from vitrine.desk import log
from vitrine.desk.access import Request, back, curator
from vitrine.desk.forms import TextField, WorksField, valid
from vitrine.desk.group_choice import GroupField
from vitrine.modeling.models import Move

# The menu's wording, the log's wording, and the fields to set.
EDITS: dict[str, tuple[Any, Any, dict[str, Any]]] = {
    "highlight": (_("Add to highlights"), _("Added %s to the highlights."), {"highlight": True}),
    "unhighlight": (_("Remove from highlights"), _("Removed %s from the highlights."), {"highlight": False}),
    "publish": (_("Publish"), _("Published %s."), {"published": True}),
    "unpublish": (_("Unpublish"), _("Unpublished %s."), {"published": False}),
    "withhold": (_("Withhold the image"), _("Withheld the images of %s."), {"image_withheld": True}),
    "show": (_("Stop withholding the image"), _("Stopped withholding the images of %s."), {"image_withheld": False}),
    "cap": (_("Keep the image small"), _("Kept the images of %s small."), {"image_max_size": COPYRIGHT_SIZE}),
    "uncap": (_("Allow the full-size image"), _("Allowed full-size images of %s."), {"image_max_size": None}),
    "undescribed": (
        _("No machine description"),
        _("Turned off machine description for %s."),
        {"no_machine_description": True},
    ),
    "described": (
        _("Allow machine description"),
        _("Allowed machine description for %s."),
        {"no_machine_description": False},
    ),
    "unadvise": (_("Remove the content advisory"), _("Removed the content advisory from %s."), {"advisory": ""}),
}
ACTIONS = {
    "": _("Choose an action…"),
    "move": _("Move to a group"),
    "unmove": _("Let the model choose the group"),
    **{action: wording for action, (wording, *_rest) in EDITS.items()},
    "advise": _("Set a content advisory"),
}


class SelectionForm(forms.Form):
    works = WorksField()


class BulkForm(SelectionForm):
    action = forms.ChoiceField(label=_("Action"), choices=ACTIONS, error_messages={"required": _("Choose an action.")})
    target = GroupField(label=_("Group"), required=False)
    advisory = TextField(label=_("Advisory"), required=False, max_length=1000)

    use_required_attribute = False

    def clean(self) -> None:
        action = self.cleaned_data.get("action")
        if action == "move" and not self.cleaned_data.get("target") and not self.has_error("target"):
            self.add_error("target", _("Choose a group first."))
        if action == "advise" and not self.cleaned_data.get("advisory"):
            self.add_error("advisory", _("Write the advisory first."))


@curator
@require_POST
def bulk(request: Request) -> HttpResponse:
    values = valid(BulkForm(request.POST))
    works, action = list(values["works"]), values["action"]
    details = [log.named(work) for work in works]
    if action == "move":
        target = values["target"]
        for work in works:
            Move.objects.update_or_create(work=work, defaults={"group_id": target.id, "moved_by": request.user})
        summary = _("Moved %(works)s to %(group)s.") % {"works": log.counted(works), "group": log.quoted(target.label)}
    elif action == "unmove":
        for move in Move.objects.filter(work__in=works):
            move.delete()
        summary = _("Let the model choose the group of %s.") % log.counted(works)
    else:
        if action == "advise":
            wording, fields = _("Set a content advisory on %s."), {"advisory": values["advisory"]}
            details.insert(0, values["advisory"])
        else:
            wording, fields = EDITS[action][1:]
        for work in works:
            editing.edit(work, **fields)
        summary = wording % log.counted(works)
    log.record(request, summary, reverse("desk:work", args=[works[0].pk]) if len(works) == 1 else "", details)
    return back(request)
