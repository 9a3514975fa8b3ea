"""A whole query, and its round trip through a URL. Nothing in it depends on a model version."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from vitrine.search.items import (
    PICTURE_PARAMS,
    Box,
    Colour,
    Item,
    Picture,
    QueryError,
    Region,
    Source,
    Words,
    parse_item,
    parse_words,
)

__all__ = ["FACETS", "METHODS", "Box", "Colour", "Item", "Picture", "Query", "QueryError", "Region", "Source", "Words"]

MAX_TEXT_LENGTH = 1000
MAX_ITEMS = 24
MAX_PICTURES = 6
MAX_FILTERS = 40
MAX_VALUE_LENGTH = 1000

FACETS = {
    "artist": gettext_lazy("Artist"),
    "classification": gettext_lazy("Type"),
    "medium": gettext_lazy("Medium"),
    "culture": gettext_lazy("Culture"),
    "department": gettext_lazy("Department"),
}
# "tree" is the papers' equation 3 or 4 alone, and "sample" their drawing of works from likely clusters.
METHODS = ("mixture", "tree", "sample")
# The database can store neither NUL nor a lone surrogate, and no catalogue holds them.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Query:
    """Filters are (facet, value) pairs: any value of one facet, and every facet. Years BCE are negative."""

    items: tuple[Item, ...] = ()
    filters: tuple[tuple[str, str], ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    group: int | None = None
    method: str = METHODS[0]

    def __post_init__(self) -> None:
        _refuse_past(MAX_TEXT_LENGTH, sum(len(item.text) for item in self.words), _("characters"))
        _refuse_past(MAX_ITEMS, len(self.items), _("parts"))
        _refuse_past(MAX_PICTURES, sum(isinstance(item, Region | Box | Picture) for item in self.items), _("pictures"))
        _refuse_past(MAX_FILTERS, len(self.filters), _("filters"))
        if self.method not in METHODS:
            raise QueryError(_("The ranking method must be one of: %s.") % ", ".join(METHODS))
        if self.year_from is not None and self.year_to is not None and self.year_from > self.year_to:
            raise QueryError(_("The first year is later than the last."))

    @classmethod
    def from_text(cls, text: str) -> Self:
        _refuse_past(2 * MAX_TEXT_LENGTH, len(text), _("characters"), stated=MAX_TEXT_LENGTH)
        return cls(tuple(parse_words(UNSTORABLE.sub(" ", text))))

    @classmethod
    def from_params(cls, params: QueryDict) -> Self:
        """Raises QueryError. Empty values, which forms send, and unknown names such as "page" are ignored."""

        def values(name: str) -> list[str]:
            found = [UNSTORABLE.sub(" ", value).strip() for value in params.getlist(name)]
            _refuse_past(MAX_VALUE_LENGTH, max(map(len, found), default=0), _("characters"))
            return list(dict.fromkeys(filter(None, found)))

        def number(name: str) -> int | None:
            if not (found := values(name)):
                return None
            if not re.fullmatch(r"[-−]?[0-9]{1,9}", found[-1]):
                raise QueryError(_("“%(name)s” must be a whole number.") % {"name": name})
            return int(found[-1].replace("−", "-"))

        items = [item for text in params.getlist(Words.param) for item in cls.from_text(text).items]
        items += [parse_item(name, value) for name in PICTURE_PARAMS for value in values(name)]
        return cls(
            items=tuple(dict.fromkeys(items)),
            filters=tuple((facet, value) for facet in FACETS for value in values(facet)),
            year_from=number("year_from"),
            year_to=number("year_to"),
            group=number("group"),
            method=[METHODS[0], *values("method")][-1],
        )

    def pairs(self) -> list[tuple[str, str]]:
        """Name and value of each URL parameter, for a link or for hidden fields."""
        method = None if self.method == METHODS[0] else self.method
        single = {"year_from": self.year_from, "year_to": self.year_to, "group": self.group, "method": method}
        return [
            *((item.param, str(item)) for item in self.items),
            *self.filters,
            *((name, str(value)) for name, value in single.items() if value is not None),
        ]

    def to_params(self) -> QueryDict:
        params = QueryDict(mutable=True)
        for name, value in self.pairs():
            params.appendlist(name, value)
        return params

    def urlencode(self) -> str:
        return self.to_params().urlencode(safe=":,@*")

    @property
    def words(self) -> list[Words]:
        return [item for item in self.items if isinstance(item, Words)]

    @property
    def text(self) -> str:
        """The words as they would be typed, operators included."""
        return " ".join(map(str, self.words))

    @property
    def is_narrowed(self) -> bool:
        return bool(self.filters) or (self.year_from, self.year_to, self.group) != (None, None, None)

    def __bool__(self) -> bool:
        return bool(self.items) or self.is_narrowed

    def with_items(self, items: Iterable[Item]) -> Self:
        return replace(self, items=tuple(dict.fromkeys(items)))

    def toggled(self, facet: str, value: str) -> Self:
        """The query with this filter added, or removed if it is there."""
        others = tuple(pair for pair in self.filters if pair != (facet, value))
        return replace(self, filters=others if others != self.filters else (*others, (facet, value)))


def _refuse_past(limit: int, count: int, things: str, stated: int | None = None) -> None:
    if count > limit:
        message = _("A search can hold at most %(limit)d %(things)s.")
        raise QueryError(message % {"limit": stated or limit, "things": things})
