import json
from dataclasses import replace

import numpy as np
import pytest

from tests.ranking.invented import TAGS, ask, encode, listed, record, stack_of, train, work
from vitrine.modeling.ranking import Ranker, annotating, weights


def test_a_stored_ranker_answers_the_same_from_read_only_arrays(ranker, stack):
    def stored(value):
        if not isinstance(value, np.ndarray):
            return json.loads(json.dumps(value, allow_nan=False))
        assert value.dtype != object
        (value := value.copy()).setflags(write=False)
        return value

    again = Ranker.from_bundle({k: stored(v) for k, v in ranker.to_bundle().items()}, ranker.knowledge.tree)
    for text in ("horses", "lute ships", "19.7"):
        np.testing.assert_array_equal(ask(stack_of(again), text).presence, ask(stack, text).presence)
    np.testing.assert_array_equal(annotating.tags(again, work(400))[1], annotating.tags(ranker, work(400))[1])


def test_tags_given_at_random_are_not_believed(corpus):
    """If any work's own tags reached its held-out evidence, they would seem easy to predict."""
    random = np.random.default_rng(0)
    shuffled = [
        replace(record(each.id, tags=[TAGS[random.integers(6)]]), regions=each.regions, encoding=each.encoding)
        for each in corpus[:240]
    ]
    ranker = train(shuffled)
    assert ranker.summary["tag_precision"] < 0.25
    assert ranker.likely_tags.chances.mean() < 0.3


def test_weights_are_fitted_to_the_collection(ranker):
    assert ranker.summary["tag_precision"] > 0.99
    assert ranker.knowledge.weights["untaught"] != weights.defaults(encoder=True)["untaught"]


def test_training_survives_a_silent_encoder(corpus, ranker):
    without = Ranker.fit(corpus, ranker.knowledge.tree, lambda texts: None)
    assert without.knowledge.lexicon is None
    assert 8 in listed(ask(stack_of(without), "horses", encode_text=None))
    assert annotating.tags(without, work(401))[1].argmax() == without.knowledge.tags.columns["ship"]


@pytest.mark.parametrize(
    "works",
    [
        lambda: [work(0)],
        lambda: [work(0), work(1)],
        lambda: [record(0, title="The horse")],
        lambda: [replace(work(0), id=number) for number in range(45)],
        lambda: [record(number, title="The horse", tags=["Horses", "?"]) for number in range(45)],
        lambda: [*(record(number, tags="Horses") for number in range(45)), work(56), work(57), work(58)],
    ],
    ids=["one", "two", "no picture", "identical", "only words", "no pictured teacher"],
)
def test_odd_collections_train_and_give_real_chances(works):
    with np.errstate(all="raise", under="ignore"):
        ranker = train(works(), encode)
        stack = stack_of(ranker, ranker.folded_in([work(99)]))
        phrase = ask(stack, "horse")
        assert 0 in listed(phrase)
        for chances in (phrase.presence, ask(stack, "waterfall ship").presence, annotating.tags(ranker, work(9))[1]):
            assert ((chances > 0) & (chances <= 1)).all()
    json.dumps(ranker.summary, allow_nan=False)
