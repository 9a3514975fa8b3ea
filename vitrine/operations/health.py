"""Answers for load balancers, container engines and monitors."""

import socket
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from vitrine.jobs import status

SCHEDULER_SILENCE_SECONDS = 300


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Only the database decides: visitors are served with the broker and every worker down."""
    try:
        return JsonResponse({"status": "ok", "workers": len(status.workers()), "queued": status.queue_length()})
    except DatabaseError:
        return JsonResponse({"status": "The database does not answer."}, status=503)


def web_answers(host: str, port: int) -> bool:
    try:
        with closing(HTTPConnection(host, port, timeout=5)) as connection:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def worker_is_here(queue: str) -> bool:
    return any(w.queue == queue and w.name.endswith(f"@{socket.gethostname()}") for w in status.workers())


def scheduler_file() -> Path:
    return settings.VITRINE_HOME / "scheduler.alive"


def scheduler_is_here() -> bool:
    file = scheduler_file()
    return file.exists() and time.time() - file.stat().st_mtime < SCHEDULER_SILENCE_SECONDS
