"""Images, under the visibility rule."""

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
    image_id, limit = permitted(request, int(work), name)
    side = min(int(size), limit)

    def render() -> HttpResponse:
        copy = images.rendition(image_id, side)
        if copy.size <= min(side * renditions.SIZE_SLACK, limit):
            return HttpResponse(bytes(copy.data), content_type=copy.content_type)
        return HttpResponse(renditions.encode(images.opened(copy, side)), content_type=renditions.JPEG)

    return conditionally(request, f'"{name}-{limit}"', render)


def permitted(request: HttpRequest, work_key: int, name: str) -> tuple[str, int]:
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


def conditionally(request: HttpRequest, etag: str, render: Callable[[], HttpResponse]) -> HttpResponseBase:
    response = get_conditional_response(request, etag=etag) or render()
    response["ETag"] = etag
    response["Cache-Control"] = CACHE_CONTROL
    return response
