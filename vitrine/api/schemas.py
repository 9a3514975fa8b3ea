"""What the API answers with. The docstrings and descriptions here are its OpenAPI documentation."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Field, Schema
from pydantic import ConfigDict

from vitrine.collection import exporting, images, models
from vitrine.collection.iiif.service import absolute
from vitrine.search import results

Edges = tuple[float, float, float, float]


class Problem(Schema):
    detail: str


class Work(Schema):
    """A published work: every key of the public export, and its addresses."""

    model_config = ConfigDict(extra="allow")

    id: str
    title: str
    artists: list[str]
    date: str
    year_from: int | None = Field(description="Negative for BCE.")
    year_to: int | None
    tags: list[str]
    thumbnail: str | None = Field(description="Null where the work has no public image.")
    page: str
    manifest: str


class Reason(Schema):
    kind: str
    inferred: bool = Field(description="False only for words that a cataloguer wrote.")
    share: float = Field(description="Its part, from 0 to 1, in explaining one item of the query.")
    asked: str
    found: str
    field: str
    sentence: str


class Match(Schema):
    """The part of the picture that matched."""

    region: int | None
    box: Edges = Field(description="Left, top, right and bottom, from 0 to 1.")


class Hit(Schema):
    id: str
    title: str
    score: float = Field(description="Log P(Q|D), less the log of the query's probability in the whole collection.")
    sure: bool
    artists: list[str]
    date: str
    thumbnail: str | None
    page: str
    reasons: list[Reason]
    match: Match | None


class Guess(Schema):
    word: str
    p: float


class Region(Schema):
    number: int
    box: Edges
    outline: str = Field(description="An SVG path in a 1 by 1 view box.")
    words: list[Guess]


def thumbnail(request: HttpRequest, work: models.Work) -> str | None:
    return absolute(request, images.image_url(work)) if work.has_public_image else None


def page(request: HttpRequest, work: models.Work) -> str:
    return absolute(request, reverse("site:work", args=[work.identifier]))


def work_json(request: HttpRequest, work: models.Work) -> dict[str, Any]:
    return exporting.public_record(work) | {
        "thumbnail": thumbnail(request, work),
        "page": page(request, work),
        "manifest": absolute(request, reverse("api:manifest", args=[work.identifier])),
    }


def hit_json(request: HttpRequest, hit: results.Hit) -> dict[str, Any]:
    return {
        "id": hit.work.identifier,
        "title": hit.work.title,
        "score": hit.score,
        "sure": hit.sure,
        "artists": hit.work.artists,
        "date": hit.work.date,
        "thumbnail": thumbnail(request, hit.work),
        "page": page(request, hit.work),
        "reasons": [
            vars(reason) | {"inferred": reason.inferred, "sentence": reason.sentence} for reason in hit.reasons
        ],
        "match": hit.match and hit.match._asdict(),
    }


def guesses_json(guesses: list[results.Guess], name: str = "word") -> list[dict[str, Any]]:
    return [{name: guess.text, "p": guess.p} for guess in guesses]


def region_json(region: results.DescribedRegion) -> dict[str, Any]:
    return region._asdict() | {"words": guesses_json(region.words)}
