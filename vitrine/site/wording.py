"""Plain words for colours, places, numbers and years."""

import math

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from vitrine.search.query import Colour

# Pigments rather than screen colours: few works of art hold pure RGB.
PALETTE = {
    "b5312a": gettext_lazy("Red"),
    "d9772e": gettext_lazy("Orange"),
    "e8c53f": gettext_lazy("Yellow"),
    "b8913f": gettext_lazy("Gold"),
    "6b4529": gettext_lazy("Brown"),
    "4a7a3f": gettext_lazy("Green"),
    "3f9a94": gettext_lazy("Turquoise"),
    "8fb8d9": gettext_lazy("Light blue"),
    "2b4f96": gettext_lazy("Blue"),
    "6a4482": gettext_lazy("Purple"),
    "e3a1a6": gettext_lazy("Pink"),
    "e3d3b0": gettext_lazy("Cream"),
    "f7f5f0": gettext_lazy("White"),
    "8c8c8a": gettext_lazy("Grey"),
    "161514": gettext_lazy("Black"),
}


def colour(item: Colour) -> str:
    name = str(PALETTE[min(PALETTE, key=lambda code: math.dist(bytes.fromhex(code), item.rgb))])
    return f"{name}, {place(*item.place)}" if item.place else name


def place(x: float, y: float) -> str:
    names = [
        [_("top left"), _("top"), _("top right")],
        [_("left"), _("centre"), _("right")],
        [_("bottom left"), _("bottom"), _("bottom right")],
    ]
    return names[min(int(y * 3), 2)][min(int(x * 3), 2)]


def number(value: int) -> str:
    # Most counts are small, and a page has hundreds.
    return str(value) if value < 1000 else intcomma(value)


def years(first: int | None, last: int | None) -> str:
    start, end = (_("%d BCE") % -year if year and year < 0 else str(year) for year in (first, last))
    if first is None or last is None:
        return _("Until %s") % end if first is None else _("From %s") % start
    return start if first == last else f"{start}–{end}"
