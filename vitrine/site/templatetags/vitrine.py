"""Tags that the visitors' and the staff's templates share."""

from collections.abc import Iterable

from django import template
from django.core.paginator import Page
from django.utils.html import format_html_join

from vitrine.site import branding, cards, grid, wording

register = template.Library()
register.simple_tag(branding.museum)
register.simple_tag(grid.icon, name="icon")
register.simple_tag(grid.items, name="grid_items")
register.filter(cards.work_count)
register.filter(wording.number)


@register.simple_tag
def palette() -> dict:
    return wording.PALETTE


@register.filter
def counted_links(links: Iterable[tuple[str, int, str]]) -> str:
    """Each a label, a count and an address. A page has too many for a template's loop."""
    parts = ((url, label, wording.number(total)) for label, total, url in links)
    return format_html_join("", '<a href="{}"><span>{}</span> <small>{}</small></a>', parts)


@register.filter
def nearby_pages(page: Page) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
