"""Images and crops, under the visibility rule."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from vitrine.collection import images, renditions, visibility
from vitrine.collection.models import Work

# A browser may keep its own copy for a while. A shared cache may not: it would outlive an unpublishing.
CACHE_CONTROL = "private, max-age=600"


@require_safe
def image(request: HttpRequest, work: str, name: str, size: str) -> HttpResponseBase:
    image_id, limit = _permitted(request, int(work), name)
    side = min(int(size), limit)

    def render() -> HttpResponse:
        copy = images.rendition(image_id, side)
        if copy.size <= min(side * renditions.SIZE_SLACK, limit):
            return HttpResponse(bytes(copy.data), content_type=copy.content_type)
        return HttpResponse(renditions.encode(images.opened(copy, side)), content_type=renditions.JPEG)

    return _conditionally(request, f'"{name}-{limit}"', render)


@require_safe
def crop(request: HttpRequest, work: str, name: str, size: str, **corners: str) -> HttpResponseBase:
    x0, y0, x1, y1 = (int(corners[edge]) / images.BOX_UNITS for edge in ("x0", "y0", "x1", "y1"))
    if not (x0 <= x1 <= 1 and y0 <= y1 <= 1):
        raise Http404
    image_id, limit = _permitted(request, int(work), name)

    def render() -> HttpResponse:
        # The limit applies to the whole picture, or crops could be stitched into a larger one.
        needed = round(int(size) / max(x1 - x0, y1 - y0, 1 / images.BOX_UNITS))
        whole = images.opened(images.rendition(image_id, min(needed, limit)), limit)
        left, top = min(int(x0 * whole.width), whole.width - 1), min(int(y0 * whole.height), whole.height - 1)
        part = whole.crop((left, top, max(round(x1 * whole.width), left + 1), max(round(y1 * whole.height), top + 1)))
        return HttpResponse(renditions.encode(renditions.reduced(part, int(size))), content_type=renditions.JPEG)

    return _conditionally(request, f'"{name}-{limit}"', render)


def _permitted(request: HttpRequest, work_key: int, name: str) -> tuple[str, int]:
    """The image's id and the longest side that this visitor may have."""
    work = Work.objects.filter(pk=work_key).only("published", "image_withheld", "image_max_size", "cover").first()
    if work is None or work.cover_id is None or (limit := visibility.size_limit_for(request, work)) == 0:
        raise Http404
    image_id: str | None = work.cover_id
    if not work.cover_id.startswith(name):
        image_id = work.images.filter(image__id__startswith=name).values_list("image", flat=True).first()
    if image_id is None:
        raise Http404
    return image_id, min(limit or images.ACCESS_SIZE, images.ACCESS_SIZE)


def _conditionally(request: HttpRequest, etag: str, render: Callable[[], HttpResponse]) -> HttpResponseBase:
    response = get_conditional_response(request, etag=etag) or render()
    response["ETag"] = etag
    response["Cache-Control"] = CACHE_CONTROL
    return response
