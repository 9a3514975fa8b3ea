from django.urls import include, path, re_path

from vitrine.collection import views
from vitrine.collection.images import URL_DIGITS

IMAGE = rf"^images/(?P<work>[0-9]{{1,18}})/(?P<name>[0-9a-f]{{{URL_DIGITS}}})/(?P<size>[1-9][0-9]{{0,4}})$"

app_name = "collection"
urlpatterns = [
    re_path(IMAGE, views.image, name="image"),
    path("", include("vitrine.collection.iiif.urls")),
]
