from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from vitrine.api import lookup
from vitrine.api.presentation import collections, manifests
from vitrine.collection.iiif.service import json_ld


@require_safe
def manifest(request: HttpRequest, identifier: str) -> HttpResponse:
    return json_ld(request, manifests.manifest(request, lookup.public_work(identifier)))


@require_safe
def collection(request: HttpRequest, group_id: int | None = None, part: int | None = None) -> HttpResponse:
    return json_ld(request, collections.collection(request, lookup.branch(group_id), part))
