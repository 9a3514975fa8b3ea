"""Search, in all the ways that the pages offer and through the same functions."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, File, Query, Router, Schema, Status, UploadedFile

from vitrine.api import lookup, schemas
from vitrine.limits import heavy
from vitrine.search import describing, illustrating, misses, query, searching, similarity, suggesting, uploads
from vitrine.search.results import MAX_DEPTH, MAX_PER_PAGE

router = Router(tags=["Search"])


def repeatable(description: str) -> Any:
    return Field(default_factory=list, description=description)


class Parameters(Schema):
    """For the documentation: `search.query.Query` reads them, as it does for the pages."""

    q: list[str] = repeatable('Words: `horse "still life" -dog (blue sky)^2`.')
    region: list[str] = repeatable(
        "A stored region: `3@work:ID`. Prefix `-` negates any picture item; `2*` weights it."
    )
    box: list[str] = repeatable("Left, top, right, bottom from 0 to 1: `0.1,0.2,0.5,0.6@work:ID` or `…@upload:TOKEN`.")
    picture: list[str] = repeatable("A whole picture: `work:ID` or `upload:TOKEN`.")
    colour: list[str] = repeatable("`2255aa`, or with x, y and share of the picture, `2255aa@0.5,0.1,0.3`.")
    artist: list[str] = repeatable("A filter. Values of one filter are alternatives.")
    classification: list[str] = repeatable("A filter.")
    medium: list[str] = repeatable("A filter.")
    culture: list[str] = repeatable("A filter.")
    department: list[str] = repeatable("A filter.")
    year_from: int | None = Field(None, description="Dates match by overlap. Negative for BCE.")
    year_to: int | None = None
    group: int | None = Field(None, description="Search within this group.")
    method: Literal["mixture", "tree", "sample"] = Field("mixture", description="The last two use the tree alone.")
    page: int = Field(1, ge=1, le=MAX_DEPTH)
    limit: int = Field(20, ge=1, le=MAX_PER_PAGE, description=f"Pages reach the first {MAX_DEPTH:,} results.")
    facets: bool = Field(True, description="Whether to count results for each filter's values.")


class FacetValue(Schema):
    value: str
    total: int
    selected: bool


class Period(Schema):
    year_from: int
    year_to: int
    total: int


class Hits(Schema):
    results: list[schemas.Hit]


class Found(Hits):
    total: int
    sure_total: int = Field(description="How many of the first results are sure; the rest are likely.")
    next: str | None
    facets: dict[str, list[FacetValue]]
    periods: list[Period]
    spelling: str | None = Field(description="The words as they were probably meant.")
    notices: list[str]


class Likeness(Schema):
    by: Literal["both", "look", "subject"] = "both"
    limit: int = Field(12, ge=1, le=MAX_PER_PAGE)


class Suggestion(Schema):
    text: str
    kind: str
    total: int


class Suggestions(Schema):
    results: list[Suggestion]


class Upload(Schema):
    token: str = Field(description="For `picture=upload:TOKEN` or a box. It expires.")
    width: int
    height: int


class Tag(Schema):
    tag: str
    p: float


class Annotation(Schema):
    tags: list[Tag]
    words: list[schemas.Guess]
    regions: list[schemas.Region]
    group: int | None


class Passage(Schema):
    passage: str
    per_paragraph: int = Field(4, ge=1, le=24)


class Paragraph(Hits):
    paragraph: str
    words: list[str]


class Illustrations(Schema):
    paragraphs: list[Paragraph]


@router.get("/search", response=Found, summary="Rank works by words, regions, pictures and colours")
def search(request: HttpRequest, parameters: Query[Parameters]) -> dict[str, Any]:
    asked = query.Query.from_params(request.GET)
    found = searching.search(asked, parameters.page, parameters.limit, facets=parameters.facets)
    misses.record(found)
    return {
        "results": [schemas.hit_json(request, hit) for hit in found.hits],
        "total": found.total,
        "sure_total": found.sure_total,
        "next": lookup.with_parameter(request, "page", found.page + 1) if found.page < found.pages else None,
        "facets": {facet.name: [value._asdict() for value in facet.values] for facet in found.facets},
        "periods": [period._asdict() for period in found.periods],
        "spelling": found.spelling.text if found.spelling else None,
        "notices": found.notices,
    }


@router.get("/suggest", response=Suggestions, summary="Complete what is being typed")
def suggest(request: HttpRequest, q: Query[Annotated[str, Field(max_length=query.MAX_TEXT_LENGTH)]]) -> dict[str, Any]:
    return {"results": [suggestion._asdict() for suggestion in suggesting.suggest(q)]}


@router.get("/similar/{path:id}", response=Hits, summary="Works like one work")
def similar(request: HttpRequest, id: str, likeness: Query[Likeness]) -> dict[str, Any]:
    hits = similarity.similar(lookup.public_work(id), likeness.by, likeness.limit)
    return {"results": [schemas.hit_json(request, hit) for hit in hits]}


@router.post("/uploads", response={201: Upload}, summary="Keep a picture for a while, to search with")
def upload(request: HttpRequest, image: File[UploadedFile]) -> Status[Any]:
    with heavy():
        return Status(201, uploads.store(image.read()))


@router.post("/annotate", response=Annotation, summary="Tags, words, regions and the nearest group for a picture")
def annotate(request: HttpRequest, image: File[UploadedFile]) -> dict[str, Any]:
    with heavy():
        described = describing.describe(uploads.decode(image.read()))
    return {
        "tags": schemas.guesses_json(described.tags, "tag"),
        "words": schemas.guesses_json(described.words),
        "regions": [schemas.region_json(region) for region in described.regions],
        "group": described.group,
    }


@router.post("/illustrate", response=Illustrations, summary="Works for each paragraph of a passage")
def illustrate(request: HttpRequest, body: Passage) -> dict[str, Any]:
    with heavy():
        found = illustrating.illustrate(body.passage, body.per_paragraph)
    return {
        "paragraphs": [
            {"paragraph": paragraph, "words": words, "results": [schemas.hit_json(request, hit) for hit in hits]}
            for paragraph, words, hits in found
        ]
    }
