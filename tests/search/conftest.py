"""One small collection for each module that asks for it, committed, so that each test's changes are rolled back."""

import pytest
from django.core.management import call_command

from tests.factories import make_collection, make_work, picture_bytes
from tests.training import train
from vitrine.collection.models import Work

UNTAGGED = ["horse-40", "horse-44", "ship-41", "ship-45"]
PURPLE = {"ground": (130, 30, 160), "figure": (250, 240, 40), "shape": "triangle"}


@pytest.fixture(scope="module")
def committed(django_db_setup, django_db_blocker):
    yield django_db_blocker.unblock
    with django_db_blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture(scope="module")
def collection(committed):
    """Four themes of twelve works, of which four have no tags and no telling title; and three of a purple quagga."""
    with committed():
        make_collection(48)
        Work.objects.filter(identifier__in=UNTAGGED).update(tags=[], title="Untitled")
        for number in range(3):
            make_work(
                picture_bytes(**PURPLE, seed=number),
                identifier=f"quagga-{number}",
                title="Quagga of Zanzibar",
                tags=["Quaggas"],
                artists=["Ottoline Varga"],
                culture="Swahili",
            )
        return train()


@pytest.fixture
def trained(collection, db):
    return collection
