import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.search.asking import query
from vitrine.search.query import Box, Colour, Query, QueryError, Region, Source, Words


def test_operators_split_the_text_into_items():
    assert Query.from_text("horse “still life” -dog (blue sky)^2 Saint-Denis - evening").items == (
        Words("horse"),
        Words("still life", exact=True),
        Words("dog", negated=True),
        Words("blue sky", weight=2),
        Words("Saint-Denis - evening"),
    )


def test_every_kind_of_item_and_filter_survives_its_address():
    asked = Query(
        items=(
            Words("still life", exact=True, negated=True),
            Region(Source("work", "a/b 1@x"), 3, weight=2),
            Box(Source("upload", "abc"), (0.1, 0.2, 0.5, 0.6), negated=True),
            Colour((34, 85, 170), (0.5, 0.1), 0.3),
        ),
        filters=(("artist", "O’Keeffe & Co"), ("medium", "Oil")),
        year_from=-500,
        year_to=0,
        group=7,
        method="tree",
    )
    assert query(asked.urlencode()) == asked


@given(st.text('ab 2"-^().é\x00', max_size=14))
def test_any_text_means_the_same_after_a_round_trip(text):
    try:
        asked = Query.from_text(text)
    except QueryError as error:
        assert "weight" in str(error)
    else:
        assert query(asked.urlencode()).items == tuple(dict.fromkeys(asked.items))


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("q=" + "a" * 1001, "at most 1000 characters"),
        ("q=" + "+".join(f"-w{number}" for number in range(25)), "at most 24 parts"),
        ("&".join(f"picture=work:{number}" for number in range(7)), "at most 6 pictures"),
        ("q=a^11", "between 0.1 and 10"),
        ("box=0.5,0,0.2,1@work:a", "left, top, right and bottom"),
        ("colour=blue", "not a valid colour"),
        ("year_from=1900&year_to=1800", "later than the last"),
        ("group=x", "whole number"),
        ("method=best", "mixture, tree, sample"),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(address, cause):
    with pytest.raises(QueryError, match=cause):
        query(address)
