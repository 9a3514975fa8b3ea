import pytest

from tests.factories import make_collection
from tests.training import train


@pytest.fixture
def works(db):
    made = make_collection(24)
    train()
    return made
