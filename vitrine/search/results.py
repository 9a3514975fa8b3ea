"""What search hands to pages and to the API."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, SupportsFloat, cast

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from vitrine.collection.models import Work
    from vitrine.modeling.ranking.causes import Cause
    from vitrine.search.query import Query

Edges = tuple[float, float, float, float]
ReasonKind = Literal["catalogued", "related", "tag", "picture", "group", "alike", "passage", "region", "look", "colour"]

FIELD_NAMES = {
    "title": _("title"),
    "description": _("description"),
    "tags": _("subjects"),
    "artists": _("artist’s name"),
    "classification": _("type"),
    "object_name": _("object name"),
    "medium": _("medium"),
    "culture": _("culture"),
    "period": _("period"),
    "department": _("department"),
    "date": _("date"),
    "accession_number": _("accession number"),
    "credit": _("credit line"),
    "extra": _("other details"),
}
SENTENCES = {
    "catalogued": _("“%(asked)s” is in the %(field)s"),
    "related": _("“%(found)s”, in the %(field)s, is related to “%(asked)s”"),
    "tag": _("It resembles works that cataloguers tagged “%(found)s”"),
    "picture": _("Its picture seems to show “%(asked)s”"),
    "group": _("It is grouped with works described by “%(asked)s”"),
    "alike": _("It resembles other works that match"),
    "passage": _("Its picture seems to suit the passage"),
    "region": _("A part of its picture looks like your selection"),
    "look": _("Its picture looks like yours"),
    "colour": _("Its picture has your colour"),
}


@dataclass(frozen=True)
class Reason:
    """One cause of a match. `share` is its posterior among the causes of the same part of the query."""

    kind: ReasonKind
    share: float
    asked: str = ""
    found: str = ""
    field: str = ""

    @classmethod
    def of(cls, cause: Cause) -> Reason:
        return cls(cast(ReasonKind, cause.kind), round(cause.share, 3), cause.asked, cause.found, cause.field)

    @property
    def inferred(self) -> bool:
        return self.kind != "catalogued"

    @property
    def sentence(self) -> str:
        return SENTENCES[self.kind] % {"asked": self.asked, "found": self.found, "field": FIELD_NAMES.get(self.field)}


class Match(NamedTuple):
    """The part of a work's cover that matched: a stored region's number, where it is one, and its box."""

    region: int | None
    box: Edges

    @classmethod
    def of(cls, region: int | None, box: Iterable[float]) -> Match:
        left, top, right, bottom = (round(float(edge), 3) for edge in box)
        return cls(region, (left, top, right, bottom))


@dataclass(frozen=True)
class Hit:
    """`score` is log P(Q|D) less the log of the query's probability in the collection at large."""

    work: Work
    score: float
    sure: bool
    reasons: tuple[Reason, ...] = ()
    match: Match | None = None


class FacetValue(NamedTuple):
    """`total` is how many results there would be with this value as its facet's only filter."""

    value: str
    total: int
    selected: bool


class Facet(NamedTuple):
    name: str
    label: str
    values: list[FacetValue]


class Period(NamedTuple):
    """A span of years, and how many results overlap it."""

    year_from: int
    year_to: int
    total: int


class Relaxation(NamedTuple):
    """A filter or a word whose removal finds something: its name, the query without it, and what that finds."""

    label: str
    query: Query
    total: int


@dataclass(frozen=True)
class Results:
    """One page. The first `sure_total` of all `total` hits are sure, and the rest likely."""

    query: Query
    hits: list[Hit]
    total: int
    sure_total: int
    page: int
    per_page: int
    facets: list[Facet] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    spelling: Query | None = None
    relaxations: list[Relaxation] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def pages(self) -> int:
        return max(1, -(-min(self.total, MAX_DEPTH) // self.per_page))


MAX_DEPTH = 10_000
MAX_PER_PAGE = 200


class GroupHits(NamedTuple):
    """The best of a query's hits inside one group, which is given by its permanent id."""

    group: int
    total: int
    hits: list[Hit]


class Suggestion(NamedTuple):
    """A completion. `kind` is "subject", "title", "word" or a facet's name; `total` counts public works."""

    text: str
    kind: str
    total: int


class Illustration(NamedTuple):
    paragraph: str
    words: list[str]
    hits: list[Hit]


class Guess(NamedTuple):
    """A tag or a word that the model infers, with its probability."""

    text: str
    p: float

    @classmethod
    def of(cls, text: str, p: SupportsFloat) -> Guess:
        return cls(text, float(f"{float(p):.3g}"))


class DescribedRegion(NamedTuple):
    number: int
    box: Edges
    outline: str
    words: list[Guess]


class Description(NamedTuple):
    """What the model makes of a picture. `group` is a permanent id, or None before the first training.

    It is `provisional` if the encoder should have been asked and didn't answer.
    """

    regions: list[DescribedRegion]
    tags: list[Guess]
    words: list[Guess]
    group: int | None
    provisional: bool = False


class TagSuggestion(NamedTuple):
    work: Work
    tag: str
    confidence: float
    match: Match | None


class Misfit(NamedTuple):
    """A work whose record and picture disagree. `fit` is the share of other pictures that suit its text worse."""

    work: Work
    fit: float
    seen: list[Guess]


class Duplicate(NamedTuple):
    first: Work
    second: Work
    likeness: float
