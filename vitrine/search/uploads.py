"""Visitors' own pictures, kept for a day so that a query's address can name them."""

import re
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.utils import timezone

from vitrine.collection import images, renditions
from vitrine.collection.decoding import Source
from vitrine.search.models import Upload

if TYPE_CHECKING:
    import numpy as np

LIFETIME = timedelta(hours=24)
LONGEST_SIDE = 1024
MAX_PIXELS = 100_000_000
# Past this many, the oldest go early, so that visitors can't fill the disk.
MAX_KEPT = 2000


def decode(source: Source) -> "np.ndarray":
    """Raises `BadImage`."""
    return images.decode(source, LONGEST_SIDE, max_pixels=MAX_PIXELS)


def store(data: bytes) -> Upload:
    from PIL import Image

    picture = Image.fromarray(decode(data))
    upload = Upload.objects.create(jpeg=renditions.encode(picture, 92), width=picture.width, height=picture.height)
    Upload.objects.filter(pk__in=Upload.objects.order_by("-created_at").values("pk")[MAX_KEPT:]).delete()
    return upload


def find(token: str) -> Upload | None:
    """None once it has expired, whether or not it has been deleted yet."""
    if not re.fullmatch("[0-9a-f]{32}", token):
        return None
    return Upload.objects.filter(token=token, created_at__gt=_oldest_kept()).first()


def delete_expired() -> None:
    Upload.objects.filter(created_at__lte=_oldest_kept()).delete()


def _oldest_kept() -> datetime:
    return timezone.now() - LIFETIME
