import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitrine.collection.iiif import parameters
from vitrine.collection.iiif.parameters import MAX_SIDE, BadRequest, Size

# The image that the specification's own examples use.
IMAGE = Size(300, 200)


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("full", (0, 0, 300, 200)),
        ("square", (50, 0, 250, 200)),
        ("125,15,120,140", (125, 15, 245, 155)),
        ("pct:41.6,7.5,40,70", (125, 15, 245, 155)),
        ("125,15,200,200", (125, 15, 300, 200)),
        ("pct:41.6,7.5,66.6,100", (125, 15, 300, 200)),
        ("pct:99.99,0,0.001,0.001", (299, 0, 300, 1)),
    ],
)
def test_regions(text, box):
    assert parameters.region(text, IMAGE) == box


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("max", (300, 200)),
        ("^max", (2048, 1365)),
        ("150,", (150, 100)),
        ("^360,", (360, 240)),
        (",150", (225, 150)),
        ("pct:50", (150, 100)),
        ("^pct:120", (360, 240)),
        ("225,100", (225, 100)),
        ("!225,100", (150, 100)),
        ("!900,900", (300, 200)),
        ("^!360,360", (360, 240)),
    ],
)
def test_sizes(text, size):
    assert parameters.size(text, IMAGE) == size


@pytest.mark.parametrize("text", ["0,0,0,5", "300,0,5,5", "-1,0,5,5", "1.5,0,5,5", "pct:100,0,5,5", "1,2,3", "٣,0,5,5"])
def test_bad_regions(text):
    with pytest.raises(BadRequest):
        parameters.region(text, IMAGE)


@pytest.mark.parametrize(
    "text", ["full", "301,", ",201", "pct:120", "0,", "pct:0.01", "^2049,", ",", "!0,5", "pct:1e2"]
)
def test_bad_sizes(text):
    with pytest.raises(BadRequest):
        parameters.size(text, IMAGE)


def test_rotations():
    assert [parameters.rotation(text) for text in ("0", "360", "!22.5")] == [(False, 0), (False, 0), (True, 22.5)]
    with pytest.raises(BadRequest):
        parameters.rotation("360.1")


sides = st.integers(1, MAX_SIDE)
number = st.one_of(st.integers(0, 3000).map(str), st.from_regex(r"[0-9]{0,10}(\.[0-9]{0,3})?", fullmatch=True))


@given(st.sampled_from(["", "pct:"]), st.lists(number, min_size=4, max_size=4), sides, sides)
def test_a_region_is_refused_or_lies_inside_the_image(prefix, numbers, width, height):
    try:
        box = parameters.region(prefix + ",".join(numbers), Size(width, height))
    except BadRequest:
        return
    assert 0 <= box.left < box.right <= width
    assert 0 <= box.top < box.bottom <= height


@given(st.sampled_from(["", "^", "!", "^!", "pct:", "^pct:"]), st.lists(number, min_size=1, max_size=2), sides, sides)
def test_a_size_is_refused_or_within_the_limits(prefix, numbers, width, height):
    try:
        size = parameters.size(prefix + ",".join(numbers), Size(width, height))
    except BadRequest:
        return
    assert 1 <= size.width <= (MAX_SIDE if "^" in prefix else width)
    assert 1 <= size.height <= (MAX_SIDE if "^" in prefix else height)
