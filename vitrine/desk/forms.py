"""Fields and checks that several subjects' forms share."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from vitrine.collection.models import Work
from vitrine.desk.access import Refusal
from vitrine.search import browsing

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch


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
    default_error_messages = {
        "required": _("Select at least one work first."),
        "invalid_choice": _("One of those works has been removed."),
    }

    def __init__(self) -> None:
        super().__init__(Work.objects.order_by("pk"))


class GroupField(forms.TypedChoiceField):
    """A `Branch` of the live tree, other than the root. Each is listed under its parent."""

    default_error_messages = {
        "required": _("Choose a group first."),
        "invalid_choice": _("That group is no longer in the tree."),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(choices=_group_choices, coerce=_live_branch, empty_value=None, **options)


def _live_branch(pk: str) -> "Branch":
    atlas = browsing.current(staff=True)
    if not (branch := atlas and atlas.group(int(pk))):
        raise ValueError
    return branch


def _group_choices() -> list[tuple[Any, Any]]:
    atlas = browsing.current(staff=True)
    tops = atlas.root.children if atlas else []
    return [("", _("Choose a group…")), *((top.label, _choices_from(top)) for top in tops)]


def _choices_from(branch: "Branch") -> list[tuple[int, str]]:
    indent = "\N{EM SPACE}" * (len(branch.ancestors) - 1)
    below = (choice for child in branch.children for choice in _choices_from(child))
    return [(branch.id, f"{indent}{branch.label} ({branch.count})"), *below]
