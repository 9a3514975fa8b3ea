"""The JSON API as a whole: its parts, and one shape for every error."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError

from vitrine.api import schemas, searches, staff, works
from vitrine.collection.images import BadImage
from vitrine.collection.importing.errors import SourceError
from vitrine.search.query import QueryError

PROBLEM = {
    "description": "What is wrong with the request, or which limit it passed.",
    "content": {"application/json": {"schema": schemas.Problem.model_json_schema()}},
}


class Api(NinjaAPI):
    def get_openapi_schema(self, *args: Any, **kwargs: Any) -> Any:
        schema = super().get_openapi_schema(*args, **kwargs)
        for operation in (operation for path in schema["paths"].values() for operation in path.values()):
            operation["responses"] |= {"4XX": PROBLEM, "503": PROBLEM}
        return schema


def as_built(view: Callable[..., Any]) -> Callable[..., Any]:
    """Sends a view's dict as it is: validating it would take longer than a search. Tests hold it to the schema."""

    @wraps(view)
    def sent(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        result = view(request, *args, **kwargs)
        return api.create_response(request, result, status=200) if isinstance(result, dict) else result

    return sent


api = Api(
    title="Vitrine",
    version="1",
    description="Published works, their tree of groups, and search. Reading needs no token, from any origin.",
    urls_namespace="json",
    # Swagger would otherwise show the address of the schema to an outside validator.
    docs=Swagger(settings={"validatorUrl": None}),
)
# A shared cache would go on serving a work after it was unpublished.
api.add_decorator(cache_control(private=True, no_cache=True), mode="view")
for router in (searches.router, works.router):
    router.add_decorator(as_built)
    api.add_router("", router)
api.add_router("/staff", staff.router)


def problem(request: HttpRequest, detail: str, status: int) -> HttpResponse:
    return api.create_response(request, {"detail": detail}, status=status)


def refused(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(request, str(error), 400)


for kind in (QueryError, BadImage, SourceError):
    api.add_exception_handler(kind, refused)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return problem(request, str(error) or "Not found.", 404)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return problem(request, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors), 400)
