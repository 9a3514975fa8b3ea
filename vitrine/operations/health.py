"""The answer for load balancers and monitors."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from vitrine.jobs import status


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Only the database decides: visitors are served with the broker and every worker down."""
    try:
        return JsonResponse({"status": "ok", "workers": len(status.workers()), "queued": status.queue_length()})
    except DatabaseError:
        return JsonResponse({"status": "The database does not answer."}, status=503)
