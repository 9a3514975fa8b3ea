"""Limits that keep the site answering: on request rate, body size, and heavy requests at one time.

Each web process counts for itself, so none of this needs Redis or a write to the database.
"""

import ipaddress
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from vitrine.security import View, client_address

WEB_THREADS = 8
HEAVY_RUNNING = 2
HEAVY_WAITING = 3
HEAVY_WAIT_SECONDS = 10
# A body up to this size arrives at once. A larger one holds a thread for as long as its sender takes.
SMALL_BODY = 2**16
MAX_VISITOR_BODY = 32 * 2**20
MAX_STAFF_BODY = 2 * 2**30
REMEMBERED_CLIENTS = 20_000

_admitted = threading.BoundedSemaphore(HEAVY_RUNNING + HEAVY_WAITING)
_running = threading.BoundedSemaphore(HEAVY_RUNNING)
_held: ContextVar[tuple[threading.Semaphore, ...]] = ContextVar("held", default=())


class Busy(Exception):
    """Too many heavy requests are in hand. The middleware answers 503."""


@contextmanager
def _place(semaphore: threading.Semaphore, timeout: float) -> Iterator[None]:
    if semaphore in _held.get():
        yield
        return
    if not semaphore.acquire(timeout=timeout):
        raise Busy
    before = _held.set((*_held.get(), semaphore))
    try:
        yield
    finally:
        _held.reset(before)
        semaphore.release()


@contextmanager
def waiting() -> Iterator[None]:
    """For waiting on something else, such as an upload or the encoder. Leaves threads free for ordinary pages."""
    with _place(_admitted, 0):
        yield


@contextmanager
def heavy() -> Iterator[None]:
    """For slow work in this process, as `@heavy()` or `with heavy():`. Also leaves pages their share of the core."""
    with waiting(), _place(_running, HEAVY_WAIT_SECONDS):
        yield


class Allowances:
    """A token bucket for each client, holding one minute's requests."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self.buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self.lock = threading.Lock()

    def wait(self, client: str, now: float) -> float:
        """Spends one request and returns 0, or returns the seconds until the client has one to spend."""
        per_second = self.per_minute / 60
        with self.lock:
            tokens, then = self.buckets.pop(client, (self.per_minute, now))
            tokens = min(self.per_minute, tokens + (now - then) * per_second)
            self.buckets[client] = (tokens - 1 if tokens >= 1 else tokens, now)
            if len(self.buckets) > REMEMBERED_CLIENTS:
                self.buckets.popitem(last=False)
        return max(0, 1 - tokens) / per_second


def counted_as(address: str) -> str | None:
    """The name that an address is counted under: None for this machine, the whole /64 for an IPv6 subscriber."""
    if not address:  # a Unix socket
        return None
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return None if ip.is_loopback else ip.packed[:8].hex()


def refusal(request: HttpRequest, status: int, message: str, retry_after: float = 0) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith(("/api/", "/iiif/")):
        response = JsonResponse({"detail": message}, status=status)
    else:
        response = render(request, "site/refusal.html", {"message": message}, status=status)
    if retry_after:
        response["Retry-After"] = math.ceil(retry_after)
    return response


class LimitsMiddleware:
    def __init__(self, get_response: View) -> None:
        self.get_response = get_response
        self.allowances = Allowances(settings.VITRINE_REQUESTS_PER_MINUTE)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH") or ""
        size = int(declared) if declared.isdecimal() else 0
        if refused := self.too_often(request) or self.too_large(request, size):
            return refused
        if size <= SMALL_BODY:
            return self.get_response(request)
        try:
            with waiting():
                return self.get_response(request)
        except Busy:
            return self.busy(request)

    def too_often(self, request: HttpRequest) -> HttpResponse | None:
        client = counted_as(client_address(request))
        if client and self.allowances.per_minute and (wait := self.allowances.wait(client, time.monotonic())):
            message = _("Too many requests: the limit is %(limit)d a minute.") % {"limit": self.allowances.per_minute}
            return refusal(request, 429, message, wait)
        return None

    def too_large(self, request: HttpRequest, size: int) -> HttpResponse | None:
        """Refuses before the body is read, which Django would spool to disk whatever its size."""
        if size <= MAX_VISITOR_BODY:
            return None
        limit = MAX_STAFF_BODY if request.user.is_authenticated else MAX_VISITOR_BODY
        if size <= limit:
            return None
        return refusal(request, 413, _("The upload is too large: the limit is %(limit)d MB.") % {"limit": limit >> 20})

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return self.busy(request) if isinstance(exception, Busy) else None

    def busy(self, request: HttpRequest) -> HttpResponse:
        return refusal(request, 503, _("The site is busy with other large requests. Try again shortly."), 5)
