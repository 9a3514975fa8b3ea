"""The HTML of a grid of works, for site/parts/works.html.

A template would take as long over it as the search takes. Every text from a record goes through `escape`.
"""

from collections.abc import Iterable
from functools import cache
from html import escape

from django.templatetags.static import static
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from vitrine.site import cards
from vitrine.site.cards import Card

# A picture this wide is shown wider than its thumbnail is.
WIDE = 1.5


def items(shown: Iterable[Card], size: str = "", explained: bool = False) -> str:
    said = {
        "why": escape(_("Why this?")),
        "inferred": escape(_("Inferred")),
        "catalogued": escape(_("In the catalogue")),
        "outlined": escape(_("The matching part is outlined")),
    }

    def item(card: Card) -> str:
        title = escape(card.title)
        date = card.work.date and f"<span>{escape(card.work.date)}</span>"
        byline = ", ".join(filter(None, [escape(card.maker), date]))
        overlay, why = (_overlay(card, said), _why(card, title, said)) if explained else ("", "")
        return f"""<li class="work" data-ratio="{card.ratio}">
<div class="frame">{_picture(card, "large" in size) + overlay if card.src else _blank(card)}</div>
<a class="cover-link" href="{escape(card.url)}"><span class="work-title">{title}</span></a>
<p class="work-byline">{byline}</p>{why}</li>"""

    return SafeString("".join(map(item, shown)))


@cache
def icon(name: str) -> str:
    return SafeString(f'<svg class="icon" aria-hidden="true"><use href="{static("site/icons.svg")}#{name}"/></svg>')


def _picture(card: Card, large: bool) -> str:
    # Sharper copies of every picture would treble a page's weight.
    srcset = card.srcset if large or card.aspect > WIDE else ""
    sizes = srcset and f' srcset="{srcset}" sizes="auto, 25vw"'
    alt = "" if (alt := card.alt) == card.title else alt
    return f'<img src="{card.src}"{sizes} alt="{escape(alt)}" loading="lazy">'


def _blank(card: Card) -> str:
    name, text = ("veiled", _("Content advisory")) if card.work.has_public_image else ("picture", _("No image"))
    return f"<p>{icon(name)}{escape(text)}</p>"


def _overlay(card: Card, said: dict[str, str]) -> str:
    """An outline round the part that matched."""
    if not (card.hit and card.hit.match):
        return ""
    region, (left, top, right, bottom) = card.hit.match
    if region is not None:
        outline = escape(cards.work_url(card.work, "site:outline", region))
        return f'<img class="match" src="{outline}" alt="{said["outlined"]}" loading="lazy">'
    return f"""<svg class="match" viewBox="0 0 {card.aspect:.3f} 1" role="img" aria-label="{said["outlined"]}">
<path transform="scale({card.aspect:.3f} 1)" d="M{left:.3f} {top:.3f}H{right:.3f}V{bottom:.3f}H{left:.3f}Z"/></svg>"""


def _why(card: Card, title: str, said: dict[str, str]) -> str:
    if not (card.hit and card.hit.reasons):
        return ""
    reasons = "".join(
        f'<li><span class="eyebrow">{said["inferred" if reason.inferred else "catalogued"]}</span> '
        f"{escape(reason.sentence)}</li>"
        for reason in card.hit.reasons
    )
    return f"""
<button type="button" class="link why" popovertarget="why-{card.work.pk}">{said["why"]}\
<span class="visually-hidden"> {title}</span></button>
<div class="popup reasons" id="why-{card.work.pk}" popover><ul class="plain">{reasons}</ul></div>"""
