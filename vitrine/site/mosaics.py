"""Fits a few pictures together into a rectangle, cropping as little as it can."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from django.urls import reverse
from django.utils.html import format_html, format_html_join

from vitrine.site import cards
from vitrine.site.cards import Card

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch

GroupLink = Callable[[int], str]

# .mosaic's aspect-ratio in pictures.css.
TILE_RATIO = 4 / 3
TILE_PICTURES = 5
MAX_IN_STRIP = 3
# Costs, beside the logarithm of the stretch: of each picture left out, and of a picture much smaller than its share.
OMISSION_COST = 0.03
SLIVER_COST = 0.3


class Layout(NamedTuple):
    """Columns of pictures, or rows, and how many each holds."""

    rows: bool
    strips: tuple[int, ...]


class Tile(NamedTuple):
    branch: "Branch"
    url: str
    count_text: str
    mosaic: str

    @property
    def label(self) -> str:
        return self.branch.label


# Any change to the collection or to its groups makes new branches, so a mosaic is right while its branch lives.
_drawn: WeakKeyDictionary["Branch", str] = WeakKeyDictionary()


def group_url(group_id: int) -> str:
    return reverse("site:group", args=[group_id])


def tiles(branches: Sequence["Branch"], link: GroupLink = group_url) -> list[Tile]:
    """For site/parts/groups.html, in one query at most."""
    new = [branch for branch in branches if branch not in _drawn]
    _drawn.update(zip(new, of_keys([branch.representatives[:TILE_PICTURES] for branch in new]), strict=True))
    return [Tile(branch, link(branch.id), cards.work_count(branch.count), _drawn[branch]) for branch in branches]


def of_keys(lists: Sequence[Sequence[int]]) -> list[str]:
    """A mosaic for each list of works, of the first that may be shown."""
    shown = cards.pictures(key for keys in lists for key in keys) if lists else {}
    return [mosaic([shown[key] for key in keys if key in shown][:TILE_PICTURES]) for keys in lists]


def mosaic(pictures: Sequence[Card]) -> str:
    """Decoration for a link that has its own text, so the pictures have no alt text."""
    layout = best_layout(tuple(float(card.ratio) for card in pictures), TILE_RATIO)

    def strip(part: Sequence[Card]) -> tuple[str, str]:
        cell = '<span data-ratio="{}"><img src="{}" alt="" loading="lazy"></span>'
        ratio = _joined([float(card.ratio) for card in part], side_by_side=layout.rows)
        return f"{ratio:.2f}", format_html_join("", cell, ((card.ratio, card.src) for card in part))

    strips = format_html_join("", '<div data-ratio="{}">{}</div>', map(strip, _split(pictures, layout.strips)))
    return format_html('<div class="mosaic{}">{}</div>', " rows" * layout.rows, strips)


@lru_cache(maxsize=4096)
def best_layout(ratios: tuple[float, ...], target: float) -> Layout:
    """Keeps the pictures' order, and may leave out the last ones."""

    def cost(layout: Layout) -> float:
        parts = _split(ratios, layout.strips)
        strips = [_joined(part, side_by_side=layout.rows) for part in parts]
        whole = _joined(strips, side_by_side=not layout.rows)
        power = 1 if layout.rows else -1
        smallest = min(
            (whole / strip * ratio / strip) ** power
            for strip, part in zip(strips, parts, strict=True)
            for ratio in part
        )
        used = sum(layout.strips)
        sliver = max(0.0, 0.5 - smallest * used)
        return abs(math.log(whole / target)) + OMISSION_COST * (len(ratios) - used) + SLIVER_COST * sliver

    counts = range(min(3, len(ratios)), len(ratios) + 1)
    layouts = [Layout(rows, strips) for count in counts for strips in _compositions(count) for rows in (False, True)]
    return min(layouts, key=cost) if ratios else Layout(False, ())


def _joined(ratios: Sequence[float], *, side_by_side: bool) -> float:
    """The width over the height of pictures put side by side at one height, or stacked at one width."""
    return sum(ratios) if side_by_side else 1 / sum(1 / ratio for ratio in ratios)


def _compositions(count: int) -> Iterator[tuple[int, ...]]:
    if not count:
        yield ()
    for first in range(1, min(count, MAX_IN_STRIP) + 1):
        yield from ((first, *rest) for rest in _compositions(count - first))


def _split(things: Sequence, sizes: Sequence[int]) -> list[Sequence]:
    return [things[start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))]
