import numpy as np
import pytest

from vitrine.jobs import work
from vitrine.modeling import storage
from vitrine.modeling.models import Chunk

pytestmark = pytest.mark.django_db

BUNDLE = {
    "big": np.arange(5000, dtype=np.float32).reshape(50, 100),
    "none": np.zeros((0, 3)),
    "turned": np.arange(600).reshape(20, 30).T.astype(np.int8),
    "names": ["é", "富士"],
}


@pytest.fixture
def manifest(settings, tmp_path, monkeypatch):
    """Stored by another machine."""
    settings.VITRINE_HOME = tmp_path / "elsewhere"
    monkeypatch.setattr(storage, "CHUNK_BYTES", 4096)
    stored = storage.store(BUNDLE, job=work.enqueue("catch_up"))
    settings.VITRINE_HOME = tmp_path
    return stored


def cached(tmp_path, digest):
    return tmp_path / "cache" / "models" / f"{digest}.bin"


def test_a_bundle_comes_back_whole_from_several_chunks(manifest):
    fetched = storage.fetch(manifest)
    assert Chunk.objects.filter(digest=manifest["digest"]).count() == 6
    np.testing.assert_array_equal(fetched["big"], BUNDLE["big"], strict=True)
    np.testing.assert_array_equal(fetched["turned"], BUNDLE["turned"], strict=True)
    assert fetched["none"].shape == (0, 3)
    assert fetched["names"] == ["é", "富士"]
    assert not fetched["big"].flags.writeable


def test_a_second_fetch_needs_no_database(manifest, django_assert_num_queries):
    storage.fetch(manifest)
    with django_assert_num_queries(0):
        assert storage.fetch(manifest)["big"][-1, -1] == 4999


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[:-1] + b"\1", lambda data: b""])
def test_a_damaged_cache_is_fetched_again(manifest, tmp_path, damage):
    storage.fetch(manifest)
    path = cached(tmp_path, manifest["digest"])
    path.write_bytes(damage(path.read_bytes()))
    np.testing.assert_array_equal(storage.fetch(manifest)["big"], BUNDLE["big"])


def test_a_file_that_the_database_lost_part_of_is_refused(manifest):
    Chunk.objects.filter(digest=manifest["digest"], position=2).delete()
    with pytest.raises(storage.Damaged, match="train --force"):
        storage.fetch(manifest)


def test_the_cache_lets_go_of_files_that_the_database_has_dropped(manifest, tmp_path, monkeypatch):
    storage.fetch(manifest)
    other = storage.store({"other": 1}, job=work.enqueue("catch_up"))
    monkeypatch.setattr(storage, "UNCOMMITTED_SECONDS", -1)
    Chunk.objects.filter(digest=manifest["digest"]).delete()
    storage.evict_dropped_files()
    assert not cached(tmp_path, manifest["digest"]).exists()
    assert cached(tmp_path, other["digest"]).exists()


def test_objects_are_never_pickled(manifest):
    with pytest.raises(ValueError, match="allow_pickle"):
        storage.store({"objects": np.array([{}])}, job=work.enqueue("catch_up"))
