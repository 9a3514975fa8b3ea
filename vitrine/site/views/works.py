"""A work's page. Its slower parts have addresses of their own, which answer htmx with a fragment."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.vary import vary_on_headers

from vitrine.collection.images import image_url
from vitrine.collection.models import Work
from vitrine.search import browsing, describing, similarity
from vitrine.search.query import FACETS, Picture, Query, Source, Words
from vitrine.site import cards, chips, metadata, mosaics, pages
from vitrine.site.details import Detail, Shown
from vitrine.site.views.browse import trail

SIMILAR_WORKS = 12
# A longer description would push the label out of sight, so it goes under the picture.
LABEL_TEXT_LENGTH = 400
LABEL_FIELDS = (
    *("object_name", "classification", "medium", "dimensions", "culture", "period", "department"),
    *("credit", "accession_number", "rights", "source"),
)


@pages.public()
def work(request: HttpRequest, identifier: str) -> HttpResponse:
    return _page(request, _public(identifier))


@pages.public()
@vary_on_headers("HX-Request")
def details(request: HttpRequest, identifier: str) -> HttpResponse:
    work = _public(identifier)
    if not work.has_public_image or _veiled(request, work):
        raise Http404
    found = Detail.choices(Shown.work(work), describing.region_words(work), pages.carried_query(request))
    return _part(
        request,
        work,
        "site/parts/details.html",
        {"details": found, "guessed": any(each.words for each in found), "with_details": True},
    )


@pages.public()
@vary_on_headers("HX-Request")
def similar(request: HttpRequest, identifier: str) -> HttpResponse:
    work = _public(identifier)
    ways = {"both": _("Look and subject"), "look": _("Look"), "subject": _("Subject")} if work.has_public_image else {}
    by = asked if (asked := request.GET.get("by", "")) in ways else next(iter(ways), "subject")
    carried = pages.carried_query(request).urlencode()
    found = [cards.card(hit.work, carried) for hit in similarity.similar(work, by, SIMILAR_WORKS)]
    return _part(request, work, "site/parts/similar.html", {"similar": found, "by": by, "ways": ways})


@pages.public()
def outline(request: HttpRequest, number: int, identifier: str) -> HttpResponse:
    """One region's outline, as a picture to lay over a result."""
    work = get_object_or_404(cards.listed().with_public_image(), identifier=identifier)
    region = next((region for region in describing.regions(work) if region.number == number), None)
    if region is None:
        raise Http404
    context = {"shown": Shown.work(work), "outline": region.outline}
    return render(request, "site/outline.svg", context, content_type="image/svg+xml")


def _public(identifier: str) -> Work:
    return get_object_or_404(Work.objects.public().select_related("cover"), identifier=identifier)


def _veiled(request: HttpRequest, work: Work) -> bool:
    return bool(work.advisory) and "reveal" not in request.GET


def _part(request: HttpRequest, work: Work, template: str, context: dict[str, Any]) -> HttpResponse:
    if request.htmx:  # type: ignore[attr-defined]
        return render(request, template, {"work": work, **context})
    return _page(request, work, context)


def _page(request: HttpRequest, work: Work, parts: dict[str, Any] | None = None) -> HttpResponse:
    query = pages.carried_query(request)
    atlas = browsing.current()
    branch = atlas.place_of(work.pk) if atlas else None
    slugs = dict(work.makers.values_list("name", "slug"))
    context = {
        "work": work,
        "card": cards.card(work),
        "query": query,
        "chips": chips.of(query),
        "artists": [(name, slugs.get(name)) for name in work.artists],
        "label": _label(work),
        "essay": len(work.description) > LABEL_TEXT_LENGTH,
        "subjects": [(tag, pages.search_url(Query((Words(tag[:200].replace('"', " ")),)))) for tag in work.all_tags],
        "trail": trail([*branch.ancestors, branch]) if branch else [],
        "place": mosaics.tiles([branch] if branch and branch.parent else []),
        "veiled": _veiled(request, work),
        "meta": metadata.of_work(request, work),
        **(parts or {}),
    }
    if work.has_public_image and not context["veiled"]:
        context |= _images(request, work)
    return render(request, "site/work.html", context)


def _images(request: HttpRequest, work: Work) -> dict[str, Any]:
    images = {str(number): row.image for number, row in enumerate(work.images.select_related("image"), 1)}
    current = asked if (asked := request.GET.get("image", "")) in images else "1"
    return {
        "shown": Shown.work(work, images.get(current)),
        "views": [(number, image_url(work, image), number == current) for number, image in images.items()],
        "look_alikes": pages.search_url(Query((Picture(Source("work", work.identifier)),))),
    }


def _repeats_type(work: Work) -> bool:
    return work.classification.casefold().removesuffix("s") == work.object_name.casefold().removesuffix("s")


def _label(work: Work) -> list[tuple[str, str, str]]:
    """Each line's name, its value and, where search can filter by it, the address of the works that share it."""
    lines = [
        (
            str(FACETS.get(name) or getattr(Work, name).field.verbose_name),
            value,
            pages.search_url(Query(filters=((name, value),))) if name in FACETS else "",
        )
        for name in LABEL_FIELDS
        if (value := getattr(work, name)) and not (name == "object_name" and _repeats_type(work))
    ]
    return lines + [(name, value, "") for name, value in work.public_extra.items() if value]
