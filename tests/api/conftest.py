import pytest
from django.db import transaction

from tests.factories import make_collection
from tests.training import train


@pytest.fixture(scope="module")
def trained(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        made = make_collection(24)
        train()
        yield made
        transaction.set_rollback(True)


@pytest.fixture
def works(trained, db):
    return trained
