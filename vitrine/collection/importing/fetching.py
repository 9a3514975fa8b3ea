"""Downloads, with time-outs, retries and limits, and with private addresses refused where a source isn't trusted."""

import ipaddress
import socket
import time
from collections import Counter
from collections.abc import Collection
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from vitrine.collection.importing.errors import SourceError

ATTEMPTS = 3
BACKOFF_SECONDS = 0.5
CONNECT_SECONDS = 5
SILENCE_SECONDS = 30
HURRIED_SECONDS = 20
MAX_SECONDS = 900
MAX_RETRY_AFTER = 120
# After this many downloads in a row that got no answer, the rest from that host are left to a later run.
MAX_SILENCES = 12
RETRIED_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


def retry_after(header: str, now: float) -> float | None:
    """The wait that a Retry-After header asks for, given in seconds or as a date."""
    try:
        return float(header) if header.strip().isdigit() else max(parsedate_to_datetime(header).timestamp() - now, 0)
    except ValueError:
        return None


class _PublicOnly(httpx.HTTPTransport):
    """Checks every request, redirects included, and connects to the very address that it checked."""

    def __init__(self, allowed_hosts: Collection[str]) -> None:
        # Connections are pooled by address, so a kept one could serve another host's request.
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))
        self.allowed_hosts = {host.strip().casefold() for host in allowed_hosts}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode("ascii")
        if host in self.allowed_hosts:
            return super().handle_request(request)
        try:
            addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(str(error)) from None
        if not all(map(is_public, addresses)):
            raise SourceError(f"{host} is a private address, and no admin has allowed that host")
        url = request.url.copy_with(host=min(addresses, key=lambda address: ":" in address))
        extensions = {**request.extensions, "sni_hostname": host}
        return super().handle_request(httpx.Request("GET", url, headers=request.headers, extensions=extensions))


class Fetcher:
    """Threads may share one. With `allowed_hosts`, even an empty list, other private addresses are refused."""

    def __init__(self, allowed_hosts: Collection[str] | None, hurried: bool = False) -> None:
        self.attempts, self.max_seconds = (1, HURRIED_SECONDS) if hurried else (ATTEMPTS, MAX_SECONDS)
        self.client = httpx.Client(
            transport=None if allowed_hosts is None else _PublicOnly(allowed_hosts),
            timeout=httpx.Timeout(min(SILENCE_SECONDS, self.max_seconds / 4), connect=CONNECT_SECONDS),
            follow_redirects=True,
            headers={"User-Agent": "Vitrine (collection importer)"},
        )
        self.not_before: dict[str, float] = {}
        self.silences: Counter[str] = Counter()

    def download(self, url: str, path: Path, max_bytes: int, accept: str = "*/*") -> httpx.Response:
        """Writes the body to `path`, and returns the response for its headers and final address."""
        try:
            host = httpx.URL(url).netloc.decode()
        except (httpx.InvalidURL, UnicodeError):
            raise SourceError("not a valid address") from None
        if self.silences[host] >= MAX_SILENCES:
            raise SourceError(f"{host} has stopped answering")
        for attempt in range(self.attempts):
            wait = self.not_before.get(host, 0) - time.monotonic()
            if wait > min(MAX_RETRY_AFTER, self.max_seconds / 4):
                raise SourceError(f"{host} asks to be left alone for {wait:,.0f} seconds")
            time.sleep(max(wait, BACKOFF_SECONDS * attempt))
            try:
                response = self._once(url, path, max_bytes, accept)
            except httpx.TransportError as error:
                reason, answered = f"no answer from {host} ({error or type(error).__name__})", False
                continue
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                raise SourceError(f"the download failed ({error})") from None
            self.silences[host] = 0
            if response.is_success:
                return response
            reason, answered = f"the server answered {response.status_code} {response.reason_phrase}".strip(), True
            if response.status_code not in RETRIED_STATUSES:
                break
            if asked := retry_after(response.headers.get("Retry-After", ""), time.time()):
                self.not_before[host] = time.monotonic() + asked
        self.silences[host] += not answered
        raise SourceError(reason)

    def _once(self, url: str, path: Path, max_bytes: int, accept: str) -> httpx.Response:
        deadline = time.monotonic() + self.max_seconds
        too_large = SourceError(f"the download is over the limit of {max_bytes // 1024**2:,} MB")
        with self.client.stream("GET", url, headers={"Accept": accept}) as response, path.open("wb") as file:
            if not response.is_success:
                return response
            if int(response.headers.get("Content-Length", 0)) > max_bytes:
                raise too_large
            for chunk in response.iter_bytes():
                if file.write(chunk) and file.tell() > max_bytes:
                    raise too_large
                if time.monotonic() > deadline:
                    raise SourceError(f"the download took more than {self.max_seconds} seconds")
            return response
