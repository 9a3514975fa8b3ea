"""Starting a training, and saying when one starts by itself."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.collection.models import Work
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, admin
from vitrine.desk.forms import valid
from vitrine.desk.views.jobs import progress_of
from vitrine.jobs.models import Job
from vitrine.modeling import training, upkeep, versions
from vitrine.modeling.models import Publication

RUNS_LISTED = 10


class OptionsForm(forms.Form):
    features = forms.ChoiceField(
        label=_("Group works by"),
        choices={"both": _("Words and pictures"), "words": _("Words alone"), "regions": _("Pictures alone")},
    )
    depth = forms.IntegerField(
        label=_("Levels of groups"), required=False, min_value=1, help_text=_("Leave empty to suit the collection.")
    )
    branching = forms.IntegerField(label=_("Subgroups in a group"), min_value=2)
    shape = forms.ChoiceField(
        label=_("Shape of the tree"),
        choices={"data": _("As the collection suggests"), "fixed": _("Exactly these numbers")},
    )
    model = forms.ChoiceField(
        label=_("Model"),
        choices={"II": _("II: level weights for each group"), "I": _("I: level weights for each work")},
    )
    covariance = forms.ChoiceField(
        label=_("Picture features"),
        choices={"diagonal": _("Each varies by itself"), "block": _("Related ones vary together")},
    )
    seed = forms.IntegerField(
        label=_("Random seed"), min_value=0, max_value=2**31, help_text=_("Another number gives another tree.")
    )

    def clean(self) -> None:
        from vitrine.modeling.tree import TreeOptions

        try:
            if not self.errors:
                TreeOptions(**self.cleaned_data)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class PolicyForm(forms.ModelForm):
    retrain_every_days = forms.IntegerField(
        label=_("Every so many days"), required=False, min_value=1, max_value=365, help_text=_("Leave empty for never.")
    )
    retrain_after_percent = forms.IntegerField(
        label=_("When this percentage of works has changed"),
        required=False,
        min_value=1,
        max_value=100,
        help_text=_("Leave empty for never."),
    )

    class Meta:
        model = Publication
        fields = ["retrain_every_days", "retrain_after_percent", "require_approval"]
        help_texts = {"require_approval": _("Otherwise only one that scores clearly worse waits for you.")}


def default_options() -> dict[str, Any]:
    from vitrine.modeling.tree import TreeOptions

    return asdict(TreeOptions())


def described(options: dict[str, Any]) -> list[str]:
    """A line for each option that differs from its default."""
    lines = []
    for name, value in options.items():
        field = OptionsForm.base_fields.get(name)
        lines.append(f"{field.label if field else name}: {dict(getattr(field, 'choices', ())).get(value, value)}")
    return lines


@admin
@require_safe
def overview(request: Request) -> HttpResponse:
    live = versions.live()
    runs = Job.objects.filter(kind=training.KIND).select_related("started_by").order_by("-pk")
    active = runs.active().first()
    context = {
        "live": live,
        "staleness": upkeep.staleness(),
        "watch": active and progress_of(active),
        "chosen": described(live.options) if live else [],
        "options": OptionsForm(initial=default_options() | (live.options if live else {})),
        "policy": PolicyForm(instance=Publication.get()),
        "runs": runs[:RUNS_LISTED],
    }
    return render(request, "desk/training.html", context)


@admin
@require_POST
def start(request: Request) -> HttpResponse:
    """The button's name picks the options: those "chosen" in the form, the "defaults", or the live version's."""
    options: dict[str, Any] | None = {} if "defaults" in request.POST else None
    if "chosen" in request.POST:
        # Only departures are stored, so that a later release's better defaults apply.
        defaults = default_options()
        options = {name: value for name, value in valid(OptionsForm(request.POST)).items() if value != defaults[name]}
    if not Work.objects.public().exists():
        raise Refusal(_("There are no published works to train on."))
    if job := Job.objects.active().filter(key=training.KIND).first():
        messages.info(request, _("A training is under way already, so no other was started."))
    else:
        job = training.start(request.user, options)
        log.record(request, _("Started a training."), reverse("desk:job", args=[job.pk]), described(options or {}))
    return redirect("desk:job", job.pk)


@admin
@require_POST
def policy(request: Request) -> HttpResponse:
    form = PolicyForm(request.POST, instance=Publication.get())
    valid(form)
    if form.has_changed():
        form.instance.save(update_fields=form.changed_data)
        log.record(request, _("Changed when to train and publish."), reverse("desk:training"), log.differences(form))
    return redirect("desk:training")
