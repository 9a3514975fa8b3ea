import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.browser import browser, visit  # noqa: F401
from tests.desk.addresses import things  # noqa: F401
from tests.desk.helpers import PASSWORD
from tests.factories import make_collection
from tests.training import train
from vitrine.collection.models import Work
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


@pytest.fixture
def live(db):
    """The first version, trained on four themes of eight works. The last two horses and ships have no tags."""
    make_collection(32)
    Work.objects.filter(identifier__in=["horse-24", "horse-28", "ship-25", "ship-29"]).update(tags=[])
    return train()


@pytest.fixture
def groups(live):
    """The group of each theme."""
    atlas = browsing.current()
    firsts = Work.objects.order_by("pk")[:4]
    return {work.identifier.partition("-")[0]: atlas.place_of(work.pk) for work in firsts}
