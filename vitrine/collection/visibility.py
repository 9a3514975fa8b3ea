"""The one rule for what an outsider may see. Every page, image, count and export goes through it."""

from typing import TYPE_CHECKING

from django.db.models import Q
from django.http import HttpRequest

if TYPE_CHECKING:
    from vitrine.collection.models import Work

# The longest public side, in pixels, of a work in copyright until a curator decides otherwise.
COPYRIGHT_SIZE = 400

PUBLIC = Q(published=True)
PUBLIC_IMAGE = PUBLIC & Q(image_withheld=False, cover__isnull=False) & ~Q(image_max_size=0)


def has_public_image(work: "Work") -> bool:
    """`PUBLIC_IMAGE`, for a work already in memory."""
    return work.published and not work.image_withheld and work.cover_id is not None and work.image_max_size != 0


def size_limit(work: "Work") -> int | None:
    """The longest side at which outsiders may have the work's images: 0 for not at all, None for any."""
    return work.image_max_size if has_public_image(work) else 0


def size_limit_for(request: HttpRequest, work: "Work") -> int | None:
    """As `size_limit`, except that staff see everything. The session is read only when there is a limit."""
    limit = size_limit(work)
    return None if limit is None or request.user.is_staff else limit
