"""Tags for the desk's templates."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext as _

from vitrine.collection import images
from vitrine.collection.importing import uploads
from vitrine.collection.models import Image, Work
from vitrine.desk import log, menu, showing
from vitrine.desk.views import jobs
from vitrine.search.results import Match

register = template.Library()
register.simple_tag(menu.menu)
register.simple_tag(images.image_url)
register.filter("job_name", jobs.name_of)
register.filter(log.shown)
register.filter(showing.field_label)


@register.simple_tag
def picture(work: Work, size: int = 400, match: Match | None = None, image: Image | None = None) -> str:
    """A work's image, whole, on a mat. Its alt text is empty because the title always stands beside it."""
    image = image or work.cover
    if not image:
        return format_html('<span class="picture"><span>{}</span></span>', _("No image"))
    return format_html(
        '<span class="picture"><img src="{}" alt="" loading="lazy">{}</span>',
        images.image_url(work, image, size),
        _outline(image, match) if match else "",
    )


def _outline(image: Image, match: Match) -> str:
    sides = (image.width, image.height)
    left, top, right, bottom = (round(edge * side) for edge, side in zip(match.box, sides * 2, strict=True))
    return format_html(
        '<svg class="match" viewBox="0 0 {} {}" aria-hidden="true"><path d="M{} {}H{}V{}H{}Z"/></svg>',
        *(*sides, left, top, right, bottom, left),
    )


@register.filter
def source_name(source: str) -> str:
    return source.partition("/")[2] if uploads.is_upload(source) else source


@register.filter
def percent(share: Any) -> str:
    return _("under 1%") if 0 < share < 0.005 else _("%d%%") % round(100 * share)


@register.filter
def confidence(chance: float) -> str:
    """Never rounded up, so that it doesn't overstate, and never certain."""
    return _("%d%%") % min(int(100 * chance + 1e-6), 99)


@register.filter
def duration(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 1), 60)
    if minutes >= 60:
        return _("%(hours)d h %(minutes)d min") % {"hours": minutes // 60, "minutes": minutes % 60}
    return _("%(minutes)d min %(seconds)d s") % {"minutes": minutes, "seconds": rest} if minutes else _("%d s") % rest
