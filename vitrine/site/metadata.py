"""What a page tells other sites about itself: Open Graph and schema.org."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import json_script
from django.utils.safestring import mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from vitrine.collection.images import image_url
from vitrine.collection.models import Work
from vitrine.site import cards
from vitrine.site.cards import Card

SUMMARY_LENGTH = 200
PREVIEW_SIZE = 800


class Meta(NamedTuple):
    title: str
    description: str
    url: str
    image: str
    image_alt: str
    script: str


def of_home(request: HttpRequest, shown: Sequence[Card]) -> Meta:
    search = {
        "@type": "SearchAction",
        "target": request.build_absolute_uri(reverse("site:search")) + "?q={search_term_string}",
        "query-input": "required name=search_term_string",
    }
    summary = _("Browse the collection, or search it by word, colour and picture.")
    return _meta(request, settings.VITRINE_MUSEUM_NAME, summary, shown, {"@type": "WebSite", "potentialAction": search})


def of_list(request: HttpRequest, title: str, description: str, shown: Sequence[Card]) -> Meta:
    summary = description or _("%(title)s in the collection of %(museum)s.") % {
        "title": title,
        "museum": settings.VITRINE_MUSEUM_NAME,
    }
    return _meta(request, title, summary, shown, {"@type": "CollectionPage"})


def of_work(request: HttpRequest, work: Work) -> Meta:
    card = cards.card(work)
    facts = {
        "@type": "VisualArtwork",
        "identifier": work.accession_number or work.identifier,
        "creator": [{"@type": "Person", "name": name} for name in work.artists],
        "temporal": work.date,
        "artform": work.classification or work.object_name,
        "artMedium": work.medium,
        "size": work.dimensions,
        "keywords": work.all_tags,
        "creditText": work.credit,
        "copyrightNotice": work.rights,
        "sameAs": work.url,
    }
    summary = work.description or ". ".join(filter(None, [card.maker, work.date, work.medium]))
    return _meta(request, card.title, summary, [card], facts)


def _meta(request: HttpRequest, title: str, summary: str, shown: Sequence[Card], facts: dict[str, Any]) -> Meta:
    pictured = next((card for card in shown if card.src), None)
    image = request.build_absolute_uri(image_url(pictured.work, size=PREVIEW_SIZE)) if pictured else ""
    url, summary = request.build_absolute_uri("?"), Truncator(summary).chars(SUMMARY_LENGTH)
    facts = {
        "@context": "https://schema.org",
        "name": title,
        "description": summary,
        "url": url,
        "image": image,
        **facts,
    }
    # json_script escapes whatever could end the element.
    script = json_script({name: value for name, value in facts.items() if value})
    script = mark_safe(script.replace("application/json", "application/ld+json", 1))
    return Meta(title, summary, url, image, pictured.alt if pictured else "", script)
