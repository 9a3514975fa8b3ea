"""Reviewing suggested tags, by tag or by work."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django import forms
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from vitrine.collection.models import TagDecision
from vitrine.desk.access import Request, curator
from vitrine.desk.showing import PER_PAGE, page_of
from vitrine.modeling import versions
from vitrine.search import tagging
from vitrine.search.results import TagSuggestion

WORKS_PER_PAGE = 15
TAGS_PER_WORK = 6
SIGNER = signing.Signer(salt="vitrine.desk.tags")


class Card(NamedTuple):
    """`token` holds the suggestion as it was shown, so that a decision records that even after a retraining."""

    suggestion: TagSuggestion
    token: str


class TagForm(forms.Form):
    tag = forms.CharField(max_length=500, strip=False)


def cards(suggestions: Iterable[TagSuggestion]) -> list[Card]:
    live = versions.live()
    source = f"model version {live.pk}" if live else ""
    return [
        Card(each, SIGNER.sign_object([each.work.pk, each.tag, round(float(each.confidence), 4), source]))
        for each in suggestions
    ]


@curator
@require_safe
def overview(request: Request) -> HttpResponse:
    live = versions.live()
    context = {
        "live": live,
        "waiting": tagging.waiting_tags(),
        "honesty": live.summary["ranker"].get("tag_honesty") if live else None,
    }
    return render(request, "desk/tags.html", context)


@curator
@require_safe
def by_tag(request: Request) -> HttpResponse:
    form = TagForm(request.GET)
    if not form.is_valid():
        return redirect("desk:tags")
    tag = form.cleaned_data["tag"]
    suggestions, counts = tagging.for_tag(tag, PER_PAGE), dict(tagging.waiting_tags())
    # As the catalogue spells it, however it was typed.
    tag, waiting = suggestions[0].tag if suggestions else tag, list(counts)
    later = waiting[waiting.index(tag) + 1 :] if tag in counts else waiting
    context = {
        "tag": tag,
        "cards": cards(suggestions),
        "further": max(counts.get(tag, 0) - PER_PAGE, 0),
        "next_tag": next(iter(later), None),
    }
    return render(request, "desk/review_tag.html", context | _last_decisions(request))


@curator
@require_safe
def by_work(request: Request) -> HttpResponse:
    page = page_of(request, tagging.waiting_works(), WORKS_PER_PAGE)
    rows = [(work, cards(tagging.for_work(work, TAGS_PER_WORK))) for work, _confidence in page]
    return render(request, "desk/review_works.html", {"page": page, "rows": rows} | _last_decisions(request))


def _last_decisions(request: Request) -> dict[str, Any]:
    """What this curator decided last, in one go, for the undo button."""
    own = TagDecision.objects.filter(decided_by=request.user)
    latest = own.order_by("-decided_at").values("decided_at")[:1]
    return {"last_decisions": list(own.filter(decided_at=latest))}
