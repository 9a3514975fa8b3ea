"""One small collection, trained once and committed, so that a server's threads see it too."""

import pytest
from django.core.management import call_command

from tests.browser import browser, visit  # noqa: F401
from tests.factories import make_collection, make_work, picture_bytes, themed
from tests.site.pages import HOSTILE
from tests.training import train


@pytest.fixture(scope="module")
def collection(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        make_collection(64)
        front, back = (picture_bytes(size=(300, 420), seed=seed) for seed in (901, 902))
        make_work(
            [front, back],
            identifier="1975/1 a",
            title="Vase with two sides",
            highlight=True,
            credit="Gift of the potter",
            rights="CC0",
            dimensions="30 × 20 cm",
            description="Thrown on a wheel.",
        )
        make_work(
            themed(400)[1],
            identifier="cautioned",
            title="Wounded horse",
            tags=["Horses"],
            advisory="Shows an injured animal.",
        )
        make_work(None, identifier="unpictured", title="Lost horse")
        texts = dict.fromkeys(["title", "medium", "culture", "date", "description", "credit"], HOSTILE)
        make_work(themed(403)[1], identifier="hostile", artists=[HOSTILE], tags=[HOSTILE], highlight=True, **texts)
        train(depth=2, branching=4)
    yield
    with django_db_blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def trained(collection, db):
    """The collection, inside a transaction that undoes the test's changes."""
