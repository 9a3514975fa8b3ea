from django.urls import path, register_converter
from django.urls.converters import StringConverter

from vitrine.site import branding
from vitrine.site.views import artists, browse, crawling, illustrate, pictures, search, works


class IdentifierConverter(StringConverter):
    """A catalogue's ids may hold slashes, so they always end an address."""

    regex = r"[^\x00]+"


register_converter(IdentifierConverter, "identifier")

app_name = "site"
urlpatterns = [
    path("", browse.home, name="home"),
    path("highlights", browse.highlights, name="highlights"),
    path("groups/<int:group_id>", browse.group, name="group"),
    path("overview", browse.overview, name="overview"),
    path("overview/<int:group_id>", browse.overview, name="overview"),
    path("artists", artists.index, name="artists"),
    path("artists/<slug:slug>", artists.artist, name="artist"),
    path("works/<identifier:identifier>", works.work, name="work"),
    path("details/<identifier:identifier>", works.details, name="details"),
    path("similar/<identifier:identifier>", works.similar, name="similar"),
    path("outlines/<int:number>/<identifier:identifier>", works.outline, name="outline"),
    path("search", search.search, name="search"),
    path("search/chips", search.query_chips, name="chips"),
    path("search/suggestions", search.suggestions, name="suggestions"),
    path("illustrate", illustrate.illustrate, name="illustrate"),
    path("describe", pictures.describe, name="describe"),
    path("describe/<slug:token>", pictures.described, name="described"),
    path("describe/<slug:token>/picture", pictures.upload, name="upload"),
    path("sitemap.xml", crawling.sitemap, name="sitemap"),
    path("sitemap-<slug:section>.xml", crawling.sitemap, name="sitemap"),
    path("robots.txt", crawling.robots),
    path("theme.css", branding.theme, name="theme"),
    path("logo", branding.logo, name="logo"),
]
