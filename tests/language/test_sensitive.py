import pytest

from vitrine.modeling.language import related
from vitrine.modeling.language.sensitive import DEFAULT_NEVER_INFERRED, NeverInferred


@pytest.fixture(params=["wordnet", "no_wordnet"])
def never(request):
    request.getfixturevalue(request.param)
    return NeverInferred()


@pytest.mark.parametrize(
    "text",
    [
        *("Gypsies", "Negroes", "gypsy camp", "Zigeuner", "Native Americans", "African-American women", "Jews"),
        *("Black men", "blacks", "Japanese", "a Japanese woman", "Muslims", "the blind", "blind man", "Dwarves"),
    ],
)
def test_slurs_and_guesses_about_people_match_in_any_inflection(never, text):
    assert never.matches(text)


@pytest.mark.parametrize(
    "text",
    [
        *("black", "white", "black cat", "Woman in White", "Japanese dress", "Chinese Art", "Buddhism", "jewelry"),
        *("Hindu temple", "Monks", "Apostles", "Saint Peter", "raccoon", "Indiana", "Boys", "Frogs", "Cock", ""),
    ],
)
def test_colours_cultures_and_subjects_do_not_match(never, text):
    assert not never.matches(text)


@pytest.mark.parametrize("text", ["Cherokee", "Sioux warriors", "Quakers", "Jewish scholar", "black soldier", "honky"])
def test_wordnet_adds_the_kinds_of_a_listed_people_and_the_slurs_that_it_marks(wordnet, text):
    assert NeverInferred().matches(text)


def test_keys_are_covered_by_their_sense(wordnet):
    never = NeverInferred()
    assert [never.covers(key) for key in ("black.n.01", "moor.n.02", "horse.n.01", "marble")] == [False] * 4
    assert [never.covers(key) for key in ("black.n.05", "moor.n.01", "cherokee.n.02", "gypsy")] == [True] * 4


def test_the_list_can_be_edited(never):
    edited = NeverInferred([*(entry for entry in DEFAULT_NEVER_INFERRED if entry != "dwarf"), "Sacred Bundle"])
    assert edited.matches("sacred bundles")
    assert not edited.matches("dwarf")
    assert not NeverInferred([]).matches("gypsy")


def test_such_words_are_neither_widened_nor_offered(wordnet):
    anything = NeverInferred([])
    assert "gypsy" in dict(related("gipsy", anything))
    assert related("gipsy") == []
    assert "midget" in dict(related("nanus", anything))
    assert related("nanus") == []
