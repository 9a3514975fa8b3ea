from string import ascii_lowercase
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from vitrine.collection.models import Artist
from vitrine.site import cards, listings, makers, metadata, pages

ARTISTS_PER_PAGE = 120
MAX_NAME_LENGTH = 100


@pages.public()
def index(request: HttpRequest) -> HttpResponse:
    letter, name = request.GET.get("letter", ""), request.GET.get("name", "")[:MAX_NAME_LENGTH].strip()
    directory = makers.directory()
    artists = directory.named(name) if name else directory.under(letter)
    page, positions = pages.page_of(request, len(artists), ARTISTS_PER_PAGE)
    context = {
        "artists": artists[positions],
        "tiles": [] if letter or name or page.number > 1 else _tiles(directory),
        "page": page,
        "name": name,
        "letter": letter,
        "letters": [each for each in ascii_lowercase if each in directory.by_letter],
        "meta": metadata.of_list(request, _("Artists"), "", []),
    }
    return render(request, "site/artists.html", context)


@pages.public()
def artist(request: HttpRequest, slug: str) -> HttpResponse:
    maker = get_object_or_404(Artist, slug=slug)
    if not (keys := listings.works_by(maker.pk)):
        raise Http404
    context = {"artist": maker, **pages.of_works(request, keys)}
    for card in context["cards"]:
        card.host = maker.name
    context["meta"] = metadata.of_list(request, maker.name, "", context["cards"])
    return render(request, "site/artist.html", context)


def _tiles(directory: makers.Directory) -> list[dict[str, Any]]:
    return [
        {
            "label": maker.name,
            "url": reverse("site:artist", args=[maker.slug]),
            "count_text": cards.work_count(maker.total),
            "mosaic": mosaic,
        }
        for maker, mosaic in directory.featured
    ]
