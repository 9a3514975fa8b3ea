import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import connection, transaction
from django.test import Client

from tests.browser import browser, visit  # noqa: F401
from tests.desk.addresses import things  # noqa: F401
from tests.desk.helpers import PASSWORD
from tests.factories import make_collection
from tests.training import train
from vitrine.collection.models import Work
from vitrine.modeling.models import ModelVersion
from vitrine.search import browsing


def signed_in(name, **flags):
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD, **flags)
    client.force_login(client.user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def curator(db):
    return signed_in("curator", is_staff=True)


@pytest.fixture
def admin(db):
    return signed_in("admin", is_staff=True, is_superuser=True)


@pytest.fixture
def member(db):
    """Signed in, but not on the staff."""
    return signed_in("member")


@pytest.fixture(scope="session")
def trained_rows(django_db_setup, django_db_blocker):
    """Every row of a trained collection: four themes of eight works. The last two horses and ships have no tags."""
    with django_db_blocker.unblock(), transaction.atomic():
        make_collection(32)
        Work.objects.filter(identifier__in=["horse-24", "horse-28", "ship-25", "ship-29"]).update(tags=[])
        train()
        models = [model for app in ("collection", "modeling") for model in apps.get_app_config(app).get_models(True)]
        rows = {model: list(model._base_manager.values()) for model in models}
        transaction.set_rollback(True)
    return rows


@pytest.fixture
def live(trained_rows, db):
    """The first version. Copying its rows is much quicker than training for each test."""
    with transaction.atomic(), connection.cursor() as cursor:
        for model, rows in trained_rows.items():
            model._base_manager.bulk_create(model(**row) for row in rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(trained_rows)):
            cursor.execute(statement)
    return ModelVersion.objects.get()


@pytest.fixture
def groups(live):
    """The group of each theme."""
    atlas = browsing.current()
    firsts = Work.objects.order_by("pk")[:4]
    return {work.identifier.partition("-")[0]: atlas.place_of(work.pk) for work in firsts}
