from string import ascii_lowercase

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from vitrine.collection.models import Artist, Work
from vitrine.site import cards, metadata, pages

ARTISTS_PER_PAGE = 120


def with_public_works() -> QuerySet[Artist]:
    return Artist.objects.filter(Exists(Work.objects.public().filter(makers=OuterRef("pk")))).order_by("slug")


@pages.public()
def index(request: HttpRequest) -> HttpResponse:
    letter = request.GET.get("letter", "")
    artists = with_public_works()
    if letter in set(ascii_lowercase):
        artists = artists.filter(slug__startswith=letter)
    page, positions = pages.page_of(request, artists.count(), ARTISTS_PER_PAGE)
    listed = list(artists[positions])
    counts = dict(Work.objects.public().filter(makers__in=listed).values_list("makers").annotate(Count("pk")))
    context = {
        "artists": [(artist, counts.get(artist.pk, 0)) for artist in listed],
        "page": page,
        "letter": letter,
        "letters": ascii_lowercase,
    }
    return render(request, "site/artists.html", context)


@pages.public()
def artist(request: HttpRequest, slug: str) -> HttpResponse:
    maker = get_object_or_404(Artist, slug=slug)
    works = cards.listed().filter(makers=maker).order_by(F("year_from").asc(nulls_last=True), "pk")
    if not (count := works.count()):
        raise Http404
    page, positions = pages.page_of(request, count)
    shown = cards.of_works(works[positions])
    context = {
        "artist": maker,
        "page": page,
        "cards": shown,
        "meta": metadata.of_list(request, maker.name, "", shown),
    }
    return render(request, "site/artist.html", context)
