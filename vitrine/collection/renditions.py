"""Making and storing the copies of a picture that the site serves."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.db import transaction

from vitrine.collection.decoding import ACCESS_SIZE, Source, decode
from vitrine.collection.models import Image, Rendition

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MEDIUM_SIZE, THUMBNAIL_SIZE = 800, 400
# A copy up to this many times the size asked for is sent as it is, so no thumbnail that close to it is made.
SIZE_SLACK = 1.5
JPEG, WEBP = "image/jpeg", "image/webp"


@dataclass
class Prepared:
    """An image and its renditions, not yet saved."""

    image: Image
    renditions: list[Rendition]
    warnings: list[str] = field(default_factory=list)


def digest(source: Source) -> str:
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def prepare(source: Source, image_id: str) -> Prepared:
    """Decodes a file and encodes its copies. It makes no query, so threads can share the work."""
    from PIL import Image as Pillow

    warnings: list[str] = []
    if isinstance(source, bytes) and (picture := _ready_to_serve(source)):
        content_type, data = WEBP, source
    else:
        picture = Pillow.fromarray(decode(source, warn=warnings.append))
        content_type, data = JPEG, encode(picture, quality=90)
    colour = "#{:02x}{:02x}{:02x}".format(*picture.reduce(picture.size).tobytes())
    image = Image(id=image_id, width=picture.width, height=picture.height, colour=colour)
    renditions = [Rendition(image=image, size=max(picture.size), content_type=content_type, data=data)]
    if max(picture.size) > MEDIUM_SIZE * SIZE_SLACK:
        picture = reduced(picture, MEDIUM_SIZE)
        renditions.append(Rendition(image=image, size=MEDIUM_SIZE, content_type=JPEG, data=encode(picture)))
    # A page shows many of these, so they are worth WebP's slower encoding.
    if max(picture.size) > THUMBNAIL_SIZE * (SIZE_SLACK if content_type == WEBP else 1):
        reduced(picture, THUMBNAIL_SIZE).save(buffer := io.BytesIO(), "WEBP", quality=78, method=2)
        renditions.append(Rendition(image=image, size=THUMBNAIL_SIZE, content_type=WEBP, data=buffer.getvalue()))
    return Prepared(image, renditions, warnings)


@transaction.atomic
def store(prepared: Sequence[Prepared]) -> None:
    Image.objects.bulk_create([each.image for each in prepared], ignore_conflicts=True)
    Rendition.objects.bulk_create([row for each in prepared for row in each.renditions], ignore_conflicts=True)


def add(source: Source) -> Image:
    """The stored image for a file. Identical files are stored once."""
    image_id = digest(source)
    if not Image.objects.filter(pk=image_id).exists():
        store([prepare(source, image_id)])
    return Image.objects.get(pk=image_id)


def reduced(picture: "Picture", longest_side: int) -> "Picture":
    from PIL.Image import Resampling

    scale = longest_side / max(picture.size)
    if scale >= 1:
        return picture
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Resampling.BICUBIC, reducing_gap=2)


def encode(picture: "Picture", quality: int = 82) -> bytes:
    buffer = io.BytesIO()
    # A good copy keeps its colour at full resolution, or it would bleed across edges.
    picture.save(buffer, "JPEG", quality=quality, optimize=True, subsampling="4:4:4" if quality >= 90 else "4:2:0")
    return buffer.getvalue()


def _ready_to_serve(data: bytes) -> "Picture | None":
    """The picture, if the file can be its own access copy, which saves time, space and a second compression.

    A WebP file in the simple lossy format is one chunk of sRGB pixels, with no room for metadata or transparency.
    """
    from PIL import Image as Pillow

    if data[8:16] != b"WEBPVP8 " or not 0 <= len(data) - 20 - int.from_bytes(data[16:20], "little") <= 1:
        return None
    try:
        picture = Pillow.open(io.BytesIO(data), formats=["WEBP"])
        return picture.convert("RGB") if max(picture.size) <= ACCESS_SIZE else None
    except (OSError, Pillow.DecompressionBombError):
        return None
