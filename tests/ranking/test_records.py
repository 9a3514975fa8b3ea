"""What the records alone answer, before any training."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ranking.invented import ask, listed, record
from vitrine.modeling.ranking.index import Index
from vitrine.modeling.ranking.postings import Postings
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.vectors import leading


def untrained(*documents):
    return Stack(None, [Index.of(documents)])


@pytest.fixture(scope="module")
def records():
    return untrained(
        record(0, title="Study of a Horse and Rider", accession_number="17.1360"),
        record(1, title="Horse and Rider", accession_number="17.136a–r"),
        record(2, title="Horse and rider!", accession_number="17.136"),
        record(3, title="Rose", tags=["Roses"]),
        record(4, title="Harbour", artists=["Rose Bell"]),
    )


@settings(max_examples=30)
@given(st.lists(st.tuples(st.text("aé雪", max_size=3), st.integers(0, 9))), st.text("aé雪", max_size=2))
def test_postings_are_a_sorted_dictionary_of_lists(pairs, probe):
    postings = Postings.of(pairs)
    assert postings.get(probe).tolist() == [entry for key, entry in pairs if key == probe]
    assert list(map(postings.key, postings.starting(probe))) == sorted({k for k, _ in pairs if k.startswith(probe)})


WORDS = st.lists(st.sampled_from(["ox", "cart", "red"]), max_size=3).map(" ".join)


@settings(max_examples=30)
@given(st.lists(st.lists(WORDS, max_size=2), min_size=1, max_size=4), WORDS.filter(bool))
def test_a_phrase_is_found_within_one_value_and_never_across_two(works, phrase):
    found = untrained(*(record(row, extra=values) for row, values in enumerate(works))).find(tuple(phrase.split()))
    assert found.rows.tolist() == [row for row, values in enumerate(works) if any(phrase in each for each in values)]


@pytest.mark.parametrize(("text", "order"), [("Horse and Rider", [1, 2, 0]), ("17.136", [2, 1]), ("rose", [3, 4])])
def test_the_whole_title_the_whole_number_and_the_usual_field_come_first(records, text, order):
    phrase = ask(records, text)
    assert leading(phrase.presence, len(order)).tolist() == order
    assert listed(phrase) == set(order)


def test_a_kind_is_listed_as_related_and_not_as_sure(records, wordnet):
    phrase = ask(records, "animals")
    assert listed(phrase) == {0, 1, 2}
    assert phrase.presence.max() < 0.5
    [[cause]] = phrase.causes(np.array([1]))
    assert (cause.kind, cause.found, cause.field) == ("related", "horse", "title")


@settings(max_examples=30)
@given(st.text(max_size=40) | st.just(" ".join(f"w{number}x" for number in range(200))))
def test_any_text_gives_every_work_a_chance_above_zero(records, text):
    phrase = ask(records, text)
    assert ((phrase.presence > 0) & (phrase.presence <= 1)).all()
    assert len(phrase.causes(np.arange(5))) == 5


def test_of_two_words_the_one_that_few_records_have_matters_more():
    stack = untrained(*(record(row, title="A man" if row else "A horse") for row in range(20)))
    presence = ask(stack, "man horse").presence
    assert presence[0] > 10 * presence[1]
    assert listed(ask(stack, "man")) == set(range(1, 20))
