import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitrine.modeling.language import STOP_WORDS, fold, tokens, words


@pytest.mark.parametrize(
    ("typed", "catalogued"),
    [
        ("Korner", "Körner"),
        ("Korner", "Ko\u0308rner"),
        ("Wroclaw", "Wrocław"),
        ("strasse", "Straße"),
        ("Kobenhavn", "København"),
        ("oeuvre", "Œuvre"),
        ("istanbul", "İstanbul"),
        ("O'Keeffe", "O’Keeffe"),
        ("OKeeffe", "O’Keeffe’s"),
        ("Hawaii", "Hawaiʻi"),
        ("amour", "L’Amour"),
        ("αθηνα", "Ἀθηνᾶ"),
        ("カタカナ", "ｶﾀｶﾅ"),
        ("landscape", "land\u00adscape"),
        ("watercolor", "Watercolours"),
        ("horse", "Horses"),
        ("lily", "lilies"),
        ("woman", "Women"),
        ("child", "children's"),
        ("goose", "geese"),
        ("knife", "knives"),
        ("putto", "Putti"),
        ("canvas", "canvases"),
    ],
)
def test_what_people_type_gives_the_catalogued_tokens(typed, catalogued):
    assert tokens(typed) == tokens(catalogued) != []


@pytest.mark.parametrize(("one", "other"), [("かき", "かぎ"), ("omen", "oman"), ("कल", "कुल"), ("glass", "glas")])
def test_different_words_stay_different(one, other):
    assert tokens(one) != tokens(other)


def test_numbers_and_hyphenated_words_are_split():
    assert words("Clock-watch, 17.136a–r") == ["clock", "watch", "17", "136a", "r"]


@pytest.mark.parametrize("typed", ["山", "山水", "水図", "山水図屏風", "の", "富士の山"])
def test_any_stretch_of_chinese_or_japanese_is_a_run_of_its_tokens(typed):
    assert f" {' '.join(tokens(typed))} " in f" {' '.join(tokens('富士の山水図屏風 (Screen)'))} "


def test_characters_that_are_not_neighbours_are_no_run():
    assert "山図" in tokens("山図")
    assert "山図" not in tokens("山水図")


def test_stop_words_leave_nouns_that_look_like_them():
    assert set(tokens("the of during")) <= STOP_WORDS
    assert STOP_WORDS.isdisjoint(tokens("doe can will mine"))


@given(st.text(max_size=40))
def test_every_word_has_one_token_and_folded_text_has_the_same(text):
    assert len(tokens(text)) == len(words(text))
    assert all(tokens(text))
    assert words(fold(text)) == words(text)
