"""What people type, on records alone: before the first training, and after it."""

from dataclasses import replace

import pytest
from django.core.management import call_command

from tests.factories import make_work
from tests.search.asking import found, results, typed
from tests.training import train
from tests.wordnet import no_wordnet, wordnet  # noqa: F401
from vitrine.search import searching, suggesting
from vitrine.search.query import Query

RECORDS = {
    "korner": {"title": "Evening", "artists": ["Edmund Körner"], "medium": "Oil", "year_from": 1900, "year_to": 1910},
    "wroclaw": {"title": "View of Wrocław", "medium": "Etching", "year_from": 1850, "year_to": 1850},
    "okeeffe": {"title": "Black Iris", "artists": ["Georgia O’Keeffe"], "medium": "Oil"},
    "whole": {"title": "Tea set", "accession_number": "17.136"},
    "parts": {"title": "Cups", "accession_number": "17.136a–r"},
    "other": {"title": "Spoon", "accession_number": "17.1360"},
    "still": {"title": "Still Life with a Dog", "medium": "Oil", "culture": "Dutch"},
    "life": {"title": "Life is still good", "medium": "Etching", "culture": "Dutch"},
    "horses": {"title": "Two Horses", "medium": "Bronze", "culture": "Greek", "year_from": -520, "year_to": -480},
    "rider": {"title": "Horse and dog", "medium": "Bronze", "culture": "Roman", "year_from": -30, "year_to": 14},
    "wave": {"title": "神奈川沖浪裏"},
    "landscape": {"title": "山水图"},
}


@pytest.fixture(scope="module", params=["untrained", "trained"])
def records(request, committed):
    with committed():
        call_command("flush", interactive=False, verbosity=0)
        for identifier, fields in RECORDS.items():
            make_work(None, identifier=identifier, **fields)
        if request.param == "trained":
            train()


pytestmark = pytest.mark.usefixtures("records", "db")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Korner", ["korner"]),
        ("KÖRNER edmund", ["korner"]),
        ("Körner, Edmund", ["korner"]),
        ("wroclaw", ["wroclaw"]),
        ("O'Keeffe", ["okeeffe"]),
        ("o’keeffe georgia", ["okeeffe"]),
        ("17.136", ["whole", "parts"]),
        ("17.136a-r", ["parts"]),
        ('"still life"', ["still"]),
        ('the "still life"', ["still"]),
        ("horse -dog", ["horses"]),
        ('dog -"still life"', ["rider"]),
        ("cup", ["parts"]),
        ("神奈川", ["wave"]),
        ("山水", ["landscape"]),
        ("xqzvk blorvt", []),
        ("?!*", []),
    ],
)
def test_typed_text_finds_its_works(text, expected):
    assert typed(text) == expected


def test_a_word_finds_its_kinds_and_synonyms_but_not_as_catalogued(wordnet):  # noqa: F811
    for word in ("animal", "steed"):
        hits = {hit.work.identifier: hit for hit in results(f"q={word}").hits}
        assert {"horses", "rider"} <= hits.keys()
        assert hits["horses"].reasons[0].sentence.lower() == f"“horse”, in the title, is related to “{word}”"
        assert all(reason.inferred for reason in hits["horses"].reasons)


def test_words_are_found_without_wordnet(no_wordnet):  # noqa: F811
    assert set(typed("horse")) == {"horses", "rider"}


def test_a_typo_gets_its_spelling_and_that_spellings_works_as_likely():
    answer = searching.search(Query.from_text("etchnig -wroclaw"))
    assert answer.spelling.text == "etching -wroclaw"
    assert [(hit.work.identifier, hit.sure) for hit in answer.hits] == [("life", False)]
    assert answer.hits[0].reasons[0].sentence == "“etching” is in the medium"
    assert results("q=etching").spelling is None


def test_excluding_a_typo_excludes_nothing():
    assert set(typed("horse -bronzz")) == {"horses", "rider"}


def test_most_of_the_words_will_do_where_no_work_has_them_all():
    answer = results("q=dutch+oil+spoon")
    assert ([hit.work.identifier for hit in answer.hits], answer.sure_total) == (["still"], 0)
    assert answer.notices == ["No work matches every part of this search. These come closest."]


@pytest.mark.parametrize(
    ("years", "expected"),
    [
        ("year_from=-500&year_to=-490", {"horses"}),
        ("year_to=-1", {"horses", "rider"}),
        ("year_from=14&year_to=1850", {"rider", "wroclaw"}),
        ("year_from=1910", {"korner"}),
        ("year_from=-479&year_to=-31", set()),
    ],
)
def test_dates_match_by_overlap(years, expected):
    assert set(found(years)) == expected


@pytest.mark.parametrize("address", ["", "q=dog", "medium=Oil&medium=Bronze", "medium=Oil&culture=Dutch", "year_to=0"])
def test_every_count_is_what_choosing_it_gives(address):
    answer = results(address)
    asked, counted = answer.query, []
    for facet in answer.facets:
        others = tuple(pair for pair in asked.filters if pair[0] != facet.name)
        counted += [(replace(asked, filters=(*others, (facet.name, each.value))), each.total) for each in facet.values]
    counted += [(replace(asked, year_from=first, year_to=last), total) for first, last, total in answer.periods]
    assert len(counted) > 2
    assert [searching.search(narrowed).total for narrowed, _ in counted] == [total for _, total in counted]


def test_no_results_offers_the_filters_that_are_to_blame():
    offered = results("q=horse&medium=Oil&year_to=0").relaxations
    assert [(label, asked.urlencode(), total) for label, asked, total in offered] == [("Oil", "q=horse&year_to=0", 2)]
    (everything,) = results("q=horse&medium=Oil&culture=Dutch").relaxations
    assert (everything.query.urlencode(), everything.total) == ("q=horse", 2)


def test_no_results_offers_a_word_to_drop():
    offered = results("q=horse+xqzvk&medium=Bronze").relaxations
    assert [(label, asked.urlencode(), total) for label, asked, total in offered] == [
        ("xqzvk", "q=horse&medium=Bronze", 2)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("korn", ("Edmund Körner", "artist", 1)),
        ("DUT", ("Dutch", "culture", 2)),
        ("still life w", ("Still Life with a Dog", "title", 1)),
        ("dutch etc", ("dutch etching", "word", 1)),
    ],
)
def test_suggestions_complete_what_is_typed(text, expected):
    assert suggesting.suggest(text)[0] == expected


@pytest.mark.parametrize("text", ["", " ", "zzz", "\x00", "\ud800", '"-', "a" * 900])
def test_odd_text_has_no_suggestions(text):
    assert suggesting.suggest(text) == []
