"""A work as a grid shows it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from vitrine.collection.images import image_url
from vitrine.collection.models import Work
from vitrine.collection.models.works import WorkQuerySet
from vitrine.search.results import Hit
from vitrine.site import wording

# Narrower or wider pictures, such as scrolls, stand whole on a mat of this shape.
MIN_RATIO, MAX_RATIO = 0.55, 2.6
FIELDS = (
    *("identifier", "title", "artists", "date", "culture", "object_name", "medium", "tags", "alt_text", "advisory"),
    *("published", "image_withheld", "image_max_size", "cover__width", "cover__height"),
)
TAGS_IN_ALT_TEXT = 6
_LISTED = Work.objects.public().select_related("cover").only(*FIELDS)


@dataclass
class Card:
    work: Work
    url: str
    src: str = ""
    hit: Hit | None = None
    # The artist whose page this is, who needn't be named again.
    host: str = ""

    @property
    def title(self) -> str:
        return title_of(self.work)

    @property
    def maker(self) -> str:
        others = "; ".join(name for name in self.work.artists if name != self.host)
        return others if self.work.artists else self.work.culture

    @property
    def alt(self) -> str:
        return alt_text(self.work)

    @property
    def aspect(self) -> float:
        cover = self.work.cover if self.src else None
        return cover.width / cover.height if cover else 0.8

    @property
    def ratio(self) -> str:
        return f"{min(max(self.aspect, MIN_RATIO), MAX_RATIO):.2f}"

    @property
    def srcset(self) -> str:
        """Offers the next stored size, where the picture is large enough to have one."""
        cover = self.work.cover
        if not cover or min(max(cover.width, cover.height), self.work.image_max_size or 800) < 800:
            return ""
        share = min(self.aspect, 1)
        return f"{self.src} {400 * share:.0f}w, {image_url(self.work, size=800)} {800 * share:.0f}w"


def card(work: Work, carried: str = "", hit: Hit | None = None) -> Card:
    """`carried` is a query string that the work's page should keep. A picture with an advisory stays veiled."""
    shown = work.has_public_image and not work.advisory
    return Card(work, work_url(work) + (carried and f"?{carried}"), image_url(work) if shown else "", hit)


def of_works(works: Iterable[Work]) -> list[Card]:
    return [card(work) for work in works]


def of_hits(hits: Iterable[Hit], carried: str = "") -> list[Card]:
    return [card(hit.work, carried, hit) for hit in hits]


def of_keys(keys: Iterable[int]) -> list[Card]:
    """The public ones of these works, in this order, in one query."""
    keys = list(map(int, keys))
    works = {work.pk: work for work in listed().filter(pk__in=keys)}
    return [card(works[key]) for key in keys if key in works]


def pictures(keys: Iterable[int]) -> dict[int, Card]:
    """By primary key, those of these works whose picture may be shown."""
    return {card.work.pk: card for card in of_keys(keys) if card.src}


def listed() -> WorkQuerySet:
    """Public works, with only what a card reads."""
    return _LISTED.all()


def work_url(work: Work, name: str = "site:work", *before: int) -> str:
    """The work's page, or another address that ends with its id."""
    return _prefix(name, *before) + quote(work.identifier, safe="/:@,")


@cache
def _prefix(name: str, *before: int) -> str:
    """Reversing once for each work would take a tenth of a page's time."""
    return reverse(name, args=[*before, "-"]).removesuffix("-")


def title_of(work: Work) -> str:
    return work.title or work.object_name or _("Untitled")


def alt_text(work: Work) -> str:
    """A curator's words, or else what the catalogue says can be seen. Never a machine's guess."""
    if work.alt_text:
        return work.alt_text
    subjects = work.tags and _("Shows: %s") % ", ".join(work.tags[:TAGS_IN_ALT_TEXT])
    return ". ".join(dict.fromkeys(filter(None, [title_of(work), work.object_name, work.medium, subjects])))


def work_count(number: int) -> str:
    return ngettext("%s work", "%s works", number) % wording.number(number)
