"""An image's service: its address and its description."""

import math
from typing import Any

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.urls import reverse

from vitrine.collection.iiif.parameters import MAX_SIDE, Size, scaled
from vitrine.collection.images import URL_DIGITS
from vitrine.collection.models import Image

CONTEXT = "http://iiif.io/api/image/3/context.json"
TILE_SIDE = 1024


def absolute(request: HttpRequest, path: str) -> str:
    """Ids are permanent, so they use the public address whatever host the request named."""
    return settings.VITRINE_URL + path if settings.VITRINE_URL else request.build_absolute_uri(path)


def visible_size(image: Image, limit: int | None) -> Size:
    """A capped image is presented as a smaller one, so that no tiles can be stitched into more than the cap."""
    stored = Size(image.width, image.height)
    return scaled(stored, min(1, (limit or MAX_SIDE) / max(stored)))


def reference(request: HttpRequest, work_key: int, image: Image) -> dict[str, Any]:
    path = reverse("collection:iiif_base", args=[work_key, image.pk[:URL_DIGITS]])
    return {"id": absolute(request, path), "type": "ImageService3", "profile": "level2"}


def information(request: HttpRequest, work_key: int, image: Image, limit: int) -> dict[str, Any]:
    size = visible_size(image, limit)
    factors = [2**power for power in range(1 + max(0, math.ceil(math.log2(max(size) / TILE_SIDE))))]
    return {
        "@context": CONTEXT,
        **reference(request, work_key, image),
        "protocol": "http://iiif.io/api/image",
        **size._asdict(),
        "maxWidth": MAX_SIDE,
        "maxHeight": MAX_SIDE,
        "tiles": [{"width": TILE_SIDE, "scaleFactors": factors}],
        "extraQualities": ["color", "gray", "bitonal"],
        "extraFormats": ["webp"],
        "extraFeatures": ["mirroring", "profileLinkHeader", "rotationArbitrary", "sizeUpscaling"],
    }


def json_ld(request: HttpRequest, document: dict[str, Any]) -> JsonResponse:
    """JSON-LD, unless the client prefers plain JSON."""
    plain = request.get_preferred_type(["application/ld+json", "application/json"]) == "application/json"
    content_type = "application/json" if plain else f'application/ld+json;profile="{document["@context"]}"'
    return JsonResponse(document, content_type=content_type, headers={"Vary": "Accept", "Cache-Control": "private"})
