import numpy as np
import pytest

from tests.likeness.pictures import banded, document
from vitrine.modeling.likeness import Likeness, colours

BLUE, SKY, GREEN, RED = (34, 85, 170), (115, 150, 190), (50, 140, 60), (200, 30, 30)
BROWN, GREY, BLACK, WHITE, YELLOW = (125, 85, 45), (128, 128, 128), (8, 8, 8), (250, 250, 250), (235, 205, 40)


def search(*pictures):
    return Likeness.fit([document(number, banded(*bands)) for number, bands in enumerate(pictures)])


def test_oklab_has_its_published_values():
    polar = colours._polar(np.array([(255, 255, 255), (255, 0, 0), (0, 0, 255)]))
    np.testing.assert_allclose(polar[:, :2], [(1, 0), (0.628, 0.258), (0.452, 0.313)], atol=0.002)


def test_each_plain_colour_finds_itself_and_no_other():
    plain = [BLUE, GREEN, RED, BROWN, GREY, BLACK, WHITE, YELLOW]
    likeness = search(*([colour] for colour in plain))
    present = [likeness.colour(colour, (0.5, 0.5)).presence > 0.5 for colour in plain]
    np.testing.assert_equal(present, np.eye(len(plain), dtype=bool))


def test_a_strong_blue_also_means_a_muted_sky():
    ratio = search([BLUE], [SKY], [GREY]).colour(BLUE).log_ratio
    assert ratio[0] > ratio[1] > ratio[2] + 2


def test_a_place_tells_sky_from_water_and_a_sketch_needs_both_its_colours():
    likeness = search([BLUE, GREY, GREY], [GREY, GREY, BLUE], [BLUE, GREY, GREEN], [GREY, GREY, GREEN])
    above, below = likeness.colour(BLUE, (0.5, 0.1)), likeness.colour(GREEN, (0.5, 0.9))

    assert (above.presence > 0.5).tolist() == [True, False, True, False]
    assert (above.log_ratio + below.log_ratio).argmax() == 2
    assert above.match(0).box == pytest.approx((0, 0, 1, 1 / 3), abs=0.05)
    assert above.match(1) is None


@pytest.mark.parametrize(("size", "first"), [(None, 2), (0.12, 0), (0.5, 1), (1, 2)])
def test_a_size_prefers_that_much_of_the_colour(size, first):
    likeness = search([RED, *[GREY] * 7], [RED, GREY], [RED], [GREY])
    assert likeness.colour(RED, size=size).log_ratio.argmax() == first
