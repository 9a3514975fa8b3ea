from django.urls import re_path

from vitrine.collection.iiif import views
from vitrine.collection.images import URL_DIGITS

IMAGE = rf"^iiif/images/(?P<work>[0-9]{{1,18}})-(?P<name>[0-9a-f]{{{URL_DIGITS}}})"
PARAMETERS = r"/(?P<region>[^/]+)/(?P<size>[^/]+)/(?P<rotation>[^/]+)/(?P<file>[^/]+)"

urlpatterns = [
    re_path(IMAGE + "$", views.base, name="iiif_base"),
    re_path(IMAGE + r"/info\.json$", views.information, name="iiif_information"),
    re_path(IMAGE + PARAMETERS + "$", views.image, name="iiif_image"),
]
