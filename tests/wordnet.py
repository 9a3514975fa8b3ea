"""Fixtures for tests that need WordNet, or need it gone."""

import pytest

from vitrine.modeling.language import installation


@pytest.fixture
def wordnet():
    return installation.installed() or pytest.skip("WordNet is not installed.")


@pytest.fixture
def no_wordnet(monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "DEBIAN_FOLDER", tmp_path)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk_data"))
    monkeypatch.setenv("HOME", str(tmp_path))
    installation.installed.cache_clear()
    yield
    installation.installed.cache_clear()
