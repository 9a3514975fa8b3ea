import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.factories import make_work
from tests.training import finish
from vitrine.api.root import api
from vitrine.collection.models import Work
from vitrine.desk.models import Change, Token
from vitrine.jobs.models import Job
from vitrine.modeling import versions

pytestmark = pytest.mark.django_db


@pytest.fixture
def client_for(django_user_model):
    def make(name, **roles):
        user = django_user_model.objects.create_user(name, is_staff=True, **roles)
        return Client(headers={"Authorization": f"Bearer {Token.issue(user, 'test')}"})

    return make


def test_every_staff_call_needs_a_token_and_a_session_is_not_one(admin_client):
    paths = api.get_openapi_schema()["paths"]
    calls = [(method, path.format(id=1)) for path in paths if "/staff/" in path for method in paths[path]]
    assert len(calls) == 8
    for method, path in calls:
        assert admin_client.generic(method, path).status_code == 401
        assert admin_client.generic(method, path, headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_a_curator_reads_private_fields_and_publishes_a_work_on_the_record(client_for):
    curator, work = client_for("curator"), make_work(None, published=False, extra={"valuation": "9000"})
    url = f"/api/staff/works/{work.identifier}"
    assert "9000" in curator.get(url).text
    assert "9000" in b"".join(curator.get("/api/staff/export").streaming_content).decode()
    assert curator.patch(url, json.dumps({"publishd": True})).status_code == 400
    assert curator.patch(url, json.dumps({"highlight": True})).status_code == 200
    assert Work.objects.values_list("published", "highlight", "edited_fields").get() == (False, True, ["highlight"])
    assert Change.objects.values_list("who", "details").get() == ("curator", "highlight: no → yes")


def test_an_import_is_a_job_to_follow(client_for):
    curator = client_for("curator")
    started = curator.post("/api/staff/imports", {"file": SimpleUploadedFile("a.csv", b"id,title\n1,Horse\n")})
    assert started.status_code == 202
    finish(Job.objects.get())
    state = curator.get(f"/api/staff/jobs/{started.json()['id']}").json()
    assert (state["state"], state["result"]["created"]) == ("done", 1)


def test_only_an_admin_trains_and_publishes(client_for, works):
    curator, admin, first = client_for("curator"), client_for("admin", is_superuser=True), versions.live()
    publish = f"/api/staff/versions/{first.pk}/publish"
    assert {curator.post(url).status_code for url in ("/api/staff/trainings", publish)} == {403}
    assert curator.get("/api/staff/versions").status_code == 403
    finish(Job.objects.get(pk=admin.post("/api/staff/trainings").json()["id"]))
    assert [version["live"] for version in admin.get("/api/staff/versions").json()] == [True, False]
    assert admin.post(publish).status_code == 204
    assert versions.live() == first
