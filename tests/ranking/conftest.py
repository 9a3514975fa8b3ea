import pytest

from tests.ranking import invented
from tests.wordnet import wordnet

__all__ = ["wordnet"]


@pytest.fixture(scope="package")
def corpus():
    return [invented.work(number) for number in range(320)]


@pytest.fixture(scope="package")
def ranker(corpus):
    return invented.train(corpus)


@pytest.fixture
def stack(ranker):
    return invented.stack_of(ranker)
