"""Schemathesis makes requests from the OpenAPI document and checks the answers against it."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from vitrine.desk.models import Token

EXAMPLES = 12


@pytest.fixture
def schema(works):
    # As Django's own test client does, so that the test's transaction outlives each request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/openapi.json", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_gives_a_server_error_or_an_undocumented_answer(schema, admin_user):
    headers = {"Authorization": f"Bearer {Token.issue(admin_user, 'test')}"}
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 15

    for operation in operations:

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(operation.as_strategy())
        def attempt(case):
            case.call_and_validate(headers=headers, checks=checks)

        attempt()
