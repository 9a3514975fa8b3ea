"""Words that are never inferred, and words kept out of labels."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, back, curator
from vitrine.desk.forms import valid
from vitrine.modeling import word_rules
from vitrine.modeling.models import SenseCorrection, WordRule

Kind = WordRule.Kind
ADDED = {Kind.NEVER_INFERRED: _("%s is now never inferred."), Kind.NOT_IN_LABELS: _("%s is now kept out of labels.")}
REMOVED = {Kind.NEVER_INFERRED: _("%s may now be inferred."), Kind.NOT_IN_LABELS: _("%s may now be used in labels.")}


class RuleForm(forms.Form):
    word = forms.CharField(max_length=100, error_messages={"required": _("Type a word first.")})
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in ADDED])

    def clean_word(self) -> str:
        word = " ".join(self.cleaned_data["word"].lower().split())
        if not any(map(str.isalnum, word)):
            raise forms.ValidationError(_("A word needs at least one letter."))
        return word


def _is_default(word: str, kind: str) -> bool:
    from vitrine.modeling.language.sensitive import DEFAULT_NEVER_INFERRED

    return kind == Kind.NEVER_INFERRED and word in DEFAULT_NEVER_INFERRED


@curator
@require_safe
def words(request: Request) -> HttpResponse:
    added = WordRule.words(Kind.NEVER_INFERRED)
    context = {
        "added": added,
        "defaults": sorted(word_rules.never_inferred_words().difference(added)),
        "allowed": WordRule.words(Kind.ALLOWED),
        "not_in_labels": WordRule.words(Kind.NOT_IN_LABELS),
        "corrections": SenseCorrection.objects.select_related("work"),
    }
    return render(request, "desk/words.html", context)


@curator
@require_POST
def add(request: Request) -> HttpResponse:
    return _set_listed(request, True)


@curator
@require_POST
def remove(request: Request) -> HttpResponse:
    return _set_listed(request, False)


def _set_listed(request: Request, listed: bool) -> HttpResponse:
    """A default word is taken off its list by a rule that allows it. Any other is on a list through its own rule."""
    values = valid(RuleForm(request.POST))
    word, kind = values["word"], values["kind"]
    rule_kind, needs_rule = (Kind.ALLOWED, not listed) if _is_default(word, kind) else (kind, listed)
    rule = WordRule.objects.filter(word=word, kind=rule_kind).first()
    if bool(rule) == needs_rule:
        wording = _("%s is on that list already.") if listed else _("%s is not on that list.")
        raise Refusal(wording % log.quoted(word))
    if rule:
        rule.delete()
    else:
        WordRule.objects.create(word=word, kind=rule_kind)
    log.record(request, (ADDED if listed else REMOVED)[kind] % log.quoted(word), reverse("desk:words"))
    return back(request)
