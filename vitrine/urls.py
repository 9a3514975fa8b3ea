from django.urls import include, path

urlpatterns = [
    path("", include("vitrine.operations.urls")),
    path("", include("vitrine.collection.urls")),
    path("", include("vitrine.api.urls")),
    path("desk/", include("vitrine.desk.urls")),
    path("", include("vitrine.site.urls")),
]
