"""One work: its record, who may see it, and what the model makes of it."""

from typing import Any

from django import forms
from django.core.validators import MinValueValidator, URLValidator
from django.db import models
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from vitrine.collection import dates, editing
from vitrine.collection.models import Work
from vitrine.desk import log
from vitrine.desk.access import Request, curator
from vitrine.desk.forms import LinesField, SharedEditForm, TextField, changed_values, posted
from vitrine.desk.showing import field_label
from vitrine.desk.views import senses, tags
from vitrine.desk.views.bulk import BulkForm
from vitrine.desk.views.history import readable_changes
from vitrine.desk.views.pictures import PictureForm
from vitrine.modeling.models import Move
from vitrine.search import browsing, tagging

SMALLEST_SIZE = 50
SECTIONS = [
    (
        gettext_lazy("What visitors see"),
        ["published", "highlight", "image_withheld", "no_machine_description", "image_max_size", "advisory"],
    ),
    (gettext_lazy("The work"), ["title", "artists", "tags", "description", "alt_text"]),
    (gettext_lazy("Date"), ["date", "period", "year_from", "year_to"]),
    (gettext_lazy("Object"), ["classification", "object_name", "medium", "dimensions", "culture", "department"]),
    (gettext_lazy("Credit and rights"), ["accession_number", "credit", "rights", "source", "url"]),
]
LONG_TEXTS = {"description": 5, "alt_text": 2}


def _form_field(field: models.Field, **options: Any) -> forms.Field | None:
    if isinstance(field, models.JSONField):
        return LinesField(label=capfirst(field.verbose_name), required=False, help_text=gettext_lazy("One to a line."))
    if isinstance(field, models.TextField):
        options |= {"form_class": TextField, "widget": forms.TextInput}
    return field.formfield(**options)


class RecordForm(SharedEditForm):
    class Meta:
        model = Work
        fields = [name for _legend, names in SECTIONS for name in names]
        formfield_callback = _form_field
        help_texts = {
            "image_withheld": gettext_lazy("The record is public, without its images."),
            "no_machine_description": gettext_lazy("No words or tags are inferred for this work."),
            "image_max_size": gettext_lazy("The longest side in pixels. Leave empty for the full size."),
            "advisory": gettext_lazy("Shown before the image."),
            "alt_text": gettext_lazy("Read out in place of the image."),
            "year_from": gettext_lazy("Negative for BCE. A new date sets both years."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            # A one-line input would drop the line breaks of an imported value.
            if name in LONG_TEXTS or (isinstance(field, TextField) and "\n" in self.initial[name]):
                field.widget = forms.Textarea(attrs={"rows": LONG_TEXTS.get(name, 2)})
        self.fields["url"].validators = [*self.fields["url"].validators, URLValidator(["http", "https"])]
        self.fields["image_max_size"].validators.append(MinValueValidator(SMALLEST_SIZE))

    @property
    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(legend, [self[name] for name in names]) for legend, names in SECTIONS]

    def clean(self) -> None:
        values, changed = self.cleaned_data, set(self.changed_data)
        first, last = values.get("year_from"), values.get("year_to")
        self.years: dict[str, int | None] = {}
        try:
            if changed & {"year_from", "year_to"}:
                if first is not None and last is not None:
                    dates.checked(first, last)
                elif first != last:
                    self.add_error("year_to", _("Give both years, or neither."))
            elif "date" in changed:
                first, last = dates.years(values.get("date", "")) or (None, None)
            else:
                return
        except dates.ImpossibleYear as error:
            self.add_error("year_to" if changed & {"year_from", "year_to"} else "date", f"{error}.")
        self.years = {"year_from": first, "year_to": last}


@curator
def record(request: Request, pk: int) -> HttpResponse:
    work = get_object_or_404(Work.objects.select_related("cover"), pk=pk)
    # The form writes what was typed into its instance, valid or not.
    form = RecordForm(posted(request), instance=Work.objects.get(pk=pk))
    if form.is_valid():
        if changes := changed_values(form) | form.years:
            editing.edit(work, **changes)
            log.record(request, _("Edited %s.") % log.quoted(work), request.path, log.differences(form))
        return redirect(request.path)

    atlas = browsing.current(staff=True)
    context = {
        "work": work,
        "form": form,
        "images": [link.image for link in work.images.select_related("image")],
        "picture_form": PictureForm(),
        "branch": atlas and atlas.place_of(pk),
        "move": Move.objects.filter(work=work).select_related("group", "moved_by").first(),
        "bulk": BulkForm(auto_id="bulk-%s"),
        "cards": tags.cards(tagging.for_work(work)),
        "decisions": work.tag_decisions.select_related("decided_by").order_by("-decided_at", "tag"),
        "senses": senses.read_in(work),
        "extra": [(name, value, name in work.public_extra) for name, value in work.extra.items()],
        "edited": list(map(field_label, work.edited_fields)),
        "changes": readable_changes(request).filter(link=request.path)[:10],
    }
    return render(request, "desk/record.html", context)


@curator
@require_POST
def release(request: Request, pk: int) -> HttpResponse:
    work = get_object_or_404(Work, pk=pk)
    fields, page = work.edited_fields, reverse("desk:work", args=[pk])
    editing.release(work, fields)
    summary = _("Let imports update every field of %s again.") % log.quoted(work)
    log.record(request, summary, page, map(field_label, fields))
    return redirect(page)
