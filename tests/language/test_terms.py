import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitrine.modeling.corpus import Term
from vitrine.modeling.language import analyse, query_terms, read, related, senses_of

pytestmark = pytest.mark.usefixtures("wordnet")


def written(**text):
    return [term.key for term in analyse(text) if term.depth == 0]


def test_nouns_get_senses_verbs_and_adjectives_their_lemmas_and_the_rest_is_dropped():
    description = "A sleepy horse stands quietly beside the two boats."
    assert written(description=[description]) == ["sleepy", "horse.n.01", "stand", "quietly", "boat.n.01"]


def test_a_noun_is_followed_by_its_hypernyms_short_of_those_true_of_everything():
    terms = analyse({"title": ["Horses"]})
    assert terms[:2] == [Term("horse.n.01", "horse", "title", 0), Term("equine.n.01", "equine", "title", 1)]
    assert terms[-1] == Term("animal.n.01", "animal", "title", 8)


def test_a_word_that_is_written_and_also_a_hypernym_counts_once_as_written():
    terms = analyse({"tags": ["Horses", "Animals"]})
    assert [term.depth for term in terms if term.key == "animal.n.01"] == [0]


def test_artist_class_medium_and_culture_are_words_as_they_stand():
    text = {
        "artists": ["Ford Madox Brown"],
        "classification": ["Prints"],
        "medium": ["Oil on oak"],
        "date": ["May 1850"],
    }
    assert [(term.key, term.depth) for term in analyse(text)] == [
        (key, 0) for key in ("ford", "madox", "brown", "print", "oil", "oak")
    ]


@pytest.mark.parametrize(
    ("title", "keys"),
    [
        ("Still Life with Coats of Arms", ["still_life.n.01", "coat_of_arms.n.01"]),
        ("Still-life", ["still_life.n.01"]),
        ("Saint John the Baptist", ["john_the_baptist.n.01"]),
        ("A white house", ["white", "house.n.01"]),
        ("Woman Reading", ["woman.n.01", "read"]),
        ("John Baker Holding a Fan", ["john", "baker", "hold", "fan.n.01"]),
        ("The Earl of Sandwich", ["earl.n.01", "sandwich"]),
        ("Bikuni Bridge", ["bikuni", "bridge.n.01"]),
        ("馬 圖|Horse", ["馬", "圖", "horse.n.01"]),
    ],
)
def test_title_case_hides_neither_common_nouns_nor_compounds_nor_names(title, keys):
    assert written(title=[title]) == keys


@pytest.mark.parametrize(
    ("title", "keys"),
    [
        ("Le Chat noir", ["chat", "noir"]),
        ("Die Mutter", ["mutter"]),
        ("Gezicht op de haven", ["gezicht", "haven"]),
        ("Зимний пейзаж", ["зимнии", "пеизаж"]),
        ("山水", ["山", "山水", "水"]),
    ],
)
def test_other_languages_get_plain_words_and_no_english_sense(title, keys):
    assert [term.key for term in analyse({"title": [title]})] == keys


def test_a_curators_correction_changes_the_sense_and_its_hypernyms():
    machine = next(each.name for each in senses_of("Cranes") if "lifts and moves" in each.gloss)
    keys = {term.key for term in analyse({"title": ["Cranes"]}, {"crane": machine})}
    assert {machine, "device.n.01"} <= keys
    assert "bird.n.01" not in keys
    assert "bird.n.01" in {term.key for term in analyse({"title": ["Cranes"]}, {"crane": "no_such.n.01"})}


def test_a_query_has_its_senses_and_its_plain_words_but_no_hypernyms():
    assert [term.key for term in query_terms("marble horses")] == ["marble.n.01", "horse.n.01", "marble", "horse"]


def test_animal_finds_horses_and_steed_finds_horse_more_softly():
    horse = {term.key for term in analyse({"title": ["A Horse"]})}
    assert dict(related("animals"))["animal.n.01"] > 0.95
    assert "animal.n.01" in horse
    assert {name: round(weight, 1) for name, weight in related("steed") if name in {*horse, "horse"}} == {
        "horse.n.01": 0.5,
        "horse": 0.5,
    }


def test_an_everyday_word_is_not_widened_to_its_hypernym():
    assert "weapon.n.01" not in dict(related("sword"))
    assert dict(related("automobile"))["car"] > 0.9


PIECES = [
    "Saint",
    "of",
    "John",
    "coats",
    "arms",
    "-",
    "'s",
    ".",
    "St.",
    "de",
    "馬",
    "´",
    "ﬁ",
    "\u200d",
    "\0",
    " ",
    "%1:",
]


@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join))
def test_any_text_gives_distinct_terms(text):
    terms = analyse({"title": [text], "description": [text], "medium": [text]})
    assert len({(term.key, term.field) for term in terms}) == len(terms)
    assert all(term.key and term.label for term in (*terms, *query_terms(text)))
    assert all(word.token for word, _ in read(text))
    assert all(0 < weight <= 1 for _, weight in related(text))
