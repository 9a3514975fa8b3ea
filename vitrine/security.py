"""What every response forbids, and who a request is from."""

import ipaddress
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Django's debugging pages have inline styles.
        if not (settings.DEBUG and response.status_code >= 400):
            response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def client_address(request: HttpRequest) -> str:
    """Each of our proxies adds one entry to X-Forwarded-For. Entries before those are the client's own claims."""
    peer = request.META.get("REMOTE_ADDR", "")
    if not settings.VITRINE_PROXIES:
        return peer
    try:
        entry = request.headers.get("X-Forwarded-For", "").split(",")[-settings.VITRINE_PROXIES]
        return str(ipaddress.ip_address(entry.strip()))
    except (IndexError, ValueError):
        return peer
