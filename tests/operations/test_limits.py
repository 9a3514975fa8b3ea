import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import include, path

from vitrine import limits
from vitrine.security import client_address

released = threading.Event()


@limits.heavy()
def slow(request):
    released.wait()
    return HttpResponse()


urlpatterns = [
    path("api/slow", slow),
    path("api/plain", lambda request: HttpResponse()),
    path("", include("vitrine.urls")),
]
pytestmark = pytest.mark.urls(__name__)


def test_a_client_past_its_rate_is_told_when_to_return_and_others_are_served(settings, client):
    settings.VITRINE_REQUESTS_PER_MINUTE = 2
    responses = [client.get("/api/plain", REMOTE_ADDR="192.0.2.1") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1].json() == {"detail": "Too many requests: the limit is 2 a minute."}
    assert 0 < int(responses[-1]["Retry-After"]) <= 30
    assert client.get("/api/plain", REMOTE_ADDR="192.0.2.2").status_code == 200
    assert {client.get("/api/plain", REMOTE_ADDR="127.0.0.1").status_code for _ in range(3)} == {200}


@pytest.mark.django_db
def test_a_visitor_is_refused_with_a_page(settings, client):
    settings.VITRINE_REQUESTS_PER_MINUTE = 1
    client.get("/api/plain", REMOTE_ADDR="192.0.2.1")
    response = client.get("/", REMOTE_ADDR="192.0.2.1")
    assert (response.status_code, response["Content-Type"]) == (429, "text/html; charset=utf-8")
    assert "the limit is 1 a minute" in response.text


def test_an_allowance_refills_at_its_rate_and_only_so_many_are_remembered(monkeypatch):
    monkeypatch.setattr(limits, "REMEMBERED_CLIENTS", 2)
    allowances = limits.Allowances(per_minute=2)
    assert [allowances.wait("a", now) for now in (0, 0, 0, 15, 30, 30)] == pytest.approx([0, 0, 30, 15, 0, 30])
    allowances.wait("b", 30)
    allowances.wait("c", 30)
    assert list(allowances.buckets) == ["b", "c"]


def test_an_ipv6_subscriber_is_one_client():
    assert limits.counted_as("2001:db8::1") == limits.counted_as("2001:db8::2") != limits.counted_as("2001:db8:1::1")
    assert limits.counted_as("::ffff:192.0.2.1") == limits.counted_as("192.0.2.1")


@pytest.mark.parametrize(
    ("proxies", "forwarded", "expected"),
    [
        (0, "192.0.2.7", "192.0.2.1"),
        (1, "192.0.2.9, 192.0.2.7", "192.0.2.7"),
        (2, "192.0.2.9, 192.0.2.7", "192.0.2.9"),
        (2, "192.0.2.7", "192.0.2.1"),
        (1, "unknown", "192.0.2.1"),
    ],
)
def test_only_what_our_own_proxies_forward_is_believed(settings, rf, proxies, forwarded, expected):
    settings.VITRINE_PROXIES = proxies
    assert client_address(rf.get("/", REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR=forwarded)) == expected


def test_heavy_requests_leave_threads_for_ordinary_pages():
    admitted = limits.HEAVY_RUNNING + limits.HEAVY_WAITING
    with ThreadPoolExecutor(limits.WEB_THREADS) as web_threads:
        try:
            heavy = [web_threads.submit(Client().get, "/api/slow") for _ in range(20)]
            refused = [future.result() for future in islice(as_completed(heavy, 60), 20 - admitted)]
            assert web_threads.submit(Client().get, "/api/plain").result(60).status_code == 200
        finally:
            released.set()
    assert {(response.status_code, response["Retry-After"]) for response in refused} == {(503, "5")}
    assert sum(future.result().status_code == 200 for future in heavy) == admitted


def test_a_large_body_is_refused_unread_unless_staff_send_it(client, admin_client):
    def status(sender, size):
        return sender.generic("POST", "/api/plain", CONTENT_LENGTH=str(size)).status_code

    assert [status(client, limits.MAX_VISITOR_BODY + extra) for extra in (0, 1)] == [200, 413]
    assert [status(admin_client, limits.MAX_STAFF_BODY + extra) for extra in (0, 1)] == [200, 413]


def test_every_response_forbids_inline_and_foreign_scripts(client):
    for address in ("/api/plain", "/static/vitrine.css"):
        policy = client.get(address)["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';")
        assert "unsafe" not in policy
