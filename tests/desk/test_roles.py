from copy import deepcopy

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.desk.addresses import ADMIN, ANYONE, CURATOR, table
from tests.desk.helpers import url
from vitrine.desk import urls
from vitrine.desk.models import Change

# Posts that only prepare an import, or start or end a session.
UNLOGGED = {"sign_in", "sign_out", "imports", "read_again"}


def attempt(client, method, name, row):
    """The reply, the tables written and the lines logged. The database and the session are left as they were."""
    cookies = deepcopy(client.cookies)
    for value in (row.post or {}).values():
        if isinstance(value, SimpleUploadedFile):
            value.seek(0)
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        address = url(name, *row.args) + row.query
        response = client.get(address) if method == "GET" else client.post(address, row.post or {})
        writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        logged = list(Change.objects.values_list("who", flat=True))
        transaction.set_rollback(True)
    client.cookies = cookies
    return response, writes, logged


def test_every_address_serves_its_role_and_refuses_the_others(things, member, curator, admin):
    rows = table(things)
    assert sorted(rows) == sorted(pattern.name for pattern in urls.urlpatterns), "Add each new address to the table."
    clients = {"visitor": Client(), "member": member, CURATOR: curator, ADMIN: admin}
    allowed = {ANYONE: set(clients), CURATOR: {CURATOR, ADMIN}, ADMIN: {ADMIN}}
    for name, row in rows.items():
        # Without its token, no post gets as far as the view.
        forger = Client(enforce_csrf_checks=True)
        forger.cookies = deepcopy(admin.cookies)
        response, writes, _ = attempt(forger, "POST", name, row)
        assert (response.status_code, writes) == (403, []), name

        for who, client in clients.items():
            for method in ("GET", "POST"):
                case = f"{method} {name} as {who}"
                response, writes, logged = attempt(client, method, name, row)
                assert "no-store" in response["Cache-Control"] or row.role == ANYONE, case
                if who not in allowed[row.role]:
                    assert response.status_code == (302 if who == "visitor" else 403), case
                    assert who != "visitor" or response.url.startswith(url("sign_in")), case
                    assert writes == [], case
                elif method == "GET":
                    assert (response.status_code, writes) == (row.status, []), case
                elif row.post is None:
                    assert (response.status_code, writes) == (405, []), case
                else:
                    assert response.status_code == (200 if name == "tokens" else 302), case
                    assert logged == ([] if name in UNLOGGED else [who]), case
