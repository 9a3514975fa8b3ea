"""Search by a version that was trained with an encoder, while that encoder works, fails and is changed."""

import threading

import pytest
from django.test import override_settings

from tests.factories import make_collection, themed
from tests.search.asking import found, results, themes
from tests.tiny_encoder import make_tiny_encoder, tiny_encoder  # noqa: F401
from tests.training import finish, train
from vitrine.jobs import work
from vitrine.modeling import encoding
from vitrine.modeling.encoder.service import Client
from vitrine.modeling.ranking.lexicon import Lexicon
from vitrine.search import describing, uploads


@pytest.fixture(scope="module")
def version(committed, tiny_encoder):  # noqa: F811
    with override_settings(VITRINE_ENCODER=tiny_encoder):
        with committed():
            make_collection(16)
            finish(work.enqueue("encode"))
            trained = train()
        client = encoding.client(trained, wait=True)
        yield trained
        client.stop()


pytestmark = pytest.mark.usefixtures("version", "db")


def assert_search_works():
    upload = uploads.store(themed(401)[1])
    assert themes(found("q=ship")[:4]) == themes(found(f"picture=upload:{upload.token}")[:2]) == {"ship"}
    assert found("region=0@work:vase-2")[0] == "vase-2"
    assert describing.describe(upload).tags


def test_the_text_model_is_asked_only_for_new_text_and_only_once(monkeypatch):
    asked, texts = [], Client.texts
    monkeypatch.setattr(Client, "texts", lambda self, some: asked.extend(some) or texts(self, some))
    for text in ("ship", "horses", "Schiffchen", "Schiffchen"):
        assert results(f"q={text}", wait=True).notices == []
    assert asked == ["Schiffchen"]
    assert not describing.describe(uploads.decode(themed(402)[1]), wait=True).provisional
    assert_search_works()


def test_an_encoder_that_does_not_answer_is_asked_once_and_gives_a_notice(monkeypatch):
    asked = []
    monkeypatch.setattr(Client, "_ask", lambda self, request, arrays: asked.append(request))
    answer = results("q=Pferdchen&box=0,0,0.9,0.8@work:ship-1")
    assert (len(asked), "did not answer" in answer.notices[0]) == (1, True)
    assert describing.describe(uploads.decode(themed(402)[1])).provisional
    assert_search_works()


def test_waking_asks_the_encoder_without_waiting_for_it(monkeypatch):
    met = threading.Barrier(2, timeout=60)
    monkeypatch.setattr(Client, "ready", lambda self: met.wait())
    describing.wake()
    assert met.wait() in (0, 1)


def test_another_encoder_or_none_is_not_asked(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(Client, "_ask", lambda *arguments: pytest.fail("Its vectors mean something else."))
    for name in (str(make_tiny_encoder(tmp_path, seed=1)), str(tmp_path / "gone"), ""):
        settings.VITRINE_ENCODER = name
        assert results("q=Blumenvase").notices == []
        assert_search_works()


def test_a_description_lists_the_works_that_have_even_one_of_its_words(monkeypatch):
    # The tiny model's vectors mean nothing, so it can't tell words from nonsense.
    monkeypatch.setattr(Lexicon, "is_nonsense", lambda self, vector: False)
    answer = results("q=a ship in a windswept archipelago", wait=True)
    assert "ship" in themes([hit.work.identifier for hit in answer.hits])
    assert not answer.sure_total
    monkeypatch.setattr(Lexicon, "is_nonsense", lambda self, vector: True)
    assert not results("q=a ship in a windswept archipelago", wait=True).hits
