"""Image and information requests, under the visibility rule."""

import io
import math
from contextlib import nullcontext
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.views.decorators.http import require_safe

from vitrine.collection import images, renditions
from vitrine.collection.iiif import parameters, service
from vitrine.collection.iiif.parameters import BadRequest, Box, Size
from vitrine.collection.models import Image
from vitrine.collection.views import conditionally, permitted
from vitrine.limits import heavy

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MODES = {"default": "RGB", "color": "RGB", "gray": "L", "bitonal": "1"}
FORMATS = {"jpg": "jpeg", "png": "png", "webp": "webp"}
PROFILE_LINK = '<http://iiif.io/api/image/3/level2.json>;rel="profile"'


@require_safe
def base(request: HttpRequest, work: str, name: str) -> HttpResponse:
    permitted(request, int(work), name)
    return HttpResponseRedirect(service.absolute(request, f"{request.path}/info.json"), status=303)


@require_safe
def information(request: HttpRequest, work: str, name: str) -> HttpResponse:
    image_id, limit = permitted(request, int(work), name)
    return service.json_ld(request, service.information(request, int(work), Image.objects.get(pk=image_id), limit))


@require_safe
def image(
    request: HttpRequest, work: str, name: str, region: str, size: str, rotation: str, file: str
) -> HttpResponseBase:
    image_id, limit = permitted(request, int(work), name)
    whole = service.visible_size(Image.objects.get(pk=image_id), limit)
    quality, _, extension = file.partition(".")
    try:
        box = parameters.region(region, whole)
        wanted = parameters.size(size, box.size)
        mirrored, degrees = parameters.rotation(rotation)
        if quality not in MODES or extension not in FORMATS:
            raise BadRequest(
                f"The quality must be one of {', '.join(MODES)}, and the format one of {', '.join(FORMATS)}."
            )
    except BadRequest as error:
        return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")

    def render() -> HttpResponse:
        is_quick = extension == "jpg" and wanted.width * wanted.height <= service.TILE_SIDE**2
        with nullcontext() if is_quick else heavy():
            picture = _turned(_part(image_id, whole, box, wanted), mirrored, degrees)
            data = _encoded(picture, MODES[quality], FORMATS[extension])
        return HttpResponse(data, content_type=f"image/{FORMATS[extension]}", headers={"Link": PROFILE_LINK})

    return conditionally(request, f'"{name}-{limit}"', render)


def _part(image_id: str, whole: Size, box: Box, wanted: Size) -> "Picture":
    from PIL.Image import Resampling

    detail = min(1, max(wanted.width / box.size.width, wanted.height / box.size.height))
    source = images.opened(images.rendition(image_id, math.ceil(max(whole) * detail)), max(whole))
    left, right = (edge * source.width / whole.width for edge in (box.left, box.right))
    top, bottom = (edge * source.height / whole.height for edge in (box.top, box.bottom))
    return source.resize(wanted, Resampling.BICUBIC, (left, top, right, bottom))


def _turned(picture: "Picture", mirrored: bool, degrees: float) -> "Picture":
    from PIL.Image import Resampling, Transpose

    if mirrored:
        picture = picture.transpose(Transpose.FLIP_LEFT_RIGHT)
    return picture.rotate(-degrees, Resampling.BICUBIC, expand=True, fillcolor="white") if degrees else picture


def _encoded(picture: "Picture", mode: str, image_format: str) -> bytes:
    from PIL.Image import Dither

    picture = picture.convert(mode, dither=Dither.NONE)
    if image_format == "jpeg":
        return renditions.encode(picture, quality=90)
    buffer = io.BytesIO()
    picture.save(buffer, image_format)
    return buffer.getvalue()
