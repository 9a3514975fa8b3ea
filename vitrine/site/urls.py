from django.urls import path, register_converter
from django.urls.converters import StringConverter

from vitrine.site import branding
from vitrine.site.views import artists, browse


class IdentifierConverter(StringConverter):
    regex = r"[^\x00]+"


register_converter(IdentifierConverter, "identifier")

app_name = "site"
urlpatterns = [
    path("", browse.home, name="home"),
    path("groups/<int:group_id>", browse.group, name="group"),
    path("works/<identifier:identifier>", browse.home, name="work"),
    path("artists/<slug:slug>", artists.artist, name="artist"),
    *(
        path(name, browse.home, name=name)
        for name in ["search", "highlights", "overview", "artists", "illustrate", "describe", "chips", "suggestions"]
    ),
    path("theme.css", branding.theme, name="theme"),
    path("logo", branding.logo, name="logo"),
]
