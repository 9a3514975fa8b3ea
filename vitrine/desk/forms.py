"""Fields and checks that several subjects' forms share."""

from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from vitrine.collection.models import Work
from vitrine.desk.access import Refusal


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """For forms that are little more than a button, and have no page of their own to show errors on."""
    if not form.is_valid():
        raise Refusal(" ".join(dict.fromkeys(str(error) for errors in form.errors.values() for error in errors)))
    return form.cleaned_data


def changed_values(form: forms.BaseForm) -> dict[str, Any]:
    return {name: form.cleaned_data[name] for name in form.changed_data}


class SharedEditForm(forms.ModelForm):
    """Remembers the values that it was opened with, so that saving it keeps what a colleague changed meanwhile."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True


class TextField(forms.CharField):
    """Browsers send each line break as CR LF."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LinesField(forms.CharField):
    """A list, one item to a line."""

    widget = forms.Textarea(attrs={"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        lines = (line.strip() for line in (value or "").splitlines())
        return list(dict.fromkeys(filter(None, lines)))

    def run_validators(self, value: Any) -> None:
        super().run_validators("\n".join(value))


class WorksField(forms.ModelMultipleChoiceField):
    widget = forms.MultipleHiddenInput
    default_error_messages = {
        "required": _("Select at least one work first."),
        "invalid_choice": _("One of those works has been removed."),
    }

    def __init__(self) -> None:
        super().__init__(Work.objects.order_by("pk"))
