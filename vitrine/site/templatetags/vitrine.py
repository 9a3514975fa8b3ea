"""Tags that the visitors' and the staff's templates share."""

from collections.abc import Iterable
from functools import cache

from django import template
from django.core.paginator import Page
from django.templatetags.static import static
from django.utils.html import format_html

from vitrine.site import branding, cards, wording

register = template.Library()
register.simple_tag(branding.museum)
register.filter(cards.work_count)
register.filter(wording.number)


@register.simple_tag
@cache
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("site/icons.svg"), name)


@register.simple_tag
def palette() -> dict:
    return wording.PALETTE


@register.filter
def nearby_pages(page: Page) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
