"""What the rest of Vitrine needs of pictures: their pixels and their addresses."""

import io
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from django.db.models import Case, F, When
from django.urls import get_script_prefix, reverse

from vitrine.collection.decoding import ACCESS_SIZE, BadImage, decode
from vitrine.collection.models import Image, Rendition, Work
from vitrine.collection.renditions import reduced

if TYPE_CHECKING:
    import numpy as np
    from PIL.Image import Image as Picture

__all__ = ["ACCESS_SIZE", "BadImage", "crop_url", "decode", "image_url", "opened", "picture", "pixels", "rendition"]

# Enough of an image's id to tell a work's images apart, and to change the address when one is replaced.
URL_DIGITS = 16
LEAST_SIDE = 0.005


def rendition(image_id: str, longest_side: int) -> Rendition:
    """The smallest stored copy that is at least this large, or else the access copy."""
    nearest = Case(When(size__gte=longest_side, then=F("size")), default=2 * ACCESS_SIZE - F("size"))
    copies = Rendition.objects.filter(image=image_id)
    return Rendition.objects.get(pk=copies.order_by(nearest).values("pk")[:1])


def opened(copy: Rendition, longest_side: int) -> "Picture":
    from PIL import Image as Pillow

    return reduced(Pillow.open(io.BytesIO(copy.data)).convert("RGB"), longest_side)


def picture(image_id: str, longest_side: int = ACCESS_SIZE) -> "Picture":
    """A stored image in RGB, reduced to `longest_side` if larger. The caller applies the visibility rule."""
    longest_side = min(longest_side, ACCESS_SIZE)
    return opened(rendition(image_id, longest_side), longest_side)


def pixels(image_id: str, longest_side: int = ACCESS_SIZE) -> "np.ndarray":
    """As `picture`, in an array (H, W, 3) of uint8."""
    import numpy as np

    return np.array(picture(image_id, longest_side))


def image_url(work: Work, image: Image | str | None = None, size: int = 400) -> str:
    """The address of an image (by default the cover) at about `size`, or "" if the work has none. Makes no query."""
    name = _url_name(work, image)
    return name and f"{_images_root(get_script_prefix())}/{work.pk}/{name}/{size}"


@cache
def _images_root(script_prefix: str) -> str:
    """A page may show a hundred images, and `reverse` for each would be a large part of its time."""
    return reverse("collection:image", args=[1, "0" * URL_DIGITS, 1]).rsplit("/", 3)[0]


def crop_url(work: Work, box: Sequence[float], size: int = 200, image: Image | str | None = None) -> str:
    """The address of the part of an image inside `box`: x0, y0, x1, y1 from 0 to 1."""
    name = _url_name(work, image)
    left, top = (min(max(float(edge), 0), 1 - LEAST_SIDE) for edge in box[:2])
    region = left, top, max(min(box[2], 1) - left, LEAST_SIDE), max(min(box[3], 1) - top, LEAST_SIDE)
    percentages = ",".join(f"{100 * part:.1f}" for part in region)
    parameters = [f"pct:{percentages}", f"!{size},{size}", 0, "default.jpg"]
    return name and reverse("collection:iiif_image", args=[work.pk, name, *parameters])


def _url_name(work: Work, image: Image | str | None) -> str:
    return ((image.pk if isinstance(image, Image) else image) or work.cover_id or "")[:URL_DIGITS]
