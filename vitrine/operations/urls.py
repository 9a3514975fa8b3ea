from django.urls import path

from vitrine.operations import health

urlpatterns = [path("healthz", health.healthz, name="healthz")]
