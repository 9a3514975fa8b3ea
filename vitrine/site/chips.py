"""The query bar's chips: each part of a query, with the addresses that remove, negate and weight it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from vitrine.search import describing, uploads
from vitrine.search.models import Upload
from vitrine.search.query import Box, Colour, Item, Query, Region, Source, Words
from vitrine.site import cards, wording
from vitrine.site.details import WHOLE, Detail, Shown

WEIGHTS = (0.5, 1.0, 2.0)


class Choice(NamedTuple):
    label: str
    url: str
    current: bool = False


@dataclass
class Chip:
    """`label` is short, as the picture beside it says the rest; `name` stands alone."""

    item: Item
    label: str
    name: str
    detail: Detail | None = None
    origin: str = ""
    without: str = ""
    weights: list[Choice] = field(default_factory=list)
    negation: Choice | None = None

    @property
    def weight(self) -> str:
        return "" if self.item.weight == 1 else f"×{self.item.weight:g}"

    @property
    def spot(self) -> str:
        """The path of a colour's place and size in a unit square."""
        if not isinstance(self.item, Colour):
            return ""
        x, y = self.item.place or (0.5, 0.5)
        side = max((self.item.size or (0.25 if self.item.place else 1)) ** 0.5, 0.3)
        return f"M{x - side / 2:.2f} {y - side / 2:.2f}h{side:.2f}v{side:.2f}h{-side:.2f}z"


def of(query: Query) -> list[Chip]:
    """Their addresses are query strings alone, so that editing a query doesn't leave the page."""
    return [_editable(_chip(item, query), query) for item in query.items]


def _editable(chip: Chip, query: Query) -> Chip:
    item = chip.item

    def swapped_for(*others: Item) -> str:
        items = [new for old in query.items for new in (others if old == item else [old])]
        return "?" + query.with_items(items).urlencode()

    names = _("Matters less"), _("Matters as usual"), _("Matters more")
    chip.without = swapped_for()
    chip.weights = [
        Choice(name, swapped_for(replace(item, weight=weight)), weight == item.weight)
        for name, weight in zip(names, WEIGHTS, strict=True)
    ]
    verb = _("Find works with this") if item.negated else _("Find works without this")
    chip.negation = Choice(verb, swapped_for(replace(item, negated=not item.negated)))
    return chip


def _chip(item: Item, query: Query) -> Chip:
    if isinstance(item, Words):
        text = f"“{item.text}”" if item.exact else item.text
        return Chip(item, text, text)
    if isinstance(item, Colour):
        name = wording.colour(item)
        return Chip(item, name, name)

    subject = _subject(item.source)
    if subject is None:
        label = _("Expired picture") if item.source.kind == "upload" else _("Unavailable picture")
        return Chip(item, label, label)
    if isinstance(subject, Upload):
        shown = Shown.upload(subject, small=True)
    else:
        shown = Shown.work(subject.work)._replace(src=subject.src)
    detail: Detail | None = Detail(shown, item.edges if isinstance(item, Box) else WHOLE)
    if isinstance(item, Region):
        regions = describing.regions(subject if isinstance(subject, Upload) else subject.work)
        detail = next((Detail(shown, each.box, each.outline) for each in regions if each.number == item.number), None)

    partial = isinstance(item, Region | Box)
    if isinstance(subject, Upload):
        title, origin = _("Your picture"), reverse("site:described", args=[subject.token])
    else:
        title, origin = subject.title, subject.url
        detail = detail if subject.src else None
    name = _("Detail of %s") % title if partial else title
    return Chip(item, _("Detail") if partial else title, name, detail, f"{origin}?{query.urlencode()}")


def _subject(source: Source) -> Upload | cards.Card | None:
    if source.kind == "upload":
        return uploads.find(source.key)
    work = cards.listed().with_public_image().filter(identifier=source.key).first()
    return cards.card(work) if work else None
