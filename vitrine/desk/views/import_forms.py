"""What a curator says about a source."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from vitrine.collection.importing.columns import CHOICES

COLUMN = "column:"


class SourceForm(forms.Form):
    file = forms.FileField(
        label=_("A file"),
        required=False,
        help_text=_("CSV, Excel, JSON, LIDO XML or Linked Art, or a ZIP of one of those with its images."),
    )
    url = forms.CharField(
        label=_("Or an address"),
        required=False,
        widget=forms.URLInput,
        help_text=_("Of such a file, a collection API, or a IIIF manifest or collection."),
    )

    def clean_url(self) -> str:
        # Not a URLField, which refuses the one-word names of hosts on a museum's own network.
        url = self.cleaned_data["url"]
        if url and not url.lower().startswith(("http://", "https://")):
            raise forms.ValidationError(_("The address must begin with http:// or https://."))
        return url

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["url"]):
            raise forms.ValidationError(_("Give either a file or an address."))


class ReadingForm(forms.Form):
    """How to read the source. Read another way, it may have other columns."""

    encoding = forms.CharField(label=_("Encoding"), required=False, help_text=_("Such as utf-8 or windows-1252."))
    separator = forms.ChoiceField(
        label=_("Between columns"),
        required=False,
        choices={"": _("Find out"), ",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), "|": _("Vertical bar")},
    )
    tag_separator = forms.ChoiceField(
        label=_("Between tags"),
        required=False,
        choices={"": _("Find out"), ",": _("Comma"), ";": _("Semicolon"), "|": _("Vertical bar")},
    )
    sheet = forms.CharField(label=_("Sheet"), required=False, help_text=_("For a workbook with several."))


class PlanForm(forms.Form):
    """The field of each column, and what to do with the rows."""

    key = forms.ChoiceField(
        label=_("Recognise a work by"),
        required=False,
        help_text=_("A row with the same value as in an earlier import updates that work."),
    )
    images = forms.BooleanField(label=_("Fetch images"), required=False)
    sync = forms.BooleanField(
        label=_("Unpublish works that this source no longer has"),
        required=False,
        help_text=_("Only for an export of the whole collection."),
    )
    overwrite_edits = forms.BooleanField(label=_("Overwrite curators’ edits"), required=False)
    remember = forms.BooleanField(label=_("Remember these columns for files like this one"), required=False)

    def __init__(self, names: list[str], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.names = names
        self.fields["key"].choices = [("", _("Its id")), *zip(names, names, strict=True)]  # type: ignore[attr-defined]
        for number, name in enumerate(names):
            widget = forms.Select(attrs={"id": f"column-{number}"})
            self.fields[COLUMN + name] = forms.ChoiceField(label=name, choices=CHOICES, widget=widget)

    @classmethod
    def sent(cls, data: QueryDict) -> "PlanForm":
        """The columns are taken from the form itself, so that the source needn't be read again."""
        return cls([key.removeprefix(COLUMN) for key in data if key.startswith(COLUMN) and "\0" not in key], data)

    @property
    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    @property
    def mapping(self) -> dict[str, str]:
        return {name: self.cleaned_data[COLUMN + name] for name in self.names}
