from django.urls import re_path

from vitrine.collection import views
from vitrine.collection.images import URL_DIGITS

IMAGE = rf"^images/(?P<work>[0-9]{{1,18}})/(?P<name>[0-9a-f]{{{URL_DIGITS}}})/"
BOX = r"(?P<x0>[0-9]{1,4})-(?P<y0>[0-9]{1,4})-(?P<x1>[0-9]{1,4})-(?P<y1>[0-9]{1,4})/"
SIZE = r"(?P<size>[1-9][0-9]{0,4})$"

app_name = "collection"
urlpatterns = [
    re_path(IMAGE + SIZE, views.image, name="image"),
    re_path(IMAGE + BOX + SIZE, views.crop, name="crop"),
]
