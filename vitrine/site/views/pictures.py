"""Visitors' own pictures: to search with, and to have described."""

from io import BytesIO

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from vitrine.collection import renditions
from vitrine.collection.images import BadImage
from vitrine.limits import heavy
from vitrine.search import browsing, describing, searching, uploads
from vitrine.search.models import Upload
from vitrine.search.query import Picture, Query, Source
from vitrine.site import cards, chips, mosaics, pages
from vitrine.site.details import Detail, Shown
from vitrine.site.views.browse import trail

GUESSES = 10
# A long shot at what a person's own picture shows is more likely to offend than to help.
LEAST_CHANCE = 0.1
LOOK_ALIKES = 12
SMALL_SIZE = 400


# An upload acts for nobody and changes nothing in the collection. Without a token, visitors need no cookie.
@csrf_exempt
@pages.public("GET", "HEAD", "POST")
def describe(request: HttpRequest) -> HttpResponse:
    """Takes a picture for the Describe page or, with "search" in the form, adds it to the query in the address."""
    if request.method != "POST":
        describing.wake()
        return render(request, "site/describe.html")
    try:
        token = _stored(request).token
    except BadImage as error:
        return render(
            request, "site/describe.html", {"error": error, "searching": "search" in request.POST}, status=400
        )
    if "search" not in request.POST:
        return redirect("site:described", token)
    params = pages.carried_query(request).to_params()
    params.appendlist(Picture.param, str(Picture(Source("upload", token))))
    return redirect(f"{reverse('site:search')}?{params.urlencode(safe=':,@*')}")


@pages.public()
def described(request: HttpRequest, token: str) -> HttpResponse:
    if (upload := uploads.find(token)) is None:
        error = _("That picture has expired. Pictures are kept for one day, so please choose it again.")
        return render(request, "site/describe.html", {"error": error}, status=404)
    like_it = Query((Picture(Source("upload", token)),))
    with heavy():
        description = describing.describe(upload)
        alike = searching.search(like_it, 1, LOOK_ALIKES, facets=False).hits
    query, shown, atlas = pages.carried_query(request), Shown.upload(upload), browsing.current()
    branch = atlas.successor(description.group) if atlas and description.group is not None else None
    tags = sorted(description.tags[:GUESSES], key=lambda tag: -tag.p)
    tags = tags[:1] + [tag for tag in tags[1:] if tag.p >= LEAST_CHANCE]
    tagged = {tag.text.casefold() for tag in tags}
    context = {
        "query": query,
        "chips": chips.of(query),
        "shown": shown,
        "details": Detail.choices(shown, description.regions, query),
        "guessed": any(region.words for region in description.regions),
        "tags": tags,
        "words": [word for word in description.words if word.text.casefold() not in tagged][:GUESSES],
        "trail": trail(branch.ancestors) if branch else [],
        "place": mosaics.tiles([branch] if branch and branch.parent else []),
        "look_alikes": pages.search_url(like_it),
        "alike": cards.of_hits(alike),
        "description": description,
    }
    return render(request, "site/described.html", context)


@require_safe
@cache_control(private=True, max_age=600)
def upload(request: HttpRequest, token: str) -> HttpResponse:
    if (found := uploads.find(token)) is None:
        raise Http404
    data = bytes(found.jpeg)
    if "small" in request.GET:
        from PIL import Image

        data = renditions.encode(renditions.reduced(Image.open(BytesIO(data)), SMALL_SIZE))
    return HttpResponse(data, content_type=renditions.JPEG)


def _stored(request: HttpRequest) -> Upload:
    if (file := request.FILES.get("picture")) is None:
        raise BadImage(_("No picture was chosen."))
    with heavy():
        return uploads.store(file.read())
