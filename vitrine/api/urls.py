from django.urls import include, path

from vitrine.api.presentation import views
from vitrine.api.root import api

presentation = [
    path("manifests/<path:identifier>", views.manifest, name="manifest"),
    path("collections/", views.collection, name="collection"),
    path("collections/<int:group_id>", views.collection, name="collection"),
    path("collections/<int:group_id>/<int:part>", views.collection, name="collection"),
]
urlpatterns = [path("api/", api.urls), path("iiif/", include((presentation, "api")))]
