from dataclasses import replace

import numpy as np
import pytest

from tests.ranking.invented import (
    GIBBERISH,
    ask,
    is_tagged,
    is_titled,
    listed,
    record,
    showing,
    stack_of,
    train,
    work,
)
from vitrine.modeling.ranking import annotating, pictures
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.vectors import leading


def best(phrase, count):
    return set(phrase.stack.ids[leading(phrase.presence, count)].tolist())


@pytest.mark.parametrize(
    ("text", "subjects"),
    [("horses", ["horse"]), ("waterfalls", ["waterfall"]), ("horses ships", ["horse", "ship"]), ("Pferd", ["horse"])],
)
def test_works_are_found_by_what_they_show_though_their_records_do_not_say(corpus, stack, text, subjects):
    wanted, phrase = showing(*subjects, among=corpus), ask(stack, text)
    assert best(phrase, len(wanted)) == wanted
    assert wanted <= listed(phrase) == best(phrase, len(listed(phrase)))
    assert len(listed(phrase)) <= 1.1 * len(wanted)


def test_the_inferred_is_never_given_as_catalogued(corpus, stack):
    phrase, rows = ask(stack, "horses"), np.array(sorted(showing("horse", among=corpus)))
    for row, causes in zip(rows.tolist(), phrase.causes(rows), strict=True):
        fields = {"tags"} if is_tagged(row) else set()
        fields |= {"title"} if is_titled(row) and row % 8 == 0 else set()
        assert {cause.field for cause in causes if cause.kind == "catalogued"} == fields
        assert causes and sum(cause.share for cause in causes) <= 1.001


def test_the_region_that_shows_a_word_is_pointed_out(corpus, stack):
    phrase = ask(stack, "horse")
    number, box = phrase.region(8)
    assert number == 1
    np.testing.assert_allclose(box, corpus[8].regions["boxes"][1], atol=1e-3)
    assert phrase.region(10) is None


@pytest.mark.parametrize("text", [GIBBERISH, "telephone", "", "?!"])
def test_nonsense_and_what_no_picture_shows_find_nothing(stack, text):
    assert listed(ask(stack, text)) == set()


def test_the_collections_own_words_need_no_text_model(stack):
    asked = []
    for text in ("horses", "waterfall", "oil canvas", "Study no. 9", "19.12"):
        ask(stack, text, encode_text=asked.append)
    assert asked == []


@pytest.mark.parametrize("text", ["horses", "Pferd"])
def test_a_word_that_is_never_inferred_finds_only_what_was_written(corpus, stack, text):
    written = {each.id for each in corpus if "Horses" in each.tags or "horse" in each.text["title"][0]}
    assert listed(ask(stack, text, never=["horse"])) == (written if text == "horses" else set())


def test_new_works_are_judged_like_trained_ones_unless_a_curator_objects(ranker):
    horses = [work(328), replace(work(344), describable=False), replace(work(376), rejected_tags=["horse"])]
    phrase = ask(stack_of(ranker, ranker.folded_in([*horses, work(329), record(400, title="No picture")])), "horses")
    assert {number for number in listed(phrase) if number >= 320} == {328}


def test_a_tag_that_no_living_work_has_is_not_named_as_a_reason(corpus, ranker):
    stack = stack_of(ranker, alive=np.array(["Horses" not in each.tags for each in corpus]))
    phrase = ask(stack, "horses")
    rows = np.array(sorted(listed(phrase)))
    assert len(rows) and "tag" not in {cause.kind for causes in phrase.causes(rows) for cause in causes}


def test_the_tags_suggested_are_those_that_were_left_off(corpus, ranker):
    names, likely = ranker.knowledge.tags.names, ranker.likely_tags
    sure = {(row, tag_key(names[tag])) for row, tag, chance in zip(*likely, strict=True) if chance > 0.5}
    missing = {(row, key) for key in map(tag_key, names) for row in showing(key, among=corpus) if not is_tagged(row)}
    assert sure == missing


@pytest.mark.parametrize("encoded", [True, False])
def test_a_picture_alone_gets_its_tag_first(ranker, encoded):
    picture = replace(work(401), text={}, terms=())
    names, chances, order = annotating.tags(ranker, picture if encoded else replace(picture, encoding=None))
    assert names[order[0]] == "Ships"
    assert chances[order[0]] > 0.5 > chances[order[1]]


def test_a_picture_and_its_region_get_their_word(ranker):
    words, chances = annotating.word_chances(ranker.knowledge, work(406))
    assert [words[row.argmax()] for row in chances[[0, 2]]] == ["waterfall", "waterfall"]


def test_tags_are_learned_without_the_encoder(corpus):
    plain = [replace(each, encoding=None) for each in corpus[:160]]
    wanted = set(range(0, 160, 8))
    assert wanted <= listed(ask(stack_of(train(plain, None)), "horses", encode_text=None))


def test_a_collection_with_no_tags_is_searched_by_its_pictures(corpus):
    bare = [replace(each, text={}, terms=()) for each in corpus[:160]]
    wanted = showing("horse", among=bare)
    assert best(ask(stack_of(train(bare)), "horses"), len(wanted)) == wanted


def test_pruning_leaves_the_best_works_and_their_chances_as_they_were(corpus, ranker, stack, monkeypatch):
    monkeypatch.setattr(pictures, "SCANNED_CELLS", 0)
    monkeypatch.setattr(pictures, "LEAST_SCANNED_WIDTH", 8)
    monkeypatch.setattr("vitrine.modeling.ranking.phrases.SHARPENED", 100)
    inferences = replace(ranker.index.inferences, sightings=ranker.sightings_of(corpus))
    pruned = stack_of(replace(ranker, index=replace(ranker.index, inferences=inferences)))
    assert pruned.is_pruned and not stack.is_pruned
    for text in ("waterfall", "lute horse"):
        exact, rough = ask(stack, text), ask(pruned, text)
        rows = leading(exact.presence, 20)
        np.testing.assert_allclose(rough.presence[rows], exact.presence[rows], rtol=0.01)
        first, second = (phrase.terms[0].concept.inferred for phrase in (rough, exact))
        np.testing.assert_allclose(first[rows], second[rows], rtol=0.03)
        assert not np.allclose(first, second, rtol=0.03, atol=0)


def test_a_title_in_another_language_speaks_for_the_word(corpus):
    foreign = [replace(record(each.id, title="Pferd"), regions=each.regions) for each in corpus[80:83]]
    concept = ask(stack_of(train([*corpus[:80], *foreign])), "horse").terms[0].concept
    assert concept.evidence(None)["kindred"].rows.tolist() == [80, 81, 82]
    assert concept.related.best(np.array([81])) == {81: ("pferd", "title")}
