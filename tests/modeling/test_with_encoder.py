import numpy as np
import pytest

from vitrine.modeling import analyses, text_vectors, upkeep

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
