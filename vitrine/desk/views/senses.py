"""Correcting which of its meanings a word has, in one work or throughout the collection."""

from typing import NamedTuple

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from vitrine.collection.models import Work
from vitrine.desk import log
from vitrine.desk.access import Request, curator
from vitrine.desk.forms import posted
from vitrine.modeling import analyses
from vitrine.modeling.models import SenseCorrection


class Reading(NamedTuple):
    word: str
    sense: str
    gloss: str


class WordForm(forms.Form):
    word = forms.CharField(max_length=100, error_messages={"required": _("Type a word first.")})
    work = forms.ModelChoiceField(Work.objects.all(), required=False)


class SenseForm(forms.Form):
    sense = forms.ChoiceField(label=_("Meaning"), required=False, widget=forms.RadioSelect)
    everywhere = forms.BooleanField(label=_("Use this meaning throughout the collection"), required=False)


def read_in(work: Work) -> list[Reading]:
    """The work's nouns that have several meanings, each with the one that it is taken in."""
    from vitrine.modeling import language

    methods = {analyses.WORDS: analyses.method(analyses.WORDS)}
    (document,) = analyses.documents(Work.objects.filter(pk=work.pk), methods)
    readings: dict[str, Reading] = {}
    for term in document.terms:
        word = term.label.lower()
        meanings = {} if term.depth else dict(language.senses_of(word))
        if len(meanings) > 1 and term.key in meanings:
            readings.setdefault(word, Reading(word, term.key, meanings[term.key]))
    return list(readings.values())


@curator
def sense(request: Request) -> HttpResponse:
    from vitrine.modeling import language

    asked = WordForm(request.GET)
    if not asked.is_valid():
        return redirect("desk:words")
    word, work = " ".join(asked.cleaned_data["word"].lower().split()), asked.cleaned_data["work"]
    meanings = dict(language.senses_of(word))
    corrections = SenseCorrection.objects.filter(lemma=word)
    current = corrections.filter(work=work).first()
    form = SenseForm(posted(request), initial={"sense": current.synset if current else ""})
    form.fields["sense"].choices = [("", _("Let the model choose")), *meanings.items()]  # type: ignore[attr-defined]
    if not work:
        del form.fields["everywhere"]
    if not form.is_valid():
        context = {"word": word, "work": work, "form": form, "meanings": meanings, "wordnet": language.wordnet_status()}
        return render(request, "desk/sense.html", context)

    chosen, scope = form.cleaned_data["sense"], None if form.cleaned_data.get("everywhere") else work
    for old in corrections.filter(work=work) | corrections.filter(work=scope):
        old.delete()
    if chosen:
        SenseCorrection.objects.create(work=scope, lemma=word, synset=chosen)
    wording = (
        _("Set the meaning of %(word)s in %(place)s.") if chosen else _("Left %(word)s in %(place)s to the model.")
    )
    summary = wording % {"word": log.quoted(word), "place": log.quoted(scope) if scope else _("the whole collection")}
    response = redirect("desk:work", work.pk) if work else redirect("desk:words")
    log.record(request, summary, response.url, [f"{chosen}: {meanings[chosen]}"] if chosen else [])
    return response
