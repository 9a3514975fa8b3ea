"""The sitemap and robots.txt."""

from django.contrib.sitemaps import Sitemap
from django.contrib.sitemaps import views as sitemap_views
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from vitrine.collection.models import Work
from vitrine.search import browsing
from vitrine.site import cards, makers, pages
from vitrine.site.mosaics import group_url

# Pages without end, or costly ones, that say nothing new.
NOT_FOR_ROBOTS = [
    "/search",
    "/outlines/",
    "/similar/",
    "/details/",
    "/describe/",
    "/illustrate?",
    "/works/*?",
    "/desk/",
    "/api/",
]


class Section(Sitemap):
    # Small enough to answer quickly. An index may list 50,000 pages of this size.
    limit = 2000


class Pages(Section):
    def items(self) -> list[str]:
        return ["home", "overview", "artists", "illustrate", "describe"]

    def location(self, item: str) -> str:
        return reverse(f"site:{item}")


class Groups(Section):
    def items(self) -> list[int]:
        atlas = browsing.current()
        return [branch.id for branch in atlas.branches()[1:]] if atlas else []

    def location(self, item: int) -> str:
        return group_url(item)


class Works(Section):
    def items(self) -> QuerySet[Work]:
        return Work.objects.public().only("identifier").order_by("pk")

    def location(self, item: Work) -> str:
        return cards.work_url(item)


class Artists(Section):
    def items(self) -> list[makers.Maker]:
        return makers.directory().all

    def location(self, item: makers.Maker) -> str:
        return reverse("site:artist", args=[item.slug])


SECTIONS: dict[str, type[Sitemap] | Sitemap] = {"pages": Pages, "groups": Groups, "works": Works, "artists": Artists}


@pages.public()
def sitemap(request: HttpRequest, section: str | None = None) -> HttpResponse:
    if section is None:
        return sitemap_views.index(request, SECTIONS, sitemap_url_name="site:sitemap")
    return sitemap_views.sitemap(request, SECTIONS, section)


@pages.public()
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in NOT_FOR_ROBOTS)]
    lines.append(f"Sitemap: {request.build_absolute_uri(reverse('site:sitemap'))}\n")
    return HttpResponse("\n".join(lines), content_type="text/plain")
