import numpy as np
import pytest

from tests.factories import make_collection
from tests.training import train
from vitrine.jobs import work
from vitrine.jobs.running import Waiting
from vitrine.modeling import analyses, text_vectors, training, upkeep, versions
from vitrine.modeling.models import ModelVersion

pytestmark = pytest.mark.django_db


def test_a_words_vector_is_made_once_and_outlives_tidying(monkeypatch):
    monkeypatch.setattr(analyses.encoding, "version", lambda: "test")
    asked = []

    def encode(texts):
        asked.extend(texts)
        return np.array([[len(text), 1] for text in texts], np.float32)

    text_vectors.remembering(encode)(["ox", "horse"])
    upkeep.drop_outdated_analyses()
    assert text_vectors.remembering(encode)(["horse", "cat", "ox", "cat"])[:, 0].tolist() == [5, 3, 2, 3]
    assert asked == ["ox", "horse", "cat"]
    assert text_vectors.remembering(lambda texts: None)(["ox", "dog"]) is None


def test_a_version_that_uses_the_encoder_is_not_followed_by_one_that_lacks_it_for_new_pictures(monkeypatch):
    make_collection(4)
    train()
    monkeypatch.setattr(analyses.encoding, "version", lambda: "test")
    monkeypatch.setattr(analyses.encoding, "available", lambda: True)
    ModelVersion.objects.update(methods={kind: analyses.method(kind) for kind in analyses.INPUT_FIELD})
    versions.model_of.cache_clear()
    run = work.Run(training.start())
    with pytest.raises(Waiting):
        training.refresh(run)
    assert [child.kind for child in run.children] == ["analyse_encoding"]
