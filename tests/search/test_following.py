"""A process that stays up while the collection changes. Nothing here is in a transaction, so its index is kept."""

import random
import threading

import pytest

from tests.search.asking import change, found, results
from vitrine.collection.models import Work
from vitrine.modeling import language
from vitrine.search import indexing
from vitrine.search.indexing import following, layers
from vitrine.search.indexing.layers import Layer

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def threads_have_ended():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(60)


def add(count, title="Bowl", start=0):
    Work.objects.bulk_create(
        Work(identifier=f"{title}-{number}", title=title) for number in range(start, start + count)
    )


def test_after_any_run_of_edits_search_agrees_with_the_database_in_few_layers():
    add(20)
    chance = random.Random(0)
    for step in range(40):
        chosen = Work.objects.filter(pk=chance.choice(Work.objects.order_by("pk").values_list("pk", flat=True)))
        chance.choice(
            [
                lambda works=chosen: works.update(title=chance.choice(["Bowl", "Jug"]), medium=chance.choice("AB")),
                lambda works=chosen: works.update(published=chance.random() < 0.5),
                lambda number=step: add(1, start=100 + number),
                chosen.delete,
            ]
        )()
        bowls, answer = Work.objects.public().filter(title="Bowl"), results('q="bowl"')
        assert ([hit.work for hit in answer.hits], answer.total) == (list(bowls.order_by("pk")), bowls.count())
        assert all(bowls.filter(medium=value).count() == total for value, total, _ in answer.facets[2].values)
    assert len(indexing.current(wait=True).layers) <= 5


def test_a_large_import_is_searchable_before_its_words_are_analysed(monkeypatch):
    monkeypatch.setattr(layers, "MOST_ANALYSED_UNTRAINED", 2)
    monkeypatch.setattr(language, "analyse", lambda *arguments: pytest.fail("That is the training's work."))
    add(3)
    change("Bowl-1", year_from=-20, year_to=5)
    assert (len(found("q=bowls")), found("q=bowl&year_to=-1")) == (3, ["Bowl-1"])


def test_nothing_is_read_again_while_nothing_changes(django_assert_num_queries):
    add(3)
    stack = indexing.current().stack
    with django_assert_num_queries(3):
        assert indexing.current().stack is stack


def test_a_large_change_is_folded_in_behind_the_requests_and_never_shows_old_words(monkeypatch):
    add(2)
    assert len(found("q=bowl")) == 2
    read, has_read, may_finish = Layer.read, threading.Event(), threading.Event()

    def slowly(model, keys):
        layer = read(model, keys)
        if threading.current_thread() is not threading.main_thread():
            has_read.set()
            may_finish.wait(60)
        return layer

    monkeypatch.setattr(Layer, "read", slowly)
    monkeypatch.setattr(following, "WITHIN_A_REQUEST", 3)
    monkeypatch.setattr(following, "PATIENCE_SECONDS", 0)
    add(10, "Jug")
    assert "can't be found yet" in results("q=jug").notices[0]
    assert has_read.wait(60)
    change("Jug-0", published=False)
    change("Jug-1", title="Ewer")
    assert (found("q=ewer"), len(found("q=bowl"))) == (["Jug-1"], 2)
    may_finish.set()
    indexing.current(wait=True)
    answer = results("q=jug")
    assert (answer.total, answer.notices, found("q=ewer")) == (8, [], ["Jug-1"])


def test_a_work_that_cannot_be_indexed_costs_no_other(monkeypatch, caplog):
    analyse = language.analyse
    monkeypatch.setattr(language, "analyse", lambda text, *more: 1 / 0 if text["medium"] else analyse(text, *more))
    add(5)
    change("Bowl-2", medium="Poison")
    answer = results("q=bowl")
    assert (answer.total, answer.notices, caplog.text.count("can't be indexed")) == (4, [], 1)
    change("Bowl-2", medium="")
    assert results("q=bowl").total == 5
